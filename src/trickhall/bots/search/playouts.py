"""Plays moves out to the end of the deal, with the expert's network in every seat."""

import numpy as np

from trickhall.games.world import points_lead

from ..network import PREFERENCE, Network
from .batch import BATCH, Decisions, Ints, Reals, rate_afresh
from .compiling import compiled
from .games import play, settle, win_chance


def outcomes(
    layouts: Ints, moves: list[int], side: int, network: Network, made: Decisions
) -> Reals:
    """By move and layout: the side's lead in the deal, and its chance of the match after it."""
    worlds = np.tile(layouts, (len(moves), 1))
    chosen, results = np.repeat(moves, len(layouts)), np.empty((len(worlds), 2))
    for start in range(0, len(worlds), BATCH):
        batch, codes = worlds[start : start + BATCH], chosen[start : start + BATCH]
        _play_each(batch, np.arange(len(batch)), codes)
        while rate_afresh(batch, network, made):
            _prefer(made, codes)
            _play_each(batch, made.world[: made.count[0]], codes)
    _settle_each(worlds, side, results)
    return results.reshape(len(moves), len(layouts), 2)


@compiled
def _play_each(worlds: Ints, indexes: Ints, moves: Ints) -> None:
    for place in range(len(indexes)):
        play(worlds[indexes[place]], moves[place])


@compiled
def _prefer(made: Decisions, moves: Ints) -> None:
    for decision in range(made.count[0]):
        best = made.first_move[decision]
        for move in range(best + 1, made.first_move[decision + 1]):
            if made.outputs[move, PREFERENCE] > made.outputs[best, PREFERENCE]:
                best = move
        moves[decision] = made.move[best]


@compiled
def _settle_each(worlds: Ints, side: int, results: Reals) -> None:
    for index in range(len(worlds)):
        world = worlds[index]
        ended = settle(world)
        results[index, 0] = points_lead(world, side)
        results[index, 1] = win_chance(world, side, ended)
