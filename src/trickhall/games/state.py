"""The state of a match, all of it immutable.

What every seat knows (`Deal`, the score sheet) is kept apart from what is hidden (`State.hands`,
`State.dealt`), so a seat's view is the first plus one hand, and cannot leak by omission.

The games share these shapes, as they share the API's messages, and each fills the fields it needs.
"""

from enum import IntEnum
from typing import NamedTuple

from .cards import Card, Cards, Suit
from .catalog import Rules
from .kernels import NO_SUIT
from .moves import Move

RULES_VERSION = 1
"""Stored with each match. It rises when the same moves would be judged or scored differently."""


class Phase(IntEnum):
    DEALING = 1
    BIDDING = 2
    FIRST_ROUND = 3
    SECOND_ROUND = 4
    SEVEN = 5
    PLAY = 6
    FINISHED = 7


class Outcome(IntEnum):
    """How a deal ended. Every Trick Call deal is `SCORED`."""

    SCORED = 1
    VOID = 2
    BIDE = 3
    HANGING = 4
    DEBERC = 5


class DealtCards(NamedTuple):
    """The cards of one deal. The last three are Deberc's; `draws` are each seat's later cards."""

    hands: tuple[Cards, ...]
    upcard: Card | None = None
    draws: tuple[Cards, ...] = ()
    bottom: Card | None = None


class Trick(NamedTuple):
    leader: int
    cards: tuple[Card, ...]
    winner: int


class RunCall(NamedTuple):
    """What the table hears of a seat's best run: its value, which names its kind, and top rank."""

    seat: int
    value: int
    top_rank: int


class ShownRuns(NamedTuple):
    seat: int
    runs: tuple[Cards, ...]
    points: int


class Deal(NamedTuple):
    """What everyone knows of the current deal. `turn` is None while the seven is on offer."""

    number: int
    dealer: int
    phase: Phase = Phase.DEALING
    turn: int | None = None
    hand_size: int = 0
    trump: Suit | None = None
    trick: tuple[Card, ...] = ()
    leader: int = 0
    tricks: tuple[Trick, ...] = ()
    bids: tuple[int, ...] = ()
    """In the order made, from eldest."""
    upcard: Card | None = None
    bottom: Card | None = None
    passes: int = 0
    declarer: int | None = None
    swapper: int | None = None
    run_calls: tuple[RunCall, ...] = ()
    shown_runs: ShownRuns | None = None
    bella: int | None = None

    @property
    def led(self) -> Suit:
        return self.trick[0] >> 3 if self.trick else NO_SUIT

    def tricks_won(self, seats: int) -> list[int]:
        won = [0] * seats
        for trick in self.tricks:
            won[trick.winner] += 1
        return won


class SeatScore(NamedTuple):
    """One cell of the score sheet. In Deberc it holds the side's figures, so partners' agree."""

    change: int
    total: int
    tricks: int = 0
    bid: int = 0
    points: int = 0
    runs: int = 0
    bella: bool = False
    ski: bool = False
    bides: int = 0
    """The side's bides so far, this deal's included."""
    pot_won: int = 0


class ScoreLine(NamedTuple):
    """One deal on the score sheet. `pot` is what is left hanging after it."""

    number: int
    dealer: int
    outcome: Outcome
    seats: tuple[SeatScore, ...]
    trump: Suit | None = None
    declarer: int | None = None
    pot: int = 0


class State(NamedTuple):
    """A whole match. `places` gives each seat's place, from 1, once it is finished."""

    rules: Rules
    deal: Deal
    hands: tuple[Cards, ...]
    dealt: DealtCards = DealtCards(())
    sheet: tuple[ScoreLine, ...] = ()
    places: tuple[int, ...] = ()

    @property
    def totals(self) -> tuple[int, ...]:
        return totals_of(self.sheet, self.rules.seats)

    @property
    def winners(self) -> list[int]:
        return [seat for seat, place in enumerate(self.places) if place == 1]

    @property
    def next_dealer(self) -> int:
        return (self.sheet[-1].dealer + 1) % self.rules.seats if self.sheet else self.deal.dealer


class SeatView(NamedTuple):
    """All that one seat may know. `legal` is empty unless it is to move."""

    rules: Rules
    deal: Deal
    sheet: tuple[ScoreLine, ...]
    seat: int
    hand: Cards
    legal: tuple[Move, ...]

    @property
    def totals(self) -> tuple[int, ...]:
        return totals_of(self.sheet, self.rules.seats)


def totals_of(sheet: tuple[ScoreLine, ...], seats: int) -> tuple[int, ...]:
    return tuple([score.total for score in sheet[-1].seats]) if sheet else (0,) * seats


def places_by(standings: list[int]) -> tuple[int, ...]:
    """Places from 1, highest standing first. Equal standings share a place: 1, 1, 3."""
    return tuple(1 + sum(other > own for other in standings) for own in standings)
