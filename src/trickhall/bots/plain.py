"""Rule-based play for both games: quick, deterministic, and as pure as the rules."""

from trickhall.rules import Game, Move, SeatView

from . import deberc, trick_call


def plain_move(view: SeatView) -> Move:
    """A sensible move, always one of `view.legal`. The seat must be the one to move."""
    if not view.legal:
        raise ValueError(f"seat {view.seat} is not to move")
    if len(view.legal) == 1:
        return view.legal[0]
    return deberc.choose(view) if view.rules.game is Game.DEBERC else trick_call.choose(view)
