"""Turns what a person typed into a move. Whether it is legal is for the server to say."""

import re
import unicodedata
from collections.abc import Sequence

from trickhall.errors import TrickhallError
from trickhall.games.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_SIGNS, rank_of, suit_of
from trickhall.games.moves import KEEP, PASS, SWAP, TAKE
from trickhall.rules import Move, MoveKind, NotationError, parse_move

from .cards import SUIT_NAMES, card_text, rank_name
from .position import Position

_RANK_WORDS = ("seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
_SYNONYMS = {
    **dict(zip(_RANK_WORDS, RANK_LETTERS.lower(), strict=True)),
    **dict(zip(SUIT_NAMES, SUIT_LETTERS.lower(), strict=True)),
    **{name[:-1]: name[0] for name in SUIT_NAMES},
    **dict.fromkeys(("play", "the", "of", "with", "and"), ""),
    "trumps": "trump",
    "run": "runs",
    "without": "no",
}
_SIGNS = str.maketrans(SUIT_SIGNS + "♧♢♡♤", "cdhs" * 2, "\ufe0e\ufe0f\ufeff,.")
_UNCALLED = re.compile(r" (quiet|no runs|no bella)\b")
# These mean whichever of their moves is on offer.
_ANSWERS = {
    **dict.fromkeys(("y", "yes"), (TAKE, SWAP)),
    **dict.fromkeys(("n", "no"), (PASS, KEEP)),
    "p": (PASS,),
    "t": (TAKE,),
}


class NotUnderstood(TrickhallError):
    """The line is no move, or could be more than one."""


def menu(position: Position) -> list[Move]:
    """The legal moves as they are offered: one for each card, with all that it may call."""
    by_card: dict[int, Move] = {}
    for move in sorted(position.legal, key=lambda move: move.runs + move.bella):
        if move.kind is MoveKind.CARD:
            by_card[move.value] = move
    cards = [by_card[card] for card in position.hand if card in by_card]
    return cards or sorted(position.legal, key=lambda move: (move in (PASS, KEEP), move))


def as_typed(move: Move) -> str:
    """What to type for a move of the menu."""
    match move.kind:
        case MoveKind.CARD:
            return card_text(move.value).plain
        case MoveKind.TRUMP:
            return SUIT_NAMES[move.value]
        case _:
            return str(move)


def read_move(line: str, position: Position) -> Move:
    offered = menu(position)
    words = unicodedata.normalize("NFKC", line).casefold().translate(_SIGNS).split()
    text = " ".join(filter(None, (_SYNONYMS.get(word, word) for word in words)))
    uncalled = set(_UNCALLED.findall(text))
    text = _UNCALLED.sub("", text)
    for move in _ANSWERS.get(text, ()):
        if move in offered:
            return move
    try:
        is_number = re.fullmatch("[0-9]{1,6}", text)
        move = _by_number(int(text), offered) if is_number else _by_name(text, position)
    except NotationError:
        example = f"Try {as_typed(offered[0])}, or type help." if offered else "Type help."
        raise NotUnderstood(f"“{line.strip()[:30]}” is not a move. {example}") from None
    usual = next((each for each in offered if each[:2] == move[:2]), move)
    return move._replace(
        runs=move.runs or (usual.runs and not uncalled & {"quiet", "no runs"}),
        bella=move.bella or (usual.bella and not uncalled & {"quiet", "no bella"}),
    )


def _by_name(text: str, position: Position) -> Move:
    kinds = {move.kind for move in position.legal}
    if suit := re.fullmatch("(?:trump |take )?([cdhs])", text):
        named, upcard = SUIT_LETTERS.lower().index(suit[1]), position.deal.upcard
        if MoveKind.TAKE in kinds and upcard is not None and suit_of(upcard) == named:
            return TAKE
        if MoveKind.CARD not in kinds:
            return Move(MoveKind.TRUMP, named)
    # People put the suit first too.
    move = parse_move(re.sub(r"^([cdhs]) ?(10|[789tjqka])\b", r"\2\1", text))
    if move.value < 0:
        raise NotUnderstood("A bid cannot be below 0.")
    return move


def _by_number(number: int, offered: Sequence[Move]) -> Move:
    if offered and offered[0].kind is MoveKind.BID:
        return Move(MoveKind.BID, number)
    if not 1 <= number <= len(offered):
        raise NotUnderstood(f"There is no choice {number}. Choose from 1 to {len(offered)}.")
    chosen = offered[number - 1]
    for other in offered:
        is_that_rank = other.kind is MoveKind.CARD and rank_name(rank_of(other.value)) == str(
            number
        )
        if is_that_rank and other != chosen:
            either = f"{as_typed(chosen)} or {as_typed(other)}"
            raise NotUnderstood(f"{number} could mean {either}. Type the card with its suit.")
    return chosen._replace(runs=False, bella=False)
