"""The three levels of play."""

from enum import StrEnum

from trickhall.rules import Move, SeatView

from .plain import plain_move


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


def choose(view: SeatView, level: Level, seed: int) -> Move:
    """One of `view.legal`, and the same one for the same view, level and seed."""
    return plain_move(view)
