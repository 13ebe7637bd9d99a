"""What the network makes of each legal move."""

import json
from functools import cache
from importlib.resources import files
from math import sqrt
from operator import indexOf

import numpy as np

from trickhall.games.interface import Features, Mistakes, Slates, modules_named
from trickhall.games.rows import MOST_ROWS
from trickhall.games.slate import IN_VARIANT, move_code
from trickhall.rules import Game, Phase, SeatView

from .estimate import Estimate
from .network import POINTS, PREFERENCE, Floats, Network
from .shapes import network_name, point_unit

WEIGHTS = files(__package__) / "weights"
SLATES: dict[Game, Slates] = modules_named("slate")
FEATURES: dict[Game, Features] = modules_named("features")
MISTAKES: dict[Game, Mistakes] = modules_named("mistakes")


def appraise(view: SeatView) -> list[Estimate]:
    """Every legal move, the expert's first and then by value. The seat must be the one to move."""
    if not view.legal:
        raise ValueError(f"seat {view.seat} is not to move")
    name, slate = network_name(view.rules), SLATES[view.rules.game].slate_of(view)
    outputs = _outputs(network_for(name), view, slate)
    preferences = outputs[:, PREFERENCE].tolist()
    values = (outputs[:, POINTS] * point_unit(view.rules)).tolist()
    others = sorted(zip(view.legal, preferences, values, strict=True), key=lambda rated: -rated[1])
    is_blunder = MISTAKES[view.rules.game].is_blunder
    blunders = (is_blunder(slate, view.hand, move, view.legal) for move, _, _ in others)
    best, _, best_value = others.pop(indexOf(blunders, False))
    floor, slope = _errors()[name]["play" if view.deal.phase is Phase.PLAY else "choice"]
    estimates = [Estimate(best, best_value, 0.0, 0.0)]
    for move, _, value in others:
        # The policy tells close moves apart better than the values do, and minds the match score.
        loss = max(best_value - value, 0.0)
        estimates.append(Estimate(move, best_value - loss, loss, sqrt(floor + slope * loss)))
    return sorted(estimates, key=lambda estimate: estimate.loss)


@cache
def network_for(name: str) -> Network:
    with (WEIGHTS / f"{name}.npz").open("rb") as file:
        network = Network.load(file)
    shape, _, variant = name.partition("-")
    return network.on_top_of(network_for(shape)) if variant else network


@cache
def _errors() -> dict[str, dict[str, list[float]]]:
    """By network and phase: the squared error of a loss of nothing, and its rise a point."""
    errors: dict[str, dict[str, list[float]]] = json.loads((WEIGHTS / "errors.json").read_bytes())
    return errors


def _outputs(network: Network, view: SeatView, slate: list[int]) -> Floats:
    features = FEATURES[view.rules.game]
    slate[IN_VARIANT] = len(network.rows) > features.USUAL_ROW_COUNT
    rows = [0] * (1 + MOST_ROWS * (1 + len(view.legal)))
    features.describe_position(slate, view.hand, rows)
    starts = [0]
    for move in view.legal:
        starts.append(rows[0])
        features.describe_move(slate, view.hand, move_code(move), rows)
    sums = np.add.reduceat(network.rows[rows[1 : 1 + rows[0]]], starts)
    return network.second_layer(np.maximum(sums[0] + sums[1:], 0)) @ network.heads
