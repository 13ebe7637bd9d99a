"""A match for self-play: a slate, followed in the same row by the hidden cards.

Each game's own `world` calls its kernels in order, and a test holds it to the engine move by move.
Chance comes from the `random` module, or from numba's stand-in for it.
"""

import math
import random
from typing import Any, TypeAlias

from . import slate as at
from .kernels import count_cards
from .unseen import nth_card

World: TypeAlias = Any
"""An array of `SIZE` integers, whose slices are views of it."""

# Four fields each: by seat, and then by side once the deal is settled. The game's own follow.
HAND, CHANGE, OWN = range(at.SIZE, at.SIZE + 12, 4)
SIZE = OWN + 12

MOST_MOVES = 22
"""Nine cards, each with and without runs, and two of them with and without bella as well."""


def draw_cards(stock: int, count: int) -> int:
    drawn = 0
    for _ in range(count):
        left = stock & ~drawn
        drawn |= nth_card(left, random.randrange(0, count_cards(left)))
    return drawn


def deal_hands(world: World, size: int) -> int:
    """Returns the cards left."""
    stock: int = world[at.DECK]
    for seat in range(world[at.SEATS]):
        world[HAND + seat] = draw_cards(stock, size)
        stock ^= world[HAND + seat]
    return stock


def first_hand(world: World, seat: int) -> int:
    return int(world[HAND + seat] | world[at.PLAYED + seat])


def close_deal(world: World) -> None:
    for side in range(world[at.SIDES]):
        world[at.TOTAL + side] += world[CHANGE + side]
    world[at.DEALER] = at.eldest(world)
    world[at.DEAL] += 1


def points_lead(world: World, side: int) -> float:
    """What a side gained in the settled deal, less the mean gain of the other sides."""
    others = 0
    for other in range(world[at.SIDES]):
        others += world[CHANGE + other] if other != side else 0
    return float(world[CHANGE + side] - others / (world[at.SIDES] - 1))


def odds_of(behind: float, scatter: float, deals: float) -> float:
    """How much likelier a rival is to win than a side so far behind it, with so many deals to go.

    `scatter` is how far one deal moves the totals. With none to go, the highest share the win.
    """
    temperature = scatter * math.sqrt(deals) if deals else 0.01
    return math.exp(min(behind / temperature, 50.0))
