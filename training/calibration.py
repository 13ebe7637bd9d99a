"""Measures how far the network's losses are from the truth, for advice given with no search.

The truth about a position is found by playing every move out in many deals of the unseen cards,
each weighted by how likely the other seats were to act as they did. That has noise of its own. So
it is found twice, and the product of the two misses has the squared error as its mean.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from trickhall.bots.network import POINTS, PREFERENCE, Network
from trickhall.bots.search.batch import Decisions, Ints, rate_afresh, seed_compiled_code
from trickhall.bots.search.compiling import compiled
from trickhall.bots.search.games import hand_as_dealt, legal_moves, play, resample
from trickhall.bots.shapes import point_unit
from trickhall.games import slate as at
from trickhall.games.world import HAND, MOST_MOVES
from trickhall.rules import Rules

from .learning import next_deals
from .self_play import decisions_for, play_out
from .tables import blank_worlds, new_worlds
from .trainer import EXPLORATION

POSITIONS = {"choice": 200, "play": 500}
WORLDS = 96
_GREEDY = 0.01

History: TypeAlias = list[tuple[Ints, int]]
"""The world before each move of a deal so far, and the move."""


def measure_errors(
    drawn: list[Rules], network: Network, seed: int, effort: float = 1.0
) -> dict[str, list[float]]:
    """For choosing and for play: the squared error of a loss of nothing, and its rise a point."""
    return {
        phase: _fitted(np.concatenate(list(losses_and_truths(drawn, network, seed, phase, effort))))
        for phase in POSITIONS
    }


def losses_and_truths(
    drawn: list[Rules], network: Network, seed: int, phase: str, effort: float
) -> Iterator[np.ndarray]:
    """For each position, a row for each move but the best: its loss, then twice the truth and
    the effective number of deals behind it."""
    seed_compiled_code(seed)
    chance, unit = np.random.default_rng(seed), point_unit(drawn[0])
    tables = blank_worlds(drawn)
    made, table = decisions_for(WORLDS * MOST_MOVES, network), new_worlds(tables, 1)
    for _ in range(round(POSITIONS[phase] * effort)):
        world, history = _some_position(table, tables, network, made, phase, chance)
        rate_afresh(world[None].copy(), network, made)
        moves = made.move[: made.first_move[1]].copy()
        outputs = made.outputs[: len(moves)].copy()
        best = outputs[:, PREFERENCE].argmax()
        columns = [np.maximum(outputs[best, POINTS] - outputs[:, POINTS], 0) * unit]
        for _ in range(2):
            values, deals = _true_values(world, tables, history, moves, network, made)
            columns += [values[best] - values, np.full(len(moves), deals)]
        yield np.delete(np.stack(columns, axis=1), best, axis=0)


def _fitted(samples: np.ndarray) -> list[float]:
    """One factor serves for both terms, since the samples are too noisy to tell two apart."""
    loss, first, first_deals, second, second_deals = samples.T
    usual = loss.mean()
    ratios = (first - loss) * (second - loss) / (usual / 2 + loss)
    # A truth that rests on a few deals counts little.
    weights = 1 / ((1 / first_deals + 1 / 20) * (1 / second_deals + 1 / 20))
    factor = np.average(ratios, weights=weights)
    return [round(float(term), 2) for term in (factor * usual / 2, factor)]


def _some_position(
    table: Ints,
    tables: Ints,
    network: Network,
    made: Decisions,
    phase: str,
    chance: np.random.Generator,
) -> tuple[Ints, History]:
    """A decision from the table's next deal, and what led to it."""
    while True:
        world = table[0].copy()
        play_out(table, network, made, 1.0, EXPLORATION)
        next_deals(table, tables, 1.0, 0.0)
        chosen, legal = (
            iter(made.move[made.chosen[: made.count[0]]]),
            np.zeros(MOST_MOVES, np.int64),
        )
        history, candidates = [], []
        while world[at.PHASE] != at.OVER:
            is_forced = _count_moves(world, legal) == 1
            if not is_forced and (world[at.PHASE] == at.PLAY) == (phase == "play"):
                candidates.append(len(history))
            history.append((world.copy(), int(legal[0] if is_forced else next(chosen))))
            _play_each(world[None], np.array([history[-1][1]]))
        if candidates:
            index = chance.choice(candidates)
            return history[index][0], history[:index]


def _true_values(
    world: Ints, tables: Ints, history: History, moves: Ints, network: Network, made: Decisions
) -> tuple[np.ndarray, float]:
    worlds = np.tile(world, (WORLDS, 1))
    _resample_each(worlds)
    weights, first_cards = np.ones(WORLDS), _cards_before_draw(worlds)
    for before, move in history:
        seat = before[at.TURN]
        if seat != world[at.TURN] and before[at.PHASE] != at.SEVEN_OFFERED:
            then = np.tile(before, (WORLDS, 1))
            since = world[at.PLAYED + seat] ^ before[at.PLAYED + seat]
            drawn = before[at.TRUMP] != at.NONE
            then[:, HAND + seat] = worlds[:, HAND + seat] | since if drawn else first_cards[:, seat]
            weights *= _likelihoods(then, move, network, made)
    trials = np.tile(worlds, (len(moves), 1))
    _play_each(trials, np.repeat(moves, WORLDS))
    play_out(trials, network, made, _GREEDY, 0.0)
    leads = next_deals(trials, tables, 1.0, 0.0)[:, world[at.TURN], POINTS]
    values = np.average(leads.reshape(len(moves), WORLDS), axis=1, weights=weights)
    return values, weights.sum() ** 2 / (weights**2).sum()


def _likelihoods(worlds: Ints, move: int, network: Network, made: Decisions) -> np.ndarray:
    """How likely the seat to move is to make the move, in each world."""
    gone, likelihoods = worlds[0, at.GONE], np.ones(len(worlds))
    rate_afresh(worlds, network, made)
    if count := made.count[0]:
        starts, end = made.first_move[:count], made.first_move[count]
        odds = np.exp(made.outputs[:end, PREFERENCE].astype(np.float64))
        own = np.add.reduceat(odds * (made.move[:end] == move), starts)
        likelihoods[made.world[:count]] = own / np.add.reduceat(odds, starts) + EXPLORATION / 4
    # Where the move was forced, rating has played it and gone on.
    return np.where(worlds[:, at.GONE] == gone, likelihoods, 1.0)


@compiled
def _count_moves(world: Ints, moves: Ints) -> int:
    return legal_moves(world, moves)


@compiled
def _play_each(worlds: Ints, moves: Ints) -> None:
    for index in range(len(worlds)):
        play(worlds[index], moves[index])


@compiled
def _resample_each(worlds: Ints) -> None:
    for index in range(len(worlds)):
        resample(worlds[index])


@compiled
def _cards_before_draw(worlds: Ints) -> Ints:
    cards = np.zeros((len(worlds), 4), np.int64)
    for index in range(len(worlds)):
        world = worlds[index]
        for seat in range(world[at.SEATS]):
            cards[index, seat] = hand_as_dealt(world, seat)
    return cards
