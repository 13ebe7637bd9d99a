"""Deberc's deal: six cards each, the upcard and the draws, from a deck or from a record."""

from collections.abc import Sequence

from ..cards import Card, Cards, card_name, mask_of
from ..catalog import Rules
from ..interface import WrittenDeal
from ..moves import Move, MoveKind
from ..state import DealtCards
from .kernels import FIRST_CARDS, draw_size
from .state import upcard_is_drawn


def deck(rules: Rules) -> list[Card]:
    return list(range(32))


def deal_count(rules: Rules) -> None:
    return None


def fixed_trump(rules: Rules, number: int) -> None:
    return None


def hand_out(rules: Rules, number: int, dealer: int, shuffled: Sequence[Card]) -> DealtCards:
    """Six cards to each seat from seat 0, then the upcard, then each seat's draw."""
    stock = iter(shuffled)

    def take(count: int) -> Cards:
        return mask_of(next(stock) for _ in range(count))

    seats, size = range(rules.seats), draw_size(rules.seats)
    hands = tuple(take(FIRST_CARDS) for _ in seats)
    upcard = next(stock)
    if not upcard_is_drawn(rules):
        return DealtCards(hands, upcard, tuple(take(size) for _ in seats), shuffled[-1])
    draws = (take(1) | 1 << upcard if seat == dealer else take(size) for seat in seats)
    return DealtCards(hands, upcard, tuple(draws))


def read_cards(rules: Rules, number: int, dealer: int, written: WrittenDeal) -> DealtCards:
    hands, upcard = written.cards_by_seat("hands", FIRST_CARDS), written.card("upcard")
    draws: tuple[Cards, ...] = ()
    if written.has("draws"):
        again = 1 << upcard if upcard_is_drawn(rules) else 0
        draws = written.cards_by_seat("draws", draw_size(rules.seats), again)
        if again & ~draws[dealer]:
            written.refuse(
                f"the draw of the dealer, seat {dealer}, must list the upcard {card_name(upcard)}"
            )
    if not written.has("bottom"):
        return DealtCards(hands, upcard, draws)
    if upcard_is_drawn(rules):
        written.refuse("four seats use every card, so there is no `bottom`")
    return DealtCards(hands, upcard, draws, written.card("bottom"))


def missing_for(move: Move, cards: DealtCards) -> str | None:
    if not cards.draws and move.kind in (MoveKind.TAKE, MoveKind.TRUMP):
        return "trump is chosen, but `draws` is missing"
    return None
