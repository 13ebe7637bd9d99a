"""A move's estimate as the JSON of `advise` and `review` gives it."""

from typing import Any

from trickhall.bots.estimate import Estimate


def estimate_fields(estimate: Estimate) -> dict[str, Any]:
    move, value, loss, error = estimate
    return {
        "move": str(move),
        "value": round(value, 2),
        "loss": round(loss, 2),
        "error": round(error, 2),
    }
