"""Plays moves out as a seat could that had seen another's hand."""

from collections.abc import Mapping, Sequence
from random import Random

from trickhall.games.slate import move_code
from trickhall.games.world import MOST_MOVES
from trickhall.rules import Cards, Move, SeatView

from ..appraisal import network_for
from ..shapes import network_name
from .batch import BATCH, Decisions
from .layouts import Inference
from .playouts import outcomes

LAYOUTS = 40


def values_knowing(
    view: SeatView, moves: Sequence[Move], known: Mapping[int, Cards], count: int, chance: Random
) -> list[float]:
    """The side's lead after each move, with the other unseen cards dealt at random."""
    network = network_for(network_name(view.rules))
    made = Decisions.with_room(BATCH, BATCH * MOST_MOVES, network)
    worlds = Inference(view, network, made, None).around(known, count, chance)
    side = view.seat % view.rules.sides
    leads = outcomes(worlds, list(map(move_code, moves)), side, network, made)[..., 0]
    return [float(lead) for lead in leads.mean(axis=1)]


def gains_from_knowing(
    view: SeatView, move: Move, other: Move, hands: Mapping[int, Cards], chance: Random
) -> dict[int, float]:
    """For each hand, what knowing it adds to the move's lead over the other. Luck makes it 0."""

    def gap(known: Mapping[int, Cards]) -> float:
        ours, theirs = values_knowing(view, (move, other), known, LAYOUTS, chance)
        return ours - theirs

    blind = gap({})
    return {seat: gap({seat: hand}) - blind for seat, hand in hands.items()}
