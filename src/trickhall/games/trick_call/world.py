"""Trick Call for self-play."""

import random
from collections.abc import MutableSequence

from .. import slate as at
from ..kernels import count_cards, following_cards
from ..unseen import SEED_LIMIT
from ..world import CHANGE, HAND, World, close_deal, deal_hands, first_hand, odds_of
from . import kernels
from . import slate as own
from .unseen import redeal

_SCATTER = 1.9


def deal(world: World) -> None:
    size = kernels.hand_size(world[own.MOST_CARDS], world[own.ORDER], world[at.DEAL])
    deal_hands(world, size)
    own.open_deal(world, size)


def resample(world: World) -> None:
    redeal(world, world[HAND : HAND + 4], random.randrange(1, SEED_LIMIT))


def hand_as_dealt(world: World, seat: int) -> int:
    return first_hand(world, seat)


def hand_at(world: World, earlier: World, as_dealt: int) -> int:
    return as_dealt & ~int(earlier[at.PLAYED + earlier[at.TURN]])


def legal_moves(world: World, moves: MutableSequence[int]) -> int:
    count = 0
    if world[at.PHASE] == at.PLAY:
        legal = following_cards(world[HAND + world[at.TURN]], world[at.LED])
        while legal:
            moves[count], count = at.CARD | count_cards((legal & -legal) - 1), count + 1
            legal &= legal - 1
        return count
    is_hooked = world[own.HOOK] != 0 and world[at.TURN] == world[at.DEALER]
    barred = kernels.trick_call_barred_bid(world[at.HAND_SIZE], own.bid_total(world))
    for bid in range(world[at.HAND_SIZE] + 1):
        if not (is_hooked and bid == barred):
            moves[count], count = at.MAKE_BID | bid, count + 1
    return count


def play(world: World, move: int) -> None:
    if move & at.KIND == at.CARD:
        world[HAND + world[at.TURN]] ^= 1 << (move & at.VALUE)
        at.lay_card(world, move & at.VALUE)
    else:
        own.note_bid(world, move & at.VALUE)


def settle(world: World) -> bool:
    for seat in range(world[at.SEATS]):
        bid, won = world[own.BID + seat], world[at.WON + seat]
        world[CHANGE + seat] = kernels.trick_call_score(bid, won, world[own.CLASSIC] != 0)
    close_deal(world)
    return own.deals_left(world) == 0


def win_chance(world: World, side: int, ended: bool) -> float:
    scatter = _SCATTER * (kernels.CLASSIC_SCALE if world[own.CLASSIC] else 1.0)
    odds = 0.0
    for other in range(world[at.SIDES]):
        behind = world[at.TOTAL + other] - world[at.TOTAL + side]
        odds += odds_of(behind, scatter, float(own.deals_left(world)))
    return 1 / odds
