"""The facts that every game's matches have, and `evolve`, which applies any without judging.

Winners and scores are facts too, so a stored match replays the same after a rule changes.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

from .cards import Card, Cards, Suit
from .moves import Move, MoveKind
from .state import Deal, DealtCards, Phase, RunCall, ScoreLine, State, Trick

_TURN, _TRICK = map(Deal._fields.index, ("turn", "trick"))


class Event:
    __slots__ = ()

    is_common: ClassVar[bool] = False
    """It comes often, and in so few forms that their encodings are worth keeping."""
    is_secret: ClassVar[bool] = False
    """The other seats never hear of it."""

    def applied_to(self, state: State) -> State:
        return state

    def move(self, cards: DealtCards) -> Move | None:
        """The move that it records, if it records one. Such an event has a `seat`."""
        return None


@dataclass(frozen=True, slots=True)
class DealStarted(Event):
    """`trump` is set where the game fixes it; otherwise the deal goes on to choosing one."""

    number: int
    dealer: int
    cards: DealtCards
    trump: Suit | None = None

    def applied_to(self, state: State) -> State:
        cards, eldest = self.cards, (self.dealer + 1) % state.rules.seats
        deal = Deal(
            number=self.number,
            dealer=self.dealer,
            phase=Phase.FIRST_ROUND if self.trump is None else Phase.BIDDING,
            turn=eldest,
            hand_size=cards.hands[0].bit_count(),
            trump=self.trump,
            leader=eldest,
            upcard=cards.upcard,
        )
        return State(state.rules, deal, cards.hands, cards, state.sheet, state.places)


@dataclass(frozen=True, slots=True)
class PlayBegan(Event):
    leader: int

    is_common = True

    def applied_to(self, state: State) -> State:
        deal = state.deal._replace(phase=Phase.PLAY, leader=self.leader, turn=self.leader)
        return with_deal(state, deal)


@dataclass(frozen=True, slots=True)
class CardPlayed(Event):
    seat: int
    card: Card
    run_call: RunCall | None = None
    bella: bool = False

    is_common = True

    def applied_to(self, state: State) -> State:
        rules, deal, hands, dealt, sheet, places = state
        deal = moved_on(deal, _TRICK, self.card, turn=(self.seat + 1) % rules.seats)
        if self.run_call:
            deal = deal._replace(run_calls=(*deal.run_calls, self.run_call))
        if self.bella:
            deal = deal._replace(bella=self.seat)
        left: list[Cards] = list(hands)
        left[self.seat] ^= 1 << self.card
        return tuple.__new__(State, (rules, deal, tuple(left), dealt, sheet, places))

    def move(self, cards: DealtCards) -> Move:
        return Move(MoveKind.CARD, self.card, self.run_call is not None, self.bella)


@dataclass(frozen=True, slots=True)
class TrickWon(Event):
    trick: Trick

    def applied_to(self, state: State) -> State:
        tricks, winner = (*state.deal.tricks, self.trick), self.trick.winner
        deal = state.deal._replace(trick=(), tricks=tricks, leader=winner, turn=winner)
        return with_deal(state, deal)


@dataclass(frozen=True, slots=True)
class DealScored(Event):
    line: ScoreLine

    def applied_to(self, state: State) -> State:
        deal = state.deal._replace(phase=Phase.DEALING, turn=None)
        return state._replace(deal=deal, sheet=(*state.sheet, self.line))


@dataclass(frozen=True, slots=True)
class MatchFinished(Event):
    places: tuple[int, ...]

    def applied_to(self, state: State) -> State:
        deal = state.deal._replace(phase=Phase.FINISHED, turn=None)
        return state._replace(deal=deal, places=self.places)


def evolve(state: State, event: Event) -> State:
    return event.applied_to(state)


class Step:
    """The events that follow from one decision, and the state after them."""

    __slots__ = ("events", "state")

    def __init__(self, state: State) -> None:
        self.events: list[Event] = []
        self.state = state

    def record(self, event: Event) -> None:
        self.events.append(event)
        self.state = event.applied_to(self.state)


# Nearly every move comes through these, and `_replace` is twice as slow.


def with_deal(state: State, deal: Deal) -> State:
    rules, _, hands, dealt, sheet, places = state
    return tuple.__new__(State, (rules, deal, hands, dealt, sheet, places))


def moved_on(deal: Deal, field: int, item: int, turn: int) -> Deal:
    """Adds an item to the field at that index, and gives the turn."""
    fields: list[Any] = list(deal)
    fields[field] += (item,)
    fields[_TURN] = turn
    return tuple.__new__(Deal, fields)
