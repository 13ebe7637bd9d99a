"""A match at one moment, in the terms that the screen and the narration share."""

from collections.abc import Mapping
from copy import deepcopy

from trickhall.api.game.v1 import match_pb2
from trickhall.api.table.v1.view_pb2 import View
from trickhall.cli.naming import side_names
from trickhall.cli.text import printable
from trickhall.matches.views import decode_seat_view
from trickhall.rules import cards_in
from trickhall.wire.setup import has_clock

from .cards import in_hand_order


class Position:
    """`people` gives the display names by player id. `seat` is None for a spectator."""

    def __init__(self, view: View, people: Mapping[str, str], *, is_own: bool = True) -> None:
        self.view = view = deepcopy(view)
        seen = decode_seat_view(view)
        self.rules, self.deal, self.sheet = seen.rules, seen.deal, seen.sheet
        self.legal = seen.legal
        self.seat = seen.seat if view.table.HasField("seat") else None
        self.hand = in_hand_order(cards_in(seen.hand))
        self.names = [
            "You" if is_own and seat == self.seat else _name(seat, occupant, people)
            for seat, occupant in enumerate(view.table.setup.seats)
        ]

    @property
    def is_over(self) -> bool:
        return self.view.HasField("result")

    @property
    def is_solo(self) -> bool:
        return not has_clock(self.view.table.setup)

    @property
    def away_grace(self) -> float:
        """In a rated match, which leaving loses, the seconds to return to a seat. Otherwise 0."""
        return self.view.table.setup.away_grace.ToTimedelta().total_seconds()

    @property
    def is_away(self) -> bool:
        return self.seat in self.view.absent.seats

    @property
    def has_left(self) -> bool:
        """For good."""
        return self.seat in self.view.absent.gone_seats

    @property
    def has_won(self) -> bool:
        return self.seat in self.view.absent.winning_seats

    def deal_title(self, number: int) -> str:
        count = self.view.table.deal_count
        return f"Deal {number + 1}" + f" of {count}" * bool(count)

    @property
    def side_names(self) -> list[str]:
        return side_names(self.rules, self.names)

    def seat_after(self, seat: int, steps: int) -> int:
        return (seat + steps) % self.rules.seats

    def bids(self) -> dict[int, int]:
        """By seat, in the order made."""
        dealer = self.deal.dealer
        return {self.seat_after(dealer, n): bid for n, bid in enumerate(self.deal.bids, 1)}


def _name(seat: int, occupant: match_pb2.Occupant, people: Mapping[str, str]) -> str:
    if not occupant.bot:
        return printable(people.get(occupant.player_id) or f"Player {seat + 1}")
    return f"Bot {seat + 1}"
