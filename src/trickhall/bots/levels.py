"""The levels. The master searches, the expert trusts its network, and the others misjudge."""

from enum import StrEnum
from math import exp
from random import Random

from trickhall.games.mistakes import OBVIOUS
from trickhall.rules import Move, MoveKind, SeatView

from .shapes import EXPERTS

FULL_SIZE = 16
"""The most rounds that a search takes, unless it is told otherwise."""
LAST_TRICKS = 2
"""With no more cards than these, there is nothing left to misjudge."""


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"
    MASTER = "master"


def choose(view: SeatView, level: Level, seed: int, size: int = FULL_SIZE) -> Move:
    """One of `view.legal`, and the same one for the same view, level, seed and size of search."""
    if len(view.legal) == 1:
        return view.legal[0]
    if level == Level.MASTER:
        # Imported here so that the other levels can be had without numba.
        from .search import master_move

        return master_move(view, seed, size)
    # And `plain_move` and `Level` without NumPy.
    from .appraisal import MISTAKES, SLATES, appraise

    estimates = appraise(view)
    best = estimates[0].move
    is_ending = best.kind is MoveKind.CARD and view.hand.bit_count() <= LAST_TRICKS
    # Nobody slips in a secret turn, where it would look like forgetting.
    if level == Level.EXPERT or view.deal.turn is None or is_ending:
        return best
    game, mistakes = EXPERTS[view.rules.game], MISTAKES[view.rules.game]
    usual, worst = (points * game.scale(view.rules) for points in game.SLIPS[level])
    weights = {
        move: exp(-loss / usual)
        for move, _, loss, _ in estimates
        if move == best or (loss <= worst and not _omits_a_call(view, move))
    }
    chance = Random(f"{seed} {view.seat} {view.hand} {view.deal.number} {view.deal.passes}")
    slate = None
    while (move := chance.choices(list(weights), list(weights.values()))[0]) != best:
        slate = slate or SLATES[view.rules.game].slate_of(view)
        is_obvious = mistakes.mistake_in(slate, view.hand, move, best) in OBVIOUS
        if not is_obvious and not mistakes.is_blunder(slate, view.hand, move, view.legal):
            break
        del weights[move]
    return move


def _omits_a_call(view: SeatView, move: Move) -> bool:
    return move.kind is MoveKind.CARD and any(
        other.value == move.value and other > move for other in view.legal
    )
