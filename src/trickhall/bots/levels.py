"""The three levels. The expert trusts its network; the others now and then take a lesser move."""

from enum import StrEnum
from math import exp
from random import Random

from trickhall.rules import Move, MoveKind, SeatView

from .shapes import EXPERTS


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


def choose(view: SeatView, level: Level, seed: int) -> Move:
    """One of `view.legal`, and the same one for the same view, level and seed."""
    # Imported here so that `plain_move` and `Level` can be had without NumPy.
    from .appraisal import appraise

    if len(view.legal) == 1:
        return view.legal[0]
    estimates = appraise(view)
    # Nobody slips in a secret turn, where it would look like forgetting.
    if level == Level.EXPERT or view.deal.turn is None:
        return estimates[0].move
    game = EXPERTS[view.rules.game]
    usual, worst = (points * game.scale(view.rules) for points in game.SLIPS[level])
    weights = {
        move: exp(-loss / usual)
        for move, _, loss, _ in estimates
        if loss <= worst and not game.is_blunder(view, move) and not _omits_a_call(view, move)
    }
    if not weights:
        return estimates[0].move
    chance = Random(f"{seed} {view.seat} {view.hand} {view.deal.number} {view.deal.passes}")
    return chance.choices(list(weights), list(weights.values()))[0]


def _omits_a_call(view: SeatView, move: Move) -> bool:
    return move.kind is MoveKind.CARD and any(
        other.value == move.value and other > move for other in view.legal
    )
