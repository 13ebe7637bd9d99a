"""Card counting: where the unseen cards may be, and how likely a card is to hold its trick."""

from collections.abc import Callable, Iterator
from math import comb
from typing import TypeAlias

from .cards import Card, Cards, Suit, suit_of
from .kernels import suit_mask
from .state import Deal, SeatView

Denial: TypeAlias = Callable[[Card, Cards, Suit], Cards]
"""Given a card, the trick before it and the suit led, the cards its player cannot have held."""


class Count:
    """One seat's reckoning of the other hands."""

    def __init__(self, view: SeatView, in_play: Cards, denied_by: Denial) -> None:
        self.held = view.hand.bit_count()
        self.out = in_play & ~view.hand
        denied = [0] * view.rules.seats
        for seat, card, before, led in _plays(view.deal, view.rules.seats):
            self.out &= ~(1 << card)
            if before:
                denied[seat] |= denied_by(card, before, led)
        self.may_hold = [self.out & ~cards for cards in denied]

    def place(self, cards: Cards, seat: int) -> None:
        """Notes cards that were shown, and so are with no other seat."""
        for other in range(len(self.may_hold)):
            if other != seat:
                self.may_hold[other] &= ~cards

    def chance_of_none(self, seat: int, cards: Cards) -> float:
        """That a seat yet to play to this trick holds none of the cards."""
        pool = self.may_hold[seat]
        held = min(self.held, pool.bit_count())
        return comb((pool & ~cards).bit_count(), held) / comb(pool.bit_count(), held)

    def chance_to_beat(self, seat: int, led: Suit, beaters: Cards) -> float:
        """That a seat yet to play holds one of the beaters and is free to play it."""
        following = suit_mask(led)
        in_suit = 1 - self.chance_of_none(seat, beaters & following)
        by_trump = self.chance_of_none(seat, following) - self.chance_of_none(
            seat, following | beaters
        )
        return in_suit + by_trump


def seats_after(view: SeatView) -> list[int]:
    """The seats that play to this trick after the viewer."""
    seats = view.rules.seats
    return [(view.seat + step) % seats for step in range(1, seats - len(view.deal.trick))]


def _plays(deal: Deal, seats: int) -> Iterator[tuple[int, Card, Cards, Suit]]:
    """Every card played: its seat, itself, the trick before it, and the suit led."""
    tricks = [(trick.leader, trick.cards) for trick in deal.tricks]
    for leader, cards in (*tricks, (deal.leader, deal.trick)):
        before = 0
        for position, card in enumerate(cards):
            yield (leader + position) % seats, card, before, suit_of(cards[0])
            before |= 1 << card
