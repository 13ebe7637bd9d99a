"""Cards and suits as they are written in a line and drawn on the table."""

from collections.abc import Iterable

from rich.text import Text

from trickhall.games.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    RANK_LETTERS,
    SPADES,
    SUIT_SIGNS,
    Card,
    Suit,
    rank_of,
    suit_of,
)

SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
CARD_WIDTH = 5
PAPER, DULL_PAPER, CHOSEN_PAPER = "grey100", "grey62", "light_goldenrod1"

_RED = (DIAMONDS, HEARTS)
_ALTERNATING_COLOURS = (CLUBS, DIAMONDS, SPADES, HEARTS)


def in_hand_order(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (_ALTERNATING_COLOURS.index(suit_of(card)), card))


def rank_name(rank: int) -> str:
    return RANK_LETTERS[rank].replace("T", "10")


def card_text(card: Card) -> Text:
    suit = suit_of(card)
    return Text.assemble((rank_name(rank_of(card)) + SUIT_SIGNS[suit], _ink(suit)))


def cards_text(cards: Iterable[Card]) -> Text:
    return Text(" ").join(map(card_text, cards))


def suit_text(suit: Suit) -> Text:
    return Text.assemble((SUIT_SIGNS[suit], _ink(suit)), f" {SUIT_NAMES[suit]}")


def card_face(card: Card, paper: str = PAPER) -> list[Text]:
    """The three rows of a card lying face up."""
    edge = f"grey42 on {paper}"
    ink = f"bold {'red3' if suit_of(card) in _RED else 'grey0'} on {paper}"
    middle = Text.assemble(("│", edge), (card_text(card).plain.rjust(3), ink), ("│", edge))
    return [Text.assemble(("╭───╮", edge)), middle, Text.assemble(("╰───╯", edge))]


def _ink(suit: Suit) -> str:
    return "bold bright_red" if suit in _RED else "bold"
