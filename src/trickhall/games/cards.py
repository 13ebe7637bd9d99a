"""Cards as small integers, and sets of cards as bitmasks.

A card is `suit * 8 + rank`, and a set has bit `1 << card` for each card in it. Each suit is thus
one byte, with its seven in the lowest bit and its ace in the highest.
"""

from collections.abc import Iterable
from reprlib import repr as shown
from typing import TypeAlias

from trickhall.errors import TrickhallError

Card: TypeAlias = int
Cards: TypeAlias = int
Suit: TypeAlias = int

RANK_LETTERS = "789TJQKA"
SUIT_LETTERS = "CDHS"
SUIT_SIGNS = "♣♦♥♠"
SUIT_MASKS = tuple(0xFF << 8 * suit for suit in range(len(SUIT_LETTERS)))
SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(8)
CLUBS, DIAMONDS, HEARTS, SPADES = SUITS = range(4)

_NAMES = tuple(rank + suit for suit in SUIT_LETTERS for rank in RANK_LETTERS)
_CARDS = {name: card for card, name in enumerate(_NAMES)}
# Phones follow a suit sign with a selector that makes it an emoji.
_SIGNS_AS_LETTERS = str.maketrans(SUIT_SIGNS, SUIT_LETTERS, "\ufe0e\ufe0f")


class NotationError(TrickhallError, ValueError):
    """Text that is no card, suit or move."""


def card_of(suit: Suit, rank: int) -> Card:
    return suit * 8 + rank


def suit_of(card: Card) -> Suit:
    return card >> 3


def rank_of(card: Card) -> int:
    return card & 7


def mask_of(cards: Iterable[Card]) -> Cards:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask


def cards_in(mask: Cards) -> list[Card]:
    """The cards of a set, by suit and then by rising rank."""
    cards = []
    while mask:
        lowest = mask & -mask
        cards.append(lowest.bit_length() - 1)
        mask ^= lowest
    return cards


def card_name(card: Card) -> str:
    return _NAMES[card]


def card_names(mask: Cards) -> list[str]:
    return [_NAMES[card] for card in cards_in(mask)]


def parse_card(text: str) -> Card:
    """Reads `QH`, and also `qh`, `Q ♥` or `10h`."""
    card = _CARDS.get(text)
    if card is None:
        card = _CARDS.get(_plain(text).replace("10", "T"))
    if card is None:
        raise NotationError(f"unknown card {shown(text)}")
    return card


def parse_suit(text: str) -> Suit:
    letter = _plain(text)
    if len(letter) != 1 or letter not in SUIT_LETTERS:
        raise NotationError(f"unknown suit {shown(text)}")
    return SUIT_LETTERS.index(letter)


def _plain(text: str) -> str:
    return "".join(text.split()).upper().translate(_SIGNS_AS_LETTERS)
