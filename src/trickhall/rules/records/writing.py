"""Writes a match's events as a record."""

from collections.abc import Iterable
from typing import Any

from trickhall.games.cards import card_name, card_names
from trickhall.games.catalog import Rules
from trickhall.games.events import DealStarted, Event
from trickhall.games.state import DealtCards


def record_of(rules: Rules, events: Iterable[Event]) -> dict[str, Any]:
    """The record, ready for `json.dumps`. It shows every hand, of an unfinished deal too."""
    record: dict[str, Any] = {"game": rules.game.value, "seats": rules.seats, "dealer": 0}
    if house_rules := rules.stated():
        record["rules"] = house_rules
    deals = record["deals"] = []
    cards = DealtCards(())
    for event in events:
        if isinstance(event, DealStarted):
            if not deals:
                record["dealer"] = event.dealer
            cards = event.cards
            deals.append(_deal(cards))
        elif move := event.move(cards):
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
