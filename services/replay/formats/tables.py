"""The columns and rows of the `parquet` format's three tables."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.games.cards import SUIT_LETTERS, SUIT_MASKS, card_names, suit_of
from trickhall.games.catalog import FIRST_CHOICES, OPTIONS, TERMS
from trickhall.rules import Card, Cards, Move, MoveKind, Rules, card_name
from trickhall.rules.shuffle import seed_commitment
from trickhall.wire.values import decode_rules
from trickhall.wire.words import result_in_words, word

from .records import contest_of, filing_of, readable_transcript
from .transcript import PlayedDeal, Transcript

Row: TypeAlias = tuple[Any, ...]

TEXT, NUMBER, FLAG, TIME = pa.string(), pa.int32(), pa.bool_(), pa.timestamp("ms", "UTC")

OUTCOME = pa.struct(
    {"fate": TEXT, "deal": NUMBER, "move": NUMBER, "moves": NUMBER, "own_moves": NUMBER}
)
OPTIONAL = {
    "sequence": pa.int64(),
    "void_reason": TEXT,
    "former_players": pa.list_(pa.int64()),
    "reason": TEXT,
    "policy": NUMBER,
    "table_places": pa.list_(NUMBER),
    "outcomes": pa.list_(OUTCOME),
    "contest": TEXT,
    "contest_id": TEXT,
    "contest_round": NUMBER,
    "contest_deal": NUMBER,
    "sealed": FLAG,
    "shuffles": pa.list_(TEXT),
}
"""The columns of `matches` that not every export has."""
_HEADING = {
    "match_id": TEXT,
    "game": TEXT,
    "seats": NUMBER,
    "mode": TEXT,
    "started_at": TIME,
    "ended_at": TIME,
    "ending": TEXT,
    "voided": FLAG,
    "unreadable": FLAG,
    "rules_version": NUMBER,
    "player_ids": pa.list_(TEXT),
    "bot_levels": pa.list_(TEXT),
    "totals": pa.list_(NUMBER),
    "places": pa.list_(NUMBER),
    "deals": NUMBER,
    "first_dealer": NUMBER,
    "dealer_drawn": FLAG,
    "staged_deals": NUMBER,
    "seed": TEXT,
    "seed_commitment": TEXT,
}
_SCORE = {"tricks": NUMBER, "change": NUMBER, "total": NUMBER}
_SCORE_PARTS = {
    "points": NUMBER,
    "runs": NUMBER,
    "bella": FLAG,
    "ski": FLAG,
    "bides": NUMBER,
    "pot_won": NUMBER,
}
DEALS = {
    "match_id": TEXT,
    "game": TEXT,
    "deal": NUMBER,
    "seat": NUMBER,
    "player_id": TEXT,
    "bot_level": TEXT,
    "position": NUMBER,
    "is_dealer": FLAG,
    "hand_size": NUMBER,
    "hand": TEXT,
    "draw": TEXT,
    "upcard": TEXT,
    "bottom": TEXT,
    "trump": TEXT,
    "is_declarer": FLAG,
    "bid": NUMBER,
    "outcome": TEXT,
    **_SCORE,
    **_SCORE_PARTS,
    "pot": NUMBER,
}
MOVES = {
    "match_id": TEXT,
    "deal": NUMBER,
    "number": NUMBER,
    "seat": NUMBER,
    "move": TEXT,
    "kind": TEXT,
    "card": TEXT,
    "bid": NUMBER,
    "runs": FLAG,
    "bella": FLAG,
    "trick": NUMBER,
    "won_trick": FLAG,
    "player_id": TEXT,
    "actor": TEXT,
    "bot_level": TEXT,
    "made_at": TIME,
    "think_ms": pa.int64(),
}
_TAKEN = {*_HEADING, *DEALS, *MOVES}
RULE_COLUMNS = {
    name: f"rule_{name}" if name in _TAKEN else name for name in FIRST_CHOICES | OPTIONS
}
"""Each house rule's column of `matches`. It is empty for a game that has no such rule."""
_TYPES = {int: NUMBER, bool: FLAG, str: TEXT}
_RULES = {column: _TYPES[OPTIONS[name].kind] for name, column in RULE_COLUMNS.items()}
MATCHES = _HEADING | _RULES | OPTIONAL
MAY_BE_MISSING = {*OPTIONAL, *(_RULES.keys() - FIRST_CHOICES.keys())}
SCHEMAS = {"matches": pa.schema(MATCHES), "deals": pa.schema(DEALS), "moves": pa.schema(MOVES)}

_score, _score_parts = attrgetter(*_SCORE), attrgetter(*_SCORE_PARTS)
_HAS_PART: dict[str | None, list[bool]] = {
    game: [name in terms.score_parts for name in (*_SCORE_PARTS, "pot")]
    for game, terms in TERMS.items()
}
_NO_PARTS = (None,) * (len(_SCORE_PARTS) + 1)


_NULL, _CARD = -(2**31), MoveKind.CARD


class MatchRows:
    """One match's rows, with their values in the order of the columns above."""

    def __init__(self, match: Match) -> None:
        self._transcript = readable_transcript(match) or Transcript(b"", [])
        self._match, self._setup = match, match.summary.setup
        self._id = self._setup.match_id
        self._game = word(game_pb2.Game.DESCRIPTOR, self._setup.rules.game)
        self._people = [who.player_id or None for who in self._setup.seats]
        self._bots = [word(match_pb2.BotLevel.DESCRIPTOR, who.bot) for who in self._setup.seats]
        self._timed = match.summary.HasField("ended_at")

    def matches(self) -> Iterator[Row]:
        match, summary, (seed, deals, shuffles) = self._match, self._match.summary, self._transcript
        house_rules = _house_rules(decode_rules(self._setup.rules)) if deals else {}
        result = result_in_words(summary) | filing_of(match) | contest_of(match)
        result["shuffles"] = list(map(str, shuffles)) or None
        yield (
            self._id,
            self._game,
            len(self._people),
            word(match_pb2.Mode.DESCRIPTOR, self._setup.mode),
            summary.started_at.ToMilliseconds() if self._timed else None,
            summary.ended_at.ToMilliseconds() if self._timed else None,
            result["ending"],
            match.voided,
            match.unreadable,
            summary.rules_version,
            self._people,
            self._bots,
            list(match.totals),
            result["places"],
            len(deals),
            deals[0].started.dealer if deals else None,
            not self._setup.HasField("first_dealer"),
            self._setup.staged_deals,
            seed.hex() or None,
            seed_commitment(seed) if seed else None,
            *map(house_rules.get, RULE_COLUMNS),
            *[result[name] for name in OPTIONAL],
        )

    def deals(self) -> Iterator[Row]:
        sheet, seats = self._match.summary.sheet, len(self._people)
        for number, deal in enumerate(self._transcript.deals):
            cards, dealer = deal.started.cards, deal.started.dealer
            trump, declarer, bids = _contract(deal)
            line = sheet[number] if number < len(sheet) else None
            for seat, hand in enumerate(cards.hands):
                yield (
                    self._id,
                    self._game,
                    number,
                    seat,
                    self._people[seat],
                    self._bots[seat],
                    (seat - dealer - 1) % seats,
                    seat == dealer,
                    hand.bit_count(),
                    _names(hand),
                    _names(cards.draws[seat]) if cards.draws else None,
                    _name(cards.upcard),
                    _name(cards.bottom),
                    None if trump is None else SUIT_LETTERS[trump],
                    None if declarer is None else seat == declarer,
                    bids.get(seat),
                    *self._result(line, seat),
                )

    def moves(self, columns: "MoveColumns") -> None:
        seats, first = len(self._people), len(columns.sitters)
        columns.sitters += [(self._id, seat, person) for seat, person in enumerate(self._people)]
        makers = [_makers(bot) for bot in self._bots]
        add, timed, last, last_at = columns.numbers.extend, self._timed, None, 0
        for deal_number, deal in enumerate(self._transcript.deals):
            winners, cards_played = [trick.winner for trick in deal.tricks], 0
            for number, ((seat, move, _), commit, turn_began) in enumerate(deal.moves):
                trick = won = at = think = _NULL
                if move.kind is _CARD:
                    trick, cards_played = cards_played // seats, cards_played + 1
                    won = winners[trick] == seat if trick < len(winners) else _NULL
                if timed:
                    moment = commit.at
                    at = moment.seconds * 1000 + moment.nanos // 1_000_000
                    began = last_at if turn_began is last else turn_began.at.ToMilliseconds()
                    # Two replicas' clocks may disagree a little.
                    think, last, last_at = at - began if at > began else 0, commit, at
                maker, what = makers[seat][commit.actor], columns.kinds[move]
                add((first + seat, what, maker, deal_number, number, trick, won, at, think))

    def _result(self, line: game_pb2.ScoreLine | None, seat: int) -> Row:
        if line is None:
            return (None,) * (len(_SCORE) + 1) + _NO_PARTS
        score, has = line.seats[seat], _HAS_PART[self._game]
        parts = zip((*_score_parts(score), line.pot), has, strict=True) if any(has) else ()
        rest = [part if is_written else None for part, is_written in parts] or _NO_PARTS
        return (word(game_pb2.Outcome.DESCRIPTOR, line.outcome), *_score(score), *rest)


@lru_cache(maxsize=256)
def _house_rules(rules: Rules) -> dict[str, Any]:
    return {option.name: getattr(rules, option.name) for option in rules.terms.options}


def _contract(deal: PlayedDeal) -> tuple[int | None, int | None, dict[int, int]]:
    """The trump, the declarer and each seat's bid, as far as the deal got."""
    trump, declarer, bids = deal.started.trump, None, {}
    for (seat, move, _), _, _ in deal.moves:
        if move.kind is MoveKind.CARD:
            break
        if move.kind is MoveKind.BID:
            bids[seat] = move.value
        elif move.kind is MoveKind.TRUMP:
            trump, declarer = move.value, seat
        elif move.kind is MoveKind.TAKE and deal.started.cards.upcard is not None:
            trump, declarer = suit_of(deal.started.cards.upcard), seat
    return trump, declarer, bids


class _Numbering(dict[Any, int]):
    def __missing__(self, key: object) -> int:
        number = self[key] = len(self)
        return number


class MoveColumns:
    """The largest table by far. Its rows are only numbers, some of which stand for several
    columns that Arrow fills in."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.sitters: list[Row] = []
        self.kinds = _Numbering()

    def arrays(self) -> list[pa.Array]:
        sitter, kind, maker, *plain = np.array(self.numbers, np.int64).reshape(-1, 9).T
        names = ("deal", "number", "trick", "won_trick", "made_at", "think_ms")
        columns = {
            name: pa.array(numbers, mask=numbers == _NULL).cast(MOVES[name])
            for name, numbers in zip(names, plain, strict=True)
        }
        for group, rows, numbers in (
            (("match_id", "seat", "player_id"), self.sitters, sitter),
            (("move", "kind", "card", "bid", "runs", "bella"), map(_described, self.kinds), kind),
            (("actor", "bot_level"), _MAKERS, maker),
        ):
            for name, values in zip(group, zip(*rows, strict=True), strict=True):
                columns[name] = pa.array(values, MOVES[name]).take(numbers)
        return [columns[name] for name in MOVES]


_MAKERS = _Numbering({("unknown", None): 0})


@lru_cache
def _makers(own_bot: str | None) -> dict[int, int]:
    """A seat's `actor` and `bot_level` columns, by actor. A normal bot holds a person's seat."""
    makers = defaultdict[int, int](int)
    for actor in match_pb2.Actor.values():
        bot_level = (own_bot or "normal") if actor == match_pb2.ACTOR_BOT else None
        makers[actor] = _MAKERS[word(match_pb2.Actor.DESCRIPTOR, actor), bot_level]
    return makers


@lru_cache(maxsize=256)
def _described(move: Move) -> Row:
    card = card_name(move.value) if move.kind is MoveKind.CARD else None
    bid = move.value if move.kind is MoveKind.BID else None
    return str(move), move.kind.name.lower(), card, bid, move.runs, move.bella


@lru_cache(maxsize=1024)
def _suit_names(cards: Cards) -> str:
    return "".join(f" {name}" for name in card_names(cards))


def _names(cards: Cards) -> str:
    return "".join([_suit_names(cards & suit) for suit in SUIT_MASKS])[1:]


def _name(card: Card | None) -> str | None:
    return None if card is None else card_name(card)
