"""A rough chance of winning the match from the score, which makes the bots mind it."""

import math

from trickhall.bots import ledger as at
from trickhall.rules.trick_call import DEALS

from .world import DEBERC, World

# How far one deal scatters the totals, as the temperature of a softmax over them.
_TRICK_CALL_SCATTER = 1.9
_DEBERC_SCATTER = 62.0
_DEBERC_DEAL_POINTS = 160
# What no, one, and two or more bides on the sheet are likely to cost in each deal to come.
_BIDE_COSTS = (0.0, 3.0, 11.0)


def win_chance(world: World, side: int, ended: bool) -> float:
    sides = world[at.SIDES]
    if ended and world[DEBERC] != at.NONE:
        return 1.0 if world[DEBERC] % sides == side else 0.0
    if world[at.IS_DEBERC]:
        to_go = max(world[at.TARGET] - max(world[at.TOTAL : at.TOTAL + sides]), 0)
        deals, scatter = 0.5 + to_go * sides / _DEBERC_DEAL_POINTS, _DEBERC_SCATTER
    else:
        deals, scatter = float(DEALS - world[at.DEAL]), _TRICK_CALL_SCATTER
    # At the end the softmax turns hard: the highest totals share the win.
    deals, temperature = (0.0, 0.01) if ended else (deals, scatter * math.sqrt(deals))
    odds = 0.0
    for other in range(sides):
        behind = _standing(world, other, deals) - _standing(world, side, deals)
        odds += math.exp(min(behind / temperature, 50.0))
    return 1 / odds


def _standing(world: World, side: int, deals: float) -> float:
    return world[at.TOTAL + side] - deals * _BIDE_COSTS[min(world[at.BIDES + side], 2)]
