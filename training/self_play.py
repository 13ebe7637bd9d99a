"""Plays many deals in step, with moves drawn from the network's policy."""

import numpy as np

from trickhall.bots.network import PREFERENCE, Network
from trickhall.bots.search.batch import EVERY_SEAT, Decisions, Ints, rate
from trickhall.bots.search.compiling import compiled
from trickhall.bots.search.games import play

# Four seats make at most 41 decisions in a deal, among fewer than 300 moves.
_DECISIONS, _MOVES = 41, 300


def decisions_for(deals: int, network: Network) -> Decisions:
    return Decisions.with_room(deals * _DECISIONS, deals * _MOVES, network)


def play_out(
    worlds: Ints, network: Network, made: Decisions, temperature: float, exploration: float
) -> None:
    """Plays every world to the end of its deal."""
    made.count[0] = 0
    while consider(worlds, network, made, EVERY_SEAT, temperature, exploration):
        pass


def consider(
    worlds: Ints,
    network: Network,
    made: Decisions,
    seats: int,
    temperature: float,
    exploration: float,
) -> bool:
    """Makes the next decision wherever one of the seats has one. Returns whether any had."""
    start = made.count[0]
    rate(worlds, network, made, seats)
    _decide(worlds, made, start, temperature, exploration)
    return bool(made.count[0] > start)


@compiled
def _decide(
    worlds: Ints, made: Decisions, start: int, temperature: float, exploration: float
) -> None:
    outputs, policy = made.outputs, made.policy
    for decision in range(start, made.count[0]):
        first, end = made.first_move[decision], made.first_move[decision + 1]
        highest, total = outputs[first, PREFERENCE], 0.0
        for move in range(first, end):
            highest = max(highest, outputs[move, PREFERENCE])
        for move in range(first, end):
            policy[move] = np.exp(max((outputs[move, PREFERENCE] - highest) / temperature, -30.0))
            total += policy[move]
        luck = np.random.random()
        for move in range(first, end):
            policy[move] /= total
            if luck >= 0:
                made.chosen[decision] = move
                likelihood = (1 - exploration) * policy[move] + exploration / (end - first)
                made.likelihood[decision] = likelihood
                luck -= likelihood
        play(worlds[made.world[decision]], made.move[made.chosen[decision]])
