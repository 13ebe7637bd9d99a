"""The bots' estimates and reviews as messages, and back."""

from collections.abc import Sequence
from typing import Any

from trickhall.api.ai.v1 import advice_pb2 as pb
from trickhall.api.game.v1.cards_pb2 import CardSet
from trickhall.bots.estimate import Estimate
from trickhall.bots.review import Cost, Decision, Review, costliest_mistakes
from trickhall.games.mistakes import Mistake
from trickhall.rules import Rules, card_name
from trickhall.rules.records import record_of

from . import values

_CODES = {kind: pb.MistakeKind.Value(f"MISTAKE_KIND_{kind.name}") for kind in Mistake}
_KINDS = {code: kind for kind, code in _CODES.items()}


def encode_estimate(estimate: Estimate) -> pb.Estimate:
    move, value, loss, error = estimate
    return pb.Estimate(move=values.encode_move(move), value=value, loss=loss, error=error)


def decode_estimate(message: pb.Estimate) -> Estimate:
    return Estimate(values.decode_move(message.move), message.value, message.loss, message.error)


def encode_decision(decision: Decision) -> pb.Decision:
    return pb.Decision(
        deal=decision.deal,
        position=decision.position,
        seat=decision.seat,
        hand=values.encode_cards(decision.hand),
        played=encode_estimate(decision.played),
        best=encode_estimate(decision.best),
        mistake=bool(decision.mistake),
        kind=_CODES[decision.mistake] if decision.mistake else pb.MISTAKE_KIND_UNSPECIFIED,
        stake=decision.stake,
    )


def decode_decision(message: pb.Decision) -> Decision:
    return Decision(
        message.deal,
        message.position,
        message.seat,
        values.decode_cards(message.hand),
        decode_estimate(message.played),
        decode_estimate(message.best),
        message.stake,
        _kind(message.kind) if message.mistake else None,
    )


def encode_cost(cost: Cost) -> pb.MistakeCost:
    return pb.MistakeCost(kind=_CODES[cost.kind], count=cost.times, lost=cost.lost)


def decode_cost(message: pb.MistakeCost) -> Cost:
    return Cost(_kind(message.kind), message.count, message.lost)


def encode_review(review: Review) -> pb.ReviewResponse:
    return pb.ReviewResponse(
        rules=values.encode_rules(review.rules),
        decisions=map(encode_decision, review.decisions),
        seats=[_encode_summary(review, seat) for seat in range(review.rules.seats)],
        totals=review.totals,
    )


def decode_review(message: pb.ReviewResponse) -> Review:
    decisions = list(map(decode_decision, message.decisions))
    return Review(values.decode_rules(message.rules), tuple(message.totals), decisions)


def _encode_summary(review: Review, seat: int) -> pb.SeatSummary:
    summary = review.summary(seat)
    fields: dict[str, Any] = summary._asdict() | {"kinds": map(encode_cost, summary.kinds)}
    return pb.SeatSummary(
        **fields,
        costliest=map(encode_decision, costliest_mistakes(review.of_seat(seat))),
    )


def _kind(code: pb.MistakeKind.ValueType) -> Mistake:
    return _KINDS.get(code, Mistake.PLAYS_OUT_WORSE)


def decode_record(rules: Rules, message: pb.Record) -> dict[str, Any]:
    """The record as it would stand in a file, not yet judged."""
    deals = [
        {
            "hands": _names(deal.hands),
            "upcard": _name(deal.upcard),
            "draws": _names(deal.draws),
            "bottom": _name(deal.bottom),
            "moves": [str(values.decode_move(move)) for move in deal.moves],
        }
        for deal in message.deals
    ]
    return record_of(rules, ()) | {"dealer": message.dealer, "deals": deals}


def _names(hands: Sequence[CardSet]) -> list[list[str | None]]:
    return [[_name(card) for card in hand.cards] for hand in hands]


def _name(number: int) -> str | None:
    card = values.decode_optional(number)
    return None if card is None else card_name(card)
