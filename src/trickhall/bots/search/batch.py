"""Rates the moves of many worlds in step, so that each round of them is one matrix product."""

import random
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from trickhall.games import slate as at
from trickhall.games.rows import MOST_ROWS
from trickhall.games.world import HAND, MOST_MOVES

from ..network import Floats, Network
from .compiling import compiled
from .games import describe_move, describe_position, legal_moves, play

Ints: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]

EVERY_SEAT = 0b1111
BATCH = 256
"""The worlds that a search rates at once. Their layers then stay in the processor's cache."""


class Decisions(NamedTuple):
    """The decisions made in a batch of deals, with all that learning from them needs."""

    count: Ints  # type: ignore[assignment]  # One number: how many there are.
    # By decision.
    world: Ints
    seat: Ints
    first_move: Ints  # Its moves end where those of the next begin.
    chosen: Ints
    likelihood: Floats  # Of the choice, exploration included.
    position_rows: NDArray[np.int16]
    # By move.
    move: Ints
    move_rows: NDArray[np.int16]
    first: Floats
    second: Floats
    outputs: Floats
    policy: Floats

    @classmethod
    def with_room(cls, decisions: int, moves: int, network: Network) -> "Decisions":
        decisions += 1
        return cls(
            np.zeros(1, np.int64),
            np.zeros(decisions, np.int64),
            np.zeros(decisions, np.int64),
            np.zeros(decisions, np.int64),
            np.zeros(decisions, np.int64),
            np.zeros(decisions, np.float32),
            np.zeros((decisions, MOST_ROWS + 1), np.int16),
            np.zeros(moves, np.int64),
            np.zeros((moves, MOST_ROWS + 1), np.int16),
            np.zeros((moves, network.dense.shape[0]), np.float32),
            np.zeros((moves, network.dense.shape[1]), np.float32),
            np.zeros((moves, network.heads.shape[1]), np.float32),
            np.zeros(moves, np.float32),
        )


def rate(worlds: Ints, network: Network, made: Decisions, seats: int) -> None:
    """Plays forced moves, and adds the decisions that follow them, rated but not yet made."""
    start = made.first_move[made.count[0]]
    _observe(worlds, network.rows, made, seats)
    moves = slice(start, made.first_move[made.count[0]])
    made.second[moves] = network.second_layer(made.first[moves])
    np.matmul(made.second[moves], network.heads, out=made.outputs[moves])


def rate_afresh(worlds: Ints, network: Network, made: Decisions) -> bool:
    """Forgets the earlier decisions. Returns whether there are any now."""
    made.count[0] = 0
    rate(worlds, network, made, EVERY_SEAT)
    return bool(made.count[0])


@compiled
def seed_compiled_code(seed: int) -> None:
    np.random.seed(seed)
    random.seed(seed)


@compiled
def _observe(worlds: Ints, weights: Floats, made: Decisions, seats: int) -> None:
    legal = np.empty(MOST_MOVES, np.int64)
    position = np.empty(weights.shape[1], np.float32)
    for index in range(len(worlds)):
        world, count = worlds[index], 0
        while world[at.PHASE] != at.OVER:
            count = legal_moves(world, legal)
            if count > 1:
                break
            play(world, legal[0])
        if count < 2 or not seats >> world[at.TURN] & 1:
            continue
        decision, hand = made.count[0], world[HAND + world[at.TURN]]
        start = made.first_move[decision]
        made.count[0] += 1
        made.world[decision], made.seat[decision] = index, world[at.TURN]
        made.first_move[decision + 1] = start + count
        rows = made.position_rows[decision]
        rows[0] = 0
        describe_position(world, hand, rows)
        position[:] = 0
        _add_rows(weights, rows, position)
        for move in range(start, start + count):
            made.move[move] = legal[move - start]
            rows, first = made.move_rows[move], made.first[move]
            rows[0] = 0
            describe_move(world, hand, made.move[move], rows)
            first[:] = 0
            _add_rows(weights, rows, first)
            for unit in range(len(first)):
                first[unit] = max(first[unit] + position[unit], np.float32(0))


@compiled
def _add_rows(weights: Floats, rows: NDArray[np.int16], total: Floats) -> None:
    # Four rows at a time, since the stores are what costs.
    whole = rows[0] - rows[0] % 4
    for index in range(1, whole + 1, 4):
        a, b, c, d = rows[index], rows[index + 1], rows[index + 2], rows[index + 3]
        for unit in range(len(total)):
            total[unit] += weights[a, unit] + weights[b, unit] + weights[c, unit] + weights[d, unit]
    for index in range(whole + 1, rows[0] + 1):
        row = rows[index]
        for unit in range(len(total)):
            total[unit] += weights[row, unit]
