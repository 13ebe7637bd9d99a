"""The one fact that only Trick Call has."""

from dataclasses import dataclass

from ..events import Event, moved_on, with_deal
from ..moves import Move, MoveKind
from ..state import Deal, DealtCards, State

_BIDS = Deal._fields.index("bids")


@dataclass(frozen=True, slots=True)
class BidMade(Event):
    seat: int
    bid: int

    is_common = True

    def applied_to(self, state: State) -> State:
        turn = (self.seat + 1) % state.rules.seats
        return with_deal(state, moved_on(state.deal, _BIDS, self.bid, turn))

    def move(self, cards: DealtCards) -> Move:
        return Move(MoveKind.BID, self.bid)
