"""The three levels. The expert trusts its network; the others now and then take a lesser move."""

from enum import StrEnum
from math import exp
from random import Random
from typing import NamedTuple

from trickhall.rules import Game, Move, MoveKind, SeatView


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


class Slips(NamedTuple):
    """In points: a move that gives up `usual` is e times rarer, and none gives up over `worst`."""

    usual: float
    worst: float


SLIPS = {
    (Game.TRICK_CALL, Level.NORMAL): Slips(0.6, 1.2),
    (Game.TRICK_CALL, Level.EASY): Slips(3.0, 1.7),
    (Game.DEBERC, Level.NORMAL): Slips(6.0, 14),
    (Game.DEBERC, Level.EASY): Slips(25.0, 28),
}


def choose(view: SeatView, level: Level, seed: int) -> Move:
    """One of `view.legal`, and the same one for the same view, level and seed."""
    # Imported here so that `plain_move` and `Level` can be had without NumPy.
    from .appraisal import appraise, underbids

    if len(view.legal) == 1:
        return view.legal[0]
    estimates = appraise(view)
    if level == Level.EXPERT or estimates[0].move.kind in (MoveKind.SWAP, MoveKind.KEEP):
        return estimates[0].move
    usual, worst = SLIPS[view.rules.game, level]
    weights = {
        move: exp(-loss / usual)
        for move, _, loss, _ in estimates
        if loss <= worst and not underbids(view, move) and not _omits_a_call(view, move)
    }
    if not weights:
        return estimates[0].move
    chance = Random(f"{seed} {view.seat} {view.hand} {view.deal.number} {view.deal.passes}")
    return chance.choices(list(weights), list(weights.values()))[0]


def _omits_a_call(view: SeatView, move: Move) -> bool:
    return move.kind is MoveKind.CARD and any(
        other.value == move.value and other > move for other in view.legal
    )
