"""Trick Call's deals: how many there are, and each one's hand size and trump."""

from collections.abc import Sequence
from functools import lru_cache

from ..cards import Card, Suit, cards_in, mask_of
from ..catalog import Rules
from ..interface import WrittenDeal
from ..moves import Move
from ..state import DealtCards
from . import kernels


@lru_cache(maxsize=256)
def hand_sizes(rules: Rules) -> tuple[int, ...]:
    """One for each deal of the match."""
    most, order = rules.most_cards, rules.number("deals")
    deals = range(kernels.deal_count(most, order))
    return tuple(kernels.hand_size(most, order, number) for number in deals)


def deck(rules: Rules) -> list[Card]:
    return cards_in(kernels.trick_call_deck(rules.seats))


def deal_count(rules: Rules) -> int:
    return len(hand_sizes(rules))


def fixed_trump(rules: Rules, number: int) -> Suit:
    return kernels.deal_trump(rules.trump == "rotating", number)


def hand_out(rules: Rules, number: int, dealer: int, shuffled: Sequence[Card]) -> DealtCards:
    size = hand_sizes(rules)[number]
    return DealtCards(
        tuple(mask_of(shuffled[seat * size : (seat + 1) * size]) for seat in range(rules.seats))
    )


def read_cards(rules: Rules, number: int, dealer: int, written: WrittenDeal) -> DealtCards:
    # A deal after the last has no right size. It is refused when play reaches it.
    size = hand_sizes(rules)[number] if number < deal_count(rules) else None
    return DealtCards(written.cards_by_seat("hands", size))


def missing_for(move: Move, cards: DealtCards) -> None:
    return None
