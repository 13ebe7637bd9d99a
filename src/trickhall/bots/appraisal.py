"""What the network makes of each legal move."""

import json
from functools import cache
from importlib.resources import files
from math import sqrt
from typing import NamedTuple

import numpy as np

from trickhall.rules import Move, MoveKind, Phase, SeatView
from trickhall.rules.kernels import TRICK_CALL_TRUMP

from .features import describe_move, describe_position
from .features.rows import MOST_ROWS
from .ledger import ledger_of, move_code
from .network import POINTS, PREFERENCE, Floats, Network
from .shapes import POINT_UNITS, shape_name

WEIGHTS = files(__package__) / "weights"


class Estimate(NamedTuple):
    """A move, and what should come of it in this deal if every seat then plays as the expert."""

    move: Move
    value: float
    """The side's points, less the mean of the other sides' points."""
    loss: float
    """How far its value is below that of the expert's move."""
    error: float
    """The standard error of the loss."""


def appraise(view: SeatView) -> list[Estimate]:
    """Every legal move, the expert's first and then by value. The seat must be the one to move."""
    if not view.legal:
        raise ValueError(f"seat {view.seat} is not to move")
    shape = shape_name(view.rules)
    outputs = _outputs(network_for(shape), view)
    preferences = outputs[:, PREFERENCE].tolist()
    values = (outputs[:, POINTS] * POINT_UNITS[view.rules.game]).tolist()
    ranked = sorted(
        zip(view.legal, preferences, values, strict=True),
        key=lambda rated: (underbids(view, rated[0]), -rated[1]),
    )
    (best, _, best_value), *others = ranked
    floor, slope = _errors()[shape]["play" if view.deal.phase is Phase.PLAY else "choice"]
    estimates = [Estimate(best, best_value, 0.0, 0.0)]
    for move, _, value in others:
        # The policy tells close moves apart better than the values do, and minds the match score.
        loss = max(best_value - value, 0.0)
        estimates.append(Estimate(move, best_value - loss, loss, sqrt(floor + slope * loss)))
    return sorted(estimates, key=lambda estimate: estimate.loss)


def underbids(view: SeatView, move: Move) -> bool:
    """Whether it bids fewer tricks than the top trumps must take, when enough may be bid."""
    if move.kind is not MoveKind.BID:
        return False
    missing_trumps = ~view.hand >> 8 * TRICK_CALL_TRUMP & 0xFF
    sure_tricks = 8 - missing_trumps.bit_length()
    return move.value < sure_tricks <= view.legal[-1].value


@cache
def network_for(shape: str) -> Network:
    with (WEIGHTS / f"{shape}.npz").open("rb") as file:
        return Network.load(file)


@cache
def _errors() -> dict[str, dict[str, list[float]]]:
    """By shape and phase: the squared error of a loss of nothing, and its rise a point."""
    errors: dict[str, dict[str, list[float]]] = json.loads((WEIGHTS / "errors.json").read_bytes())
    return errors


def _outputs(network: Network, view: SeatView) -> Floats:
    ledger, rows = ledger_of(view), [0] * (1 + MOST_ROWS * (1 + len(view.legal)))
    describe_position(ledger, view.hand, rows)
    starts = [0]
    for move in view.legal:
        starts.append(rows[0])
        describe_move(ledger, view.hand, move_code(move), rows)
    sums = np.add.reduceat(network.rows[rows[1 : 1 + rows[0]]], starts)
    return network.second_layer(np.maximum(sums[0] + sums[1:], 0)) @ network.heads
