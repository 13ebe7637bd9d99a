"""Turns a record's JSON into cards and moves, and refuses whatever could not have been dealt."""

import re
from reprlib import repr as shown
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

from trickhall.errors import TrickhallError
from trickhall.games.cards import Card, Cards, NotationError, card_name, mask_of, parse_card
from trickhall.games.catalog import FIRST_CHOICES, OPTIONS, Game, Rules, RulesError
from trickhall.games.moves import Move, parse_move
from trickhall.games.state import RULES_VERSION, DealtCards, State

from ..engine import DEALING, new_match

MAX_DEALS = 10_000

_T = TypeVar("_T")
_KINDS: dict[type, str] = {
    int: "a whole number",
    bool: "true or false",
    str: "a string",
    list: "an array",
    dict: "an object",
}
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,18})(\.0*)?")
_TRUTHS = {"true": True, "false": False}


class MalformedRecord(TrickhallError, ValueError):
    """A record that describes no match. `line` counts from 1, `deal` and `move` from 0."""

    def __init__(self, problem: str, deal: int | None = None, move: int | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.line: int | None = None
        self.deal = deal
        self.move = move

    def __str__(self) -> str:
        # People count from 1 and programs from 0, so a place is given both ways.
        parts = [] if self.line is None else [f"line {self.line}"]
        if self.deal is not None and self.move is not None:
            path = f"deals[{self.deal}].moves[{self.move}]"
            parts.append(f"deal {self.deal + 1}, move {self.move + 1} ({path})")
        elif self.deal is not None:
            parts.append(f"deal {self.deal + 1} (deals[{self.deal}])")
        return f"{', '.join(parts)}: {self.problem}" if parts else self.problem


class RecordedDeal(NamedTuple):
    cards: DealtCards
    moves: list[Move]


def parse_record(raw: Any) -> tuple[State, list[RecordedDeal]]:
    """The match before its first deal, and its deals. Raises `MalformedRecord`."""
    record = _expect(raw, dict, "a record")
    try:
        start = new_match(_rules(record), _field(record, "dealer", int))
    except RulesError as error:
        raise MalformedRecord(str(error)) from None
    raw_deals = _field(record, "deals", list)
    if len(raw_deals) > MAX_DEALS:
        raise MalformedRecord(f"a record holds at most {MAX_DEALS:,} deals")

    rules, deals = start.rules, []
    for number, raw_deal in enumerate(raw_deals):
        try:
            deal = _expect(raw_deal, dict, "a deal")
            dealer = (start.deal.dealer + number) % rules.seats
            cards = DEALING[rules.game].read_cards(rules, number, dealer, _WrittenDeal(rules, deal))
            deals.append(RecordedDeal(cards, _moves(deal)))
        except MalformedRecord as error:
            error.deal = number
            raise
    return start, deals


def _rules(record: dict[str, Any]) -> Rules:
    game = _field(record, "game", str).strip().lower()
    version = RULES_VERSION
    if record.get("rules_version") is not None:
        version = _field(record, "rules_version", int)
    if version > RULES_VERSION:
        raise MalformedRecord(f"it was played under rules version {version}, of a newer release")
    usual = Rules(cast(Game, game), _field(record, "seats", int))
    given = {} if record.get("rules") is None else _field(record, "rules", dict)
    known, house = [option.name for option in usual.terms.options], {}
    for name in given:
        if name in known:
            house[name] = _choice(_field(given, name, OPTIONS[name].kind))
        elif name not in FIRST_CHOICES:  # Any game's record may have those, to no effect.
            choices = f"{usual.terms.title} has {', '.join(known)}"
            raise MalformedRecord(f"unknown house rule {shown(name)}; {choices}")
    return Rules(usual.game, usual.seats, **house) if house else usual


def _choice(value: Any) -> Any:
    """`Up-Down` is `up_down`."""
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


def _moves(deal: dict[str, Any]) -> list[Move]:
    moves: list[Move] = []
    for text in _field(deal, "moves", list) if "moves" in deal else ():
        try:
            moves.append(parse_move(_expect(text, str, "a move")))
        except (NotationError, MalformedRecord) as error:
            raise MalformedRecord(str(error), move=len(moves)) from None
    return moves


class _WrittenDeal:
    """Gives a game the cards of one deal, each of them once."""

    def __init__(self, rules: Rules, deal: dict[str, Any]) -> None:
        self.seats, self.deal = rules.seats, deal
        self.deck = self.left = mask_of(DEALING[rules.game].deck(rules))

    def has(self, key: str) -> bool:
        return self.deal.get(key) not in (None, [])

    def card(self, key: str) -> Card:
        return self._take(_field(self.deal, key, str), f"`{key}`")

    def refuse(self, problem: str) -> NoReturn:
        raise MalformedRecord(problem)

    def _take(self, text: Any, place: str) -> Card:
        try:
            card = parse_card(_expect(text, str, "a card"))
        except (NotationError, MalformedRecord) as error:
            raise MalformedRecord(f"{place}: {error}") from None
        if not self.left >> card & 1:
            in_deck = self.deck >> card & 1
            fault = "is dealt twice" if in_deck else f"is not in the deck for {self.seats} seats"
            raise MalformedRecord(f"{place}: {card_name(card)} {fault}")
        self.left ^= 1 << card
        return card

    def cards_by_seat(self, key: str, size: int | None, again: Cards = 0) -> tuple[Cards, ...]:
        self.left |= again
        lists = _field(self.deal, key, list)
        if len(lists) != self.seats:
            raise MalformedRecord(
                f"`{key}` needs one array for each of {self.seats} seats, and has {len(lists)}"
            )
        masks = []
        for seat, cards in enumerate(lists):
            place = f"`{key}` of seat {seat}"
            masks.append(mask_of([self._take(text, place) for text in _expect(cards, list, place)]))
            if size is not None and len(cards) != size:
                raise MalformedRecord(f"{place}: the size is {len(cards)}, and should be {size}")
        return tuple(masks)


def _field(source: dict[str, Any], key: str, kind: type[_T]) -> _T:
    if key not in source:
        raise MalformedRecord(f"`{key}` is missing")
    return _expect(source[key], kind, f"`{key}`")


def _expect(value: Any, kind: type[_T], what: str) -> _T:
    # Not `isinstance`, to which true and false are numbers.
    if type(value) is kind:
        return value
    if (meant := _meant(value, kind)) is not None:
        return cast(_T, meant)
    found = _KINDS[type(value)] if type(value) in (list, dict) else _as_written(value)
    raise MalformedRecord(f"{what} must be {_KINDS[kind]}, not {found}")


def _meant(value: Any, kind: type) -> int | bool | None:
    """Spreadsheets and data frames write 2 as `2.0` or `"2"`, and true as `"TRUE"`."""
    if type(value) not in (str, float):
        return None
    text = str(value).strip().lower()
    if kind is int and (number := _WHOLE_NUMBER.fullmatch(text)):
        return int(number[1])
    return _TRUTHS.get(text) if kind is bool else None


def _as_written(value: Any) -> str:
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else shown(value)
