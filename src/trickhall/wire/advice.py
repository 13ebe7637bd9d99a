"""The bots' estimates and reviews as messages, and back."""

from collections.abc import Sequence
from typing import Any

from trickhall.api.ai.v1 import advice_pb2 as pb
from trickhall.api.game.v1.cards_pb2 import CardSet
from trickhall.bots.appraisal import Estimate
from trickhall.bots.review import Decision, summary_for
from trickhall.rules import Rules, card_name
from trickhall.rules.records import record_of

from . import values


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
        mistake=decision.is_mistake,
    )


def decode_decision(message: pb.Decision) -> Decision:
    return Decision(
        message.deal,
        message.position,
        message.seat,
        values.decode_cards(message.hand),
        decode_estimate(message.played),
        decode_estimate(message.best),
    )


def encode_summary(seat: int, decisions: Sequence[Decision]) -> pb.SeatSummary:
    summary = summary_for(seat, decisions)
    return pb.SeatSummary(
        decisions=summary.decisions,
        best_moves=summary.best_moves,
        mistakes=summary.mistakes,
        lost=summary.lost,
        costliest=map(encode_decision, summary.costliest),
    )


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
