"""Cards, moves, tricks and scores, to and from their protobuf messages."""

from collections.abc import Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any, cast

from trickhall.api.game.v1 import cards_pb2, game_pb2
from trickhall.games.cards import Card, Cards, Suit, cards_in, mask_of
from trickhall.games.catalog import TERMS, Game, Rules
from trickhall.games.moves import Move, MoveKind
from trickhall.games.options import Option, Value
from trickhall.games.state import Outcome, RunCall, ScoreLine, SeatScore, ShownRuns, Trick
from trickhall.rules import kernels

from .refusal import bad_request
from .unknown import refuse_unknown

GAMES = {game: game_pb2.Game.Value(f"GAME_{game.name}") for game in Game}
RULE_FIELDS = game_pb2.Rules.DESCRIPTOR.fields_by_name
RUN_KINDS = {
    kernels.TIERCE: game_pb2.RUN_KIND_TIERCE,
    kernels.POLTINNIK: game_pb2.RUN_KIND_POLTINNIK,
}
_GAMES_BACK = {number: game for game, number in GAMES.items()}
_RUN_KINDS_BACK = {number: value for value, number in RUN_KINDS.items()}
_ENUM_WORDS: dict[tuple[str, Value], str] = {("target", 0): "SINGLE_DEAL"}
"""The choices that their enum does not spell as records do."""
_score_fields = attrgetter(*SeatScore._fields)


# Cards, suits and ranks are numbered from 0 in the rules, and from 1 on the wire, where 0 is none.


def encode_card(card: Card | None) -> cards_pb2.Card.ValueType:
    return cast("cards_pb2.Card.ValueType", 0 if card is None else card + 1)


def encode_suit(suit: Suit | None) -> cards_pb2.Suit.ValueType:
    return cast("cards_pb2.Suit.ValueType", 0 if suit is None else suit + 1)


def decode_optional(card_or_suit: int) -> int | None:
    return card_or_suit - 1 if card_or_suit else None


def card_numbers(cards: Cards) -> list[cards_pb2.Card.ValueType]:
    return cast("list[cards_pb2.Card.ValueType]", cards_in(cards << 1))


def encode_cards(cards: Cards) -> cards_pb2.CardSet:
    return cards_pb2.CardSet(cards=card_numbers(cards))


def decode_cards(message: cards_pb2.CardSet) -> Cards:
    return mask_of([card - 1 for card in message.cards])


def rule_fields(house_rules: Mapping[str, Value]) -> dict[str, Any]:
    """House rules as the fields of a `Rules`, which have the same names."""
    return {name: _rule_field(name, value) for name, value in house_rules.items()}


def _rule_field(name: str, value: Value) -> Value:
    if (enum := RULE_FIELDS[name].enum_type) is None:
        return value
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    word = _ENUM_WORDS.get((name, value), str(value).upper())
    return int(enum.values_by_name[prefix + word].number)


def encode_rules(rules: Rules) -> game_pb2.Rules:
    return game_pb2.Rules.FromString(_encode_rules(rules))


@lru_cache(maxsize=256)
def _encode_rules(rules: Rules) -> bytes:
    fields = rule_fields(rules.stated())
    return game_pb2.Rules(game=GAMES[rules.game], seats=rules.seats, **fields).SerializeToString()


def decode_game(game: game_pb2.Game.ValueType) -> Game:
    if game not in _GAMES_BACK:
        raise bad_request(f"game must be {' or '.join(map(game_pb2.Game.Name, _GAMES_BACK))}")
    return _GAMES_BACK[game]


def decode_rules(message: game_pb2.Rules) -> Rules:
    """Raises BAD_REQUEST for a rule that this release does not know."""
    return _decode_rules(message.SerializeToString())


@lru_cache(maxsize=256)
def _decode_rules(encoded: bytes) -> Rules:
    message = game_pb2.Rules.FromString(encoded)
    refuse_unknown(message, "rules")
    game, given = decode_game(message.game), {key.name: got for key, got in message.ListFields()}
    options = [option for option in TERMS[game].options if option.name in given]
    chosen = {option.name: _choice(option, given[option.name]) for option in options}
    return Rules(game, message.seats or 4, **chosen)


def _choice(option: Option, field: Value) -> Any:
    if RULE_FIELDS[option.name].enum_type is None:
        return field
    choices = {_rule_field(option.name, value): value for value in option.choices}
    return choices.get(field, option.default)


@lru_cache(maxsize=256)
def encode_move(move: Move) -> game_pb2.Move:
    """The result is shared: copy it before changing it."""
    message = game_pb2.Move(
        kind=game_pb2.MoveKind.ValueType(move.kind), runs=move.runs, bella=move.bella
    )
    match move.kind:
        case MoveKind.BID:
            message.bid = move.value
        case MoveKind.TRUMP:
            message.suit = encode_suit(move.value)
        case MoveKind.CARD:
            message.card = encode_card(move.value)
    return message


def decode_move(message: game_pb2.Move) -> Move:
    """Raises BAD_REQUEST for what is no move at all. Whether it is legal is for the rules."""
    match message.kind:
        case game_pb2.MOVE_KIND_CARD:
            if not cards_pb2.CARD_7C <= message.card <= cards_pb2.CARD_AS:
                raise bad_request(f"move.card: {message.card} is not a known Card")
            return Move(MoveKind.CARD, message.card - 1, message.runs, message.bella)
        case game_pb2.MOVE_KIND_BID:
            return Move(MoveKind.BID, message.bid)
        case game_pb2.MOVE_KIND_TRUMP:
            if not cards_pb2.SUIT_CLUBS <= message.suit <= cards_pb2.SUIT_SPADES:
                raise bad_request(f"move.suit: {message.suit} is not a known Suit")
            return Move(MoveKind.TRUMP, message.suit - 1)
    try:
        return Move(MoveKind(message.kind))
    except ValueError:
        raise bad_request(f"move.kind: {message.kind} is not a known MoveKind") from None


# The log, the event told and the view each need the same trick or line, one after another. What
# these two encoders give is shared, so copy it before changing it.
@lru_cache(maxsize=256)
def encode_trick(leader: int, cards: tuple[Card, ...], winner: int | None = None) -> game_pb2.Trick:
    return game_pb2.Trick(leader=leader, cards=[encode_card(card) for card in cards], winner=winner)


def decode_trick(message: game_pb2.Trick) -> Trick:
    return Trick(message.leader, tuple([card - 1 for card in message.cards]), message.winner)


def encode_run_call(call: RunCall) -> game_pb2.RunCall:
    top_rank = cards_pb2.Rank.ValueType(call.top_rank + 1)
    return game_pb2.RunCall(seat=call.seat, kind=RUN_KINDS[call.value], top_rank=top_rank)


def decode_run_call(message: game_pb2.RunCall) -> RunCall:
    return RunCall(message.seat, _RUN_KINDS_BACK[message.kind], message.top_rank - 1)


def encode_shown_runs(shown: ShownRuns) -> game_pb2.ShownRuns:
    runs = [encode_cards(run) for run in shown.runs]
    return game_pb2.ShownRuns(seat=shown.seat, runs=runs, points=shown.points)


def decode_shown_runs(message: game_pb2.ShownRuns) -> ShownRuns:
    return ShownRuns(message.seat, tuple(map(decode_cards, message.runs)), message.points)


@lru_cache(maxsize=256)
def encode_score_line(line: ScoreLine) -> game_pb2.ScoreLine:
    return game_pb2.ScoreLine(
        number=line.number,
        dealer=line.dealer,
        outcome=game_pb2.Outcome.ValueType(line.outcome),
        seats=[game_pb2.SeatScore(**score._asdict()) for score in line.seats],
        trump=encode_suit(line.trump),
        declarer=line.declarer,
        pot=line.pot,
    )


def decode_score_line(message: game_pb2.ScoreLine) -> ScoreLine:
    return ScoreLine(
        message.number,
        message.dealer,
        Outcome(message.outcome),
        tuple([SeatScore._make(_score_fields(score)) for score in message.seats]),
        decode_optional(message.trump),
        message.declarer if message.HasField("declarer") else None,
        message.pot,
    )
