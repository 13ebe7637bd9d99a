"""What a seat's choices say of how they were made. It measures, and accuses nobody."""

from collections.abc import Mapping
from random import Random
from statistics import fmean
from typing import NamedTuple

from trickhall.games.mistakes import are_alike
from trickhall.rules import Cards, Move, SeatView

from .appraisal import SLATES, appraise
from .levels import Level, choose
from .shapes import point_unit

CLOSE = 0.05
"""In a network's units. Between moves so close, skill does not say which the expert will take."""


class Finding(NamedTuple):
    """Of one choice. Losses and gains are in a network's units."""

    is_close: bool
    is_experts: bool
    is_masters: bool | None
    """Asked only of a strong player's move that is not the expert's."""
    loss: float
    stake: float
    """What a move at random would lose."""
    insights: Mapping[int, float]
    """By other seat: how much better the move does against the expert's once that hand is known."""


def study(view: SeatView, move: Move, hands: Mapping[int, Cards], is_strong: bool) -> Finding:
    """`hands` are the true ones of the seats that it might have seen."""
    estimates, unit = appraise(view), point_unit(view.rules)
    slate, best = SLATES[view.rules.game].slate_of(view), estimates[0].move

    def is_same(one: Move, other: Move = best) -> bool:
        # A habit, such as playing the lowest of equals, may well be the expert's too.
        return one[:2] == other[:2] or are_alike(slate, view.hand, one, other)

    rival = next((each.loss for each in estimates if not is_same(each.move)), None)
    insights, is_masters = {}, None
    if is_strong and not is_same(move):
        is_masters = is_same(move, choose(view, Level.MASTER, seed=0))
    if hands and not is_same(move):
        # Imported here so that the rest can be had without numba.
        from .search.hindsight import gains_from_knowing

        gains = gains_from_knowing(view, move, best, hands, Random(f"{view.hand} {slate}"))
        insights = {seat: gain / unit for seat, gain in gains.items()}
    return Finding(
        is_close=rival is not None and rival <= CLOSE * unit,
        is_experts=is_same(move),
        is_masters=is_masters,
        loss=next(each.loss for each in estimates if each.move == move) / unit,
        stake=fmean(each.loss for each in estimates) / unit,
        insights=insights,
    )
