"""Writes a match's events as a record."""

from collections.abc import Iterable
from typing import Any

from ..cards import card_name, card_names, suit_of
from ..events import (
    BidMade,
    CardPlayed,
    DealStarted,
    Event,
    Passed,
    SevenKept,
    SevenSwapped,
    TrumpChosen,
)
from ..moves import KEEP, PASS, SWAP, TAKE, Move, MoveKind
from ..state import DealtCards, Game, Rules
from .parsing import HOUSE_RULES


def record_of(rules: Rules, events: Iterable[Event]) -> dict[str, Any]:
    """The record, ready for `json.dumps`. It shows every hand, of an unfinished deal too."""
    record: dict[str, Any] = {"game": rules.game.value, "seats": rules.seats, "dealer": 0}
    if rules.game is Game.DEBERC:
        record["rules"] = {name: getattr(rules, name) for name in HOUSE_RULES}
    deals = record["deals"] = []
    cards = DealtCards(())
    for event in events:
        if isinstance(event, DealStarted):
            if not deals:
                record["dealer"] = event.dealer
            cards = event.cards
            deals.append(_deal(cards))
        elif move := move_behind(event, cards):
            deals[-1]["moves"].append(str(move))
    return record


def _deal(cards: DealtCards) -> dict[str, Any]:
    deal: dict[str, Any] = {"hands": list(map(card_names, cards.hands))}
    if cards.upcard is not None:
        deal["upcard"] = card_name(cards.upcard)
    if cards.draws:
        deal["draws"] = list(map(card_names, cards.draws))
    if cards.bottom is not None:
        deal["bottom"] = card_name(cards.bottom)
    return deal | {"moves": []}


def move_behind(event: Event, cards: DealtCards) -> Move | None:
    """The move that an event records, if it records one."""
    match event:
        case CardPlayed():
            return Move(MoveKind.CARD, event.card, event.run_call is not None, event.bella)
        case BidMade():
            return Move(MoveKind.BID, event.bid)
        case Passed():
            return PASS
        case TrumpChosen():
            assert cards.upcard is not None
            return TAKE if event.suit == suit_of(cards.upcard) else Move(MoveKind.TRUMP, event.suit)
        case SevenSwapped():
            return SWAP
        case SevenKept():
            return KEEP
        case _:
            return None
