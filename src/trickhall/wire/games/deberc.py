"""Deberc's trump, seven, runs and bella as protobuf."""

from typing import Any

from google.protobuf.message import Message

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import facts_pb2 as facts
from trickhall.api.table.v1 import view_pb2 as seen
from trickhall.games.deberc import events
from trickhall.games.deberc.accounts import lost_runs
from trickhall.rules import Deal, Rules

from .. import values
from ..accounts import encode_remark

ENCODERS = {
    events.Passed: lambda event: stored.Event(passed=facts.Passed(seat=event.seat)),
    events.TrumpChosen: lambda event: stored.Event(
        trump_chosen=facts.TrumpChosen(seat=event.seat, suit=values.encode_suit(event.suit))
    ),
    events.CardsDrawn: lambda event: stored.Event(
        cards_drawn=facts.CardsDrawn(exchanged_with=event.exchanged_with)
    ),
    events.SevenOffered: lambda event: stored.Event(seven_offered=facts.SevenOffered()),
    events.SevenSwapped: lambda event: stored.Event(
        seven_swapped=facts.SevenSwapped(seat=event.seat)
    ),
    events.SevenKept: lambda event: stored.Event(seven_kept=stored.SevenKept(seat=event.seat)),
    events.RunsShown: lambda event: stored.Event(runs_shown=values.encode_shown_runs(event.shown)),
    events.DebercShown: lambda event: stored.Event(
        deberc_shown=facts.DebercShown(seat=event.seat, run=values.encode_cards(event.run))
    ),
}
DECODERS = {
    "passed": lambda fact: events.Passed(fact.seat),
    "trump_chosen": lambda fact: events.TrumpChosen(fact.seat, fact.suit - 1),
    "cards_drawn": lambda fact: events.CardsDrawn(_optional(fact, "exchanged_with")),
    "seven_offered": lambda fact: events.SevenOffered(),
    "seven_swapped": lambda fact: events.SevenSwapped(fact.seat),
    "seven_kept": lambda fact: events.SevenKept(fact.seat),
    "runs_shown": lambda fact: events.RunsShown(values.decode_shown_runs(fact)),
    "deberc_shown": lambda fact: events.DebercShown(fact.seat, values.decode_cards(fact.run)),
}


def encode_deal(rules: Rules, deal: Deal) -> dict[str, Any]:
    shown = None
    if deal.shown_runs:
        shown = values.encode_shown_runs(deal.shown_runs)
        shown.remarks.extend(map(encode_remark, lost_runs(deal)))
    return {
        "upcard": values.encode_card(deal.upcard),
        "bottom": values.encode_card(deal.bottom),
        "passes": deal.passes,
        "declarer": deal.declarer,
        "swapper": deal.swapper,
        "run_calls": [values.encode_run_call(call) for call in deal.run_calls],
        "shown_runs": shown,
        "bella": deal.bella,
    }


def decode_deal(message: seen.Deal) -> dict[str, Any]:
    shown = _optional(message, "shown_runs")
    return {
        "upcard": values.decode_optional(message.upcard),
        "bottom": values.decode_optional(message.bottom),
        "passes": message.passes,
        "declarer": _optional(message, "declarer"),
        "swapper": _optional(message, "swapper"),
        "run_calls": tuple(map(values.decode_run_call, message.run_calls)),
        "shown_runs": None if shown is None else values.decode_shown_runs(shown),
        "bella": _optional(message, "bella"),
    }


def _optional(message: Message, name: str) -> Any:
    return getattr(message, name) if message.HasField(name) else None
