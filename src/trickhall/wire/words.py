"""The API's values as records and tables spell them."""

from functools import cache
from typing import Any

from google.protobuf.descriptor import EnumDescriptor

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2


@cache
def word(kind: EnumDescriptor, number: int) -> str | None:
    """An enum's value as exports spell it, such as `trick_call`. None if it is unset."""
    if number not in kind.values_by_number:
        return "unknown"
    prefix = kind.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return kind.values_by_number[number].name.removeprefix(prefix).lower() if number else None


def result_in_words(result: match_pb2.MatchResult | MatchSummary) -> dict[str, Any]:
    """The official result, under the keys of a record."""
    has_counts = result.policy > 1
    return {
        "ending": word(match_pb2.Ending.DESCRIPTOR, result.ending),
        "reason": word(match_pb2.EndReason.DESCRIPTOR, result.reason),
        "policy": result.policy,
        "places": list(result.places),
        "table_places": list(result.table_places),
        "outcomes": [
            {
                "fate": word(match_pb2.Fate.DESCRIPTOR, outcome.fate),
                "deal": outcome.deal if outcome.HasField("deal") else None,
                "move": outcome.move if outcome.HasField("move") else None,
                "moves": outcome.moves if has_counts else None,
                "own_moves": outcome.own_moves if has_counts else None,
            }
            for outcome in result.outcomes
        ],
    }
