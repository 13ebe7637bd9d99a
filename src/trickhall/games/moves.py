"""What a seat may do, how it is written, and why it may be refused."""

import re
from contextlib import suppress
from enum import Enum, IntEnum
from functools import lru_cache
from reprlib import repr as shown
from typing import NamedTuple

from .cards import SUIT_LETTERS, NotationError, card_name, parse_card, parse_suit


class MoveKind(IntEnum):
    BID = 1
    PASS = 2
    TAKE = 3
    TRUMP = 4
    SWAP = 5
    KEEP = 6
    CARD = 7


class Move(NamedTuple):
    """A move. `value` is the bid, the suit or the card, and `str` gives the record notation."""

    kind: MoveKind
    value: int = 0
    runs: bool = False
    bella: bool = False

    def __str__(self) -> str:
        match self.kind:
            case MoveKind.BID:
                return f"bid {self.value}"
            case MoveKind.TRUMP:
                return f"trump {SUIT_LETTERS[self.value]}"
            case MoveKind.CARD:
                return card_name(self.value) + " runs" * self.runs + " bella" * self.bella
            case _:
                return self.kind.name.lower()


PASS = Move(MoveKind.PASS)
TAKE = Move(MoveKind.TAKE)
SWAP = Move(MoveKind.SWAP)
KEEP = Move(MoveKind.KEEP)
CARD_MOVES = tuple(Move(MoveKind.CARD, card) for card in range(32))

_LONGEST_MOVE = 64  # Longer text is no move, and must not fill the cache.
_WORDS = {str(move): move for move in (PASS, TAKE, SWAP, KEEP)}
_BID = re.compile(r"bid ?(-?[0-9]{1,30})")
_CARD = re.compile(r"(.{2,4}?)(|runs|bella|runsbella|bellaruns)")


def parse_move(text: str) -> Move:
    """Reads a move such as `bid 2`, `trump S` or `QH runs bella`, in any case and spacing."""
    move = _parse_words(" ".join(text.split())[:_LONGEST_MOVE])
    if move is None:
        raise NotationError(f"unknown move {shown(text)}")
    return move


@lru_cache(maxsize=1024)
def _parse_words(words: str) -> Move | None:
    compact = words.lower().replace(" ", "")
    with suppress(NotationError):
        if compact in _WORDS:
            return _WORDS[compact]
        if bid := _BID.fullmatch(words.lower()):
            return Move(MoveKind.BID, int(bid[1]))
        if compact.startswith("trump"):
            return Move(MoveKind.TRUMP, parse_suit(compact.removeprefix("trump")))
        if card := _CARD.fullmatch(compact):
            return Move(MoveKind.CARD, parse_card(card[1]), "runs" in card[2], "bella" in card[2])
    return None


class Duty(IntEnum):
    """A rule that takes a choice away from the seat to move."""

    FOLLOW_SUIT = 1
    TRUMP = 2
    OVERTRUMP = 3
    AVOID_BID = 4
    CHOOSE_AS_FORCED_DEALER = 5
    CHOOSE_AFTER_VOID_DEALS = 6


class Reason(Enum):
    """Why a move is refused. The first that applies is given; its name is stable."""

    DEAL_OVER = "the deal is over"
    NOT_YOUR_TURN = "it is not this seat's turn"
    WRONG_PHASE = "that kind of move cannot be made now"
    BID_OUT_OF_RANGE = "a bid runs from 0 to the hand size"
    BID_FORBIDDEN = "the dealer may not make the bids add up to the hand size"
    SUIT_REFUSED = "the upcard's suit has been refused and cannot be named"
    DEALER_MUST_CHOOSE = "the dealer may not pass this time"
    CARD_NOT_HELD = "that card is not in the hand"
    MUST_FOLLOW_SUIT = "a seat must follow suit if it can"
    MUST_TRUMP = "a seat that cannot follow suit must play a trump"
    MUST_OVERTRUMP = "a seat must beat the highest trump in the trick if it can"
    NO_RUNS_TO_CALL = "runs are called with the first card, by a hand that holds one"
    NO_BELLA_TO_CALL = "bella is called with the first of the trump king and queen"
