"""Sets each decision of a match beside the best, given only what that seat knew."""

from collections.abc import Container, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from trickhall.games.events import DealStarted
from trickhall.games.mistakes import Mistake
from trickhall.rules import (
    Cards,
    Event,
    Move,
    Rules,
    SeatView,
    evolve,
    new_match,
    seat_to_move,
    seat_view,
)

from .estimate import Estimate
from .shapes import point_unit

SURE_AT = 2.0
"""How many standard errors a loss must exceed to be called a mistake."""
LEAST_MISTAKE = 1 / 16
"""In the units of a network's output. Less is not worth a player's thought, however sure."""
COSTLIEST = 5
SEARCH_SIZE = 8
"""Half of a master's, since a player waits for every decision of the match."""


class Choice(NamedTuple):
    """A move that was not forced. `position` is its place in the deal, from 0 as in a record."""

    position: int
    view: SeatView
    move: Move


class Decision(NamedTuple):
    """A choice, judged. `stake` is what a move at random would give up."""

    deal: int
    position: int
    seat: int
    hand: Cards
    played: Estimate
    best: Estimate
    stake: float
    mistake: Mistake | None


class Cost(NamedTuple):
    kind: Mistake
    times: int
    lost: float


class SeatSummary(NamedTuple):
    """`lost` sums the losses of the mistakes alone. The side's lead is `by_play` + `by_cards`."""

    decisions: int
    best_moves: int
    mistakes: int
    lost: float
    accuracy: float | None
    by_play: float
    by_cards: float
    kinds: list[Cost]


class Review(NamedTuple):
    rules: Rules
    totals: tuple[int, ...]
    decisions: Sequence[Decision]

    def of_seat(self, seat: int) -> list[Decision]:
        return [decision for decision in self.decisions if decision.seat == seat]

    def summary(self, seat: int) -> SeatSummary:
        own, sides = self.of_seat(seat), self.rules.sides
        costs = [Cost(each.mistake, 1, each.played.loss) for each in own if each.mistake]
        stakes, losses = sum(each.stake for each in own), sum(each.played.loss for each in own)
        given_up = [0.0] * sides
        for decision in self.decisions:
            given_up[decision.seat % sides] += decision.played.loss
        # What a side gives up goes to the others, and is taken to go to them evenly.
        by_play = -_lead(given_up, seat % sides)
        return SeatSummary(
            decisions=len(own),
            best_moves=sum(each.played.move == each.best.move for each in own),
            mistakes=len(costs),
            lost=sum(cost.lost for cost in costs),
            accuracy=100 * max(1 - losses / stakes, 0.0) if stakes else None,
            by_play=by_play,
            by_cards=_lead(self.totals[:sides], seat % sides) - by_play,
            kinds=summed(costs),
        )


def choices_in(
    rules: Rules, events: Iterable[Event], stood_in: Container[tuple[int, int]] = ()
) -> tuple[list[Choice], tuple[int, ...]]:
    """And the totals. `stood_in` has the deal and position of each move made for a person."""
    state, position, choices = new_match(rules, dealer=0), 0, []
    for event in events:
        if isinstance(event, DealStarted):
            position = 0
        elif move := event.move(state.dealt):
            seat = seat_to_move(state)
            assert seat is not None
            view = seat_view(state, seat)
            if len(view.legal) > 1 and (view.deal.number, position) not in stood_in:
                choices.append(Choice(position, view, move))
            position += 1
        state = evolve(state, event)
    return choices, state.totals


def judge(choice: Choice) -> Decision:
    # Imported here so that a review can be read without NumPy or numba.
    from .appraisal import MISTAKES, SLATES
    from .search import Search

    position, view, move = choice
    estimates = Search(view, seed=0, studied=move).run(SEARCH_SIZE).estimates()
    played = next(estimate for estimate in estimates if estimate.move == move)
    best, mistake = estimates[0] if played.loss else played, None
    if played.loss > max(SURE_AT * played.error, LEAST_MISTAKE * point_unit(view.rules)):
        slate = SLATES[view.rules.game].slate_of(view)
        told = MISTAKES[view.rules.game].mistake_in(slate, view.hand, move, best.move)
        mistake = told or Mistake.PLAYS_OUT_WORSE
    stake = fmean(estimate.loss for estimate in estimates)
    return Decision(view.deal.number, position, view.seat, view.hand, played, best, stake, mistake)


def costliest_mistakes(decisions: Iterable[Decision]) -> list[Decision]:
    mistakes = [decision for decision in decisions if decision.mistake]
    return sorted(mistakes, key=lambda mistake: -mistake.played.loss)[:COSTLIEST]


def summed(costs: Iterable[Cost]) -> list[Cost]:
    """One for each kind, the costliest first."""
    sums: dict[Mistake, Cost] = {}
    for kind, times, lost in costs:
        before = sums.get(kind, Cost(kind, 0, 0.0))
        sums[kind] = Cost(kind, before.times + times, before.lost + lost)
    return sorted(sums.values(), key=lambda cost: -cost.lost)


def _lead(by_side: Sequence[float], side: int) -> float:
    return by_side[side] - (sum(by_side) - by_side[side]) / (len(by_side) - 1)
