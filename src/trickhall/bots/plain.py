"""Rule-based play for any game: quick, deterministic, and as pure as the rules."""

from trickhall.games.interface import PlainBot, modules_named
from trickhall.rules import Game, Move, SeatView

_BOTS: dict[Game, PlainBot] = modules_named("plain")


def plain_move(view: SeatView) -> Move:
    """A sensible move, always one of `view.legal`. The seat must be the one to move."""
    if not view.legal:
        raise ValueError(f"seat {view.seat} is not to move")
    if len(view.legal) == 1:
        return view.legal[0]
    return _BOTS[view.rules.game].choose(view)
