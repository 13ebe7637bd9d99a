"""What trick-taking games share, as plain functions on integers.

These and each game's own kernels keep to integers, tuples of them and indexing, so that a compiler
such as numba can take these very functions for self-play. Sets of cards are bitmasks.
"""

from .cards import ACE, EIGHT, JACK, KING, NINE, QUEEN, SEVEN, TEN

NO_SUIT = -1
"""The suit led to a trick that has no card yet."""

WHOLE_DECK = (1 << 32) - 1
SEVENS = 0x01010101

# Ranks from high to low.
NATURAL_ORDER = (ACE, KING, QUEEN, JACK, TEN, NINE, EIGHT, SEVEN)
ACE_TEN_ORDER = (ACE, TEN, KING, QUEEN, JACK, NINE, EIGHT, SEVEN)
JACK_NINE_ORDER = (JACK, NINE, ACE, TEN, KING, QUEEN, EIGHT, SEVEN)


def suit_mask(suit: int) -> int:
    return 0xFF << suit * 8


def count_cards(cards: int) -> int:
    count = 0
    while cards:
        cards &= cards - 1
        count += 1
    return count


def highest_card(cards: int, suit: int, order: tuple[int, ...]) -> int:
    """The highest of the cards in one suit, or -1 if there is none."""
    for rank in order:
        if cards >> (suit * 8 + rank) & 1:
            return suit * 8 + rank
    return -1


def following_cards(hand: int, led: int) -> int:
    """The cards of the suit led; the whole hand if it leads, or cannot follow."""
    if led != NO_SUIT and hand & suit_mask(led):
        return hand & suit_mask(led)
    return hand
