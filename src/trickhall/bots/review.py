"""Sets each decision of a match beside the expert's, given only what that seat knew."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from trickhall.games.events import DealStarted
from trickhall.rules import Cards, Event, Rules, evolve, new_match, seat_to_move, seat_view

from .appraisal import Estimate, appraise

SURE_AT = 2.0
"""How many standard errors a loss must exceed to be called a mistake."""
COSTLIEST = 5


class Decision(NamedTuple):
    """A move that was not forced. `deal` and `position` count from 0, as in a record."""

    deal: int
    position: int
    seat: int
    hand: Cards
    played: Estimate
    best: Estimate

    @property
    def is_mistake(self) -> bool:
        return self.played.loss > SURE_AT * self.played.error


class SeatSummary(NamedTuple):
    """`lost` sums the losses of the mistakes alone."""

    decisions: int
    best_moves: int
    mistakes: int
    lost: float
    costliest: list[Decision]


def review(
    rules: Rules, events: Iterable[Event], stood_in: Container[tuple[int, int]] = ()
) -> Iterator[Decision]:
    """`stood_in` has the deal and position of each move that was made for a person, not by them."""
    state, position = new_match(rules, dealer=0), 0
    for event in events:
        if isinstance(event, DealStarted):
            position = 0
        elif move := event.move(state.dealt):
            seat = seat_to_move(state)
            assert seat is not None
            view = seat_view(state, seat)
            if len(view.legal) > 1 and (view.deal.number, position) not in stood_in:
                estimates = appraise(view)
                played = next(estimate for estimate in estimates if estimate.move == move)
                yield Decision(view.deal.number, position, seat, view.hand, played, estimates[0])
            position += 1
        state = evolve(state, event)


def costliest_mistakes(decisions: Iterable[Decision]) -> list[Decision]:
    mistakes = [decision for decision in decisions if decision.is_mistake]
    return sorted(mistakes, key=lambda mistake: -mistake.played.loss)[:COSTLIEST]


def summary_for(seat: int, decisions: Iterable[Decision]) -> SeatSummary:
    own = [decision for decision in decisions if decision.seat == seat]
    losses = [decision.played.loss for decision in own if decision.is_mistake]
    best_moves = sum(decision.played.move == decision.best.move for decision in own)
    return SeatSummary(len(own), best_moves, len(losses), sum(losses), costliest_mistakes(own))
