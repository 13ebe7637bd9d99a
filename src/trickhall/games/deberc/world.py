"""Deberc for self-play."""

import random
from collections.abc import MutableSequence

from .. import slate as at
from ..cards import SEVEN
from ..kernels import count_cards
from ..unseen import SEED_LIMIT
from ..world import (
    CHANGE,
    HAND,
    OWN,
    World,
    close_deal,
    deal_hands,
    draw_cards,
    first_hand,
    odds_of,
)
from . import kernels
from . import slate as own
from .unseen import redeal

# DRAW starts four fields by seat, and DEAL_POINTS four by side. WINNER is 1 more than the seat that
# won the match with seven trumps in a row, and 0 if none did.
DRAW, DEAL_POINTS, BOTTOM, WINNER = OWN, OWN + 4, OWN + 8, OWN + 9

_SCATTER = 62.0
_POINTS_IN_A_DEAL = 160
# What no, one, and two or more bides on the sheet are likely to cost in each deal to come.
_BIDE_COSTS = (0.0, 3.0, 11.0)


def deal(world: World) -> None:
    stock = deal_hands(world, kernels.FIRST_CARDS)
    own.open_deal(world, kernels.run_top(draw_cards(stock, 1)))
    set_draws_aside(world, stock ^ 1 << world[own.UPCARD])


def set_draws_aside(world: World, stock: int) -> None:
    for seat in range(world[at.SEATS]):
        shown = world[at.SHOWN + seat] & 1 << world[own.UPCARD]
        count = kernels.draw_size(world[at.SEATS]) - int(shown != 0)
        world[DRAW + seat] = shown | draw_cards(stock, count)
        stock &= ~world[DRAW + seat]
    world[BOTTOM] = kernels.run_top(draw_cards(stock, 1)) if stock else at.NONE


def resample(world: World) -> None:
    stock = redeal(world, world[HAND : HAND + 4], random.randrange(1, SEED_LIMIT))
    if world[at.TRUMP] == at.NONE:
        set_draws_aside(world, stock)


def hand_as_dealt(world: World, seat: int) -> int:
    """A guess, since the six cards are not told from the draw."""
    hand = first_hand(world, seat)
    if world[own.SWAPPER] != at.NONE and hand & own.seven_and_upcard(world):
        hand ^= own.seven_and_upcard(world)
    return draw_cards(hand & ~(1 << world[own.UPCARD]), kernels.FIRST_CARDS)


def hand_at(world: World, earlier: World, as_dealt: int) -> int:
    if earlier[at.TRUMP] == at.NONE:
        return as_dealt
    seat = earlier[at.TURN]
    hand = first_hand(world, seat) & ~int(earlier[at.PLAYED + seat])
    seven = own.seven_and_upcard(world) & ~(1 << world[own.UPCARD])
    was_asked = seven != 0 and hand & own.seven_and_upcard(world) == seven
    return hand if was_asked or earlier[at.PHASE] != at.SEVEN_OFFERED else 0


def legal_moves(world: World, moves: MutableSequence[int]) -> int:
    phase, count = world[at.PHASE], 0
    if phase == at.PLAY:
        return _card_moves(world, moves)
    if phase == at.FIRST_ROUND or phase == at.SEVEN_OFFERED:
        moves[0], moves[1] = (at.PASS, at.TAKE) if phase == at.FIRST_ROUND else (at.SWAP, at.KEEP)
        return 2
    is_dealer = world[at.TURN] == world[at.DEALER]
    if not (is_dealer and own.dealer_must_choose(world)):
        moves[0], count = at.PASS, 1
    for suit in range(4):
        if suit != world[own.UPCARD] >> 3:
            moves[count], count = at.NAME_TRUMP | suit, count + 1
    return count


def _card_moves(world: World, moves: MutableSequence[int]) -> int:
    hand, count = world[HAND + world[at.TURN]], 0
    may_call = world[at.TRICKS_DONE] == 0 and kernels.first_run(hand)
    bella_cards = kernels.bella_cards(hand, world[at.TRUMP])
    legal = own.legal_cards(world, hand)
    while legal:
        card = count_cards((legal & -legal) - 1)
        legal &= legal - 1
        for runs in range(2 if may_call else 1):
            for bella in range(1 + (bella_cards >> card & 1)):
                moves[count] = at.CARD | runs * at.WITH_RUNS | bella * at.WITH_BELLA | card
                count += 1
    return count


def play(world: World, move: int) -> None:
    kind, value = move & at.KIND, move & at.VALUE
    if kind == at.CARD:
        _play_card(world, move)
    elif kind == at.PASS:
        own.note_pass(world)
    elif kind == at.TAKE or kind == at.NAME_TRUMP:
        _declare(world, world[own.UPCARD] >> 3 if kind == at.TAKE else value)
    else:
        if kind == at.SWAP:
            own.note_swap(world, world[at.TURN])
            for seat in range(world[at.SEATS]):
                if world[HAND + seat] & own.seven_and_upcard(world):
                    world[HAND + seat] ^= own.seven_and_upcard(world)
        _begin_play(world)


def _declare(world: World, trump: int) -> None:
    own.note_trump(world, trump, world[BOTTOM])
    dealer, taker = world[at.DEALER], own.upcard_taker(world, world[at.TURN])
    if taker != at.NONE:
        world[DRAW + dealer], world[DRAW + taker] = world[DRAW + taker], world[DRAW + dealer]
    holder = at.NONE
    for seat in range(world[at.SEATS]):
        world[HAND + seat] |= world[DRAW + seat]
        hand = world[HAND + seat]
        if hand >> (trump * 8 + SEVEN) & 1 and not hand >> world[own.UPCARD] & 1:
            holder = seat
    if holder != at.NONE and trump == world[own.UPCARD] >> 3 and world[own.SEVEN_SWAP]:
        world[at.PHASE], world[at.TURN] = at.SEVEN_OFFERED, holder
    else:
        _begin_play(world)


def _begin_play(world: World) -> None:
    own.begin_play(world)
    for seat in range(world[at.SEATS]):
        if kernels.deberc_run(world[HAND + seat], world[at.TRUMP]):
            world[at.PHASE], world[WINNER] = at.OVER, 1 + seat


def _play_card(world: World, move: int) -> None:
    seat, card = world[at.TURN], move & at.VALUE
    if move & at.WITH_RUNS:
        world[own.CALL + seat] = own.heard_call(world[HAND + seat], world[at.TRUMP])
    if move & at.WITH_BELLA:
        own.note_bella(world, seat)
    world[HAND + seat] ^= 1 << card
    own.note_card(world, card)
    if world[at.TRICKS_DONE] == 1 and world[at.TRICK_SIZE] == 0:
        runner = best_caller(world)
        if runner != at.NONE:
            own.note_runs(world, runner, run_cards(first_hand(world, runner)))


def best_caller(world: World) -> int:
    best, strongest, trump = at.NONE, 0, world[at.TRUMP]
    for step in range(world[at.SEATS]):
        seat = (at.eldest(world) + step) % world[at.SEATS]
        if world[own.CALL + seat]:
            strength = kernels.run_strength(kernels.best_run(first_hand(world, seat), trump), trump)
            if strength > strongest:
                best, strongest = seat, strength
    return best


def run_cards(hand: int) -> int:
    cards = 0
    while kernels.first_run(hand ^ cards):
        cards |= kernels.first_run(hand ^ cards)
    return cards


def settle(world: World) -> bool:
    sides, is_void = world[at.SIDES], world[at.TRUMP] == at.NONE
    for side in range(sides):
        world[CHANGE + side] = 0
    if not is_void and not world[WINNER]:
        _score(world)
    world[own.VOID_DEALS] = world[own.VOID_DEALS] + 1 if is_void else 0
    close_deal(world)
    totals = world[at.TOTAL : at.TOTAL + sides]
    return world[WINNER] != 0 or (not is_void and kernels.deberc_is_over(totals, world[own.TARGET]))


def _score(world: World) -> None:
    sides, pot = world[at.SIDES], world[own.POT]
    declarer, eldest = world[own.DECLARER] % sides, at.eldest(world) % sides
    for side in range(sides):
        world[DEAL_POINTS + side] = own.side_points(world, side)
    points = world[DEAL_POINTS : DEAL_POINTS + sides]
    takes_all = world[own.WINNER_TAKES_ALL] != 0
    ski_penalty, bide_penalty = world[own.SKI_PENALTY], world[own.BIDE_PENALTY]
    for side in range(sides):
        bides, ski = world[own.BIDES + side], own.side_cards(world, side) == 0
        world[CHANGE + side] = kernels.deberc_score(
            points, side, declarer, eldest, pot, bides, ski, takes_all, ski_penalty, bide_penalty
        )
    world[own.BIDES + declarer] += int(kernels.deal_outcome(points, declarer) == kernels.BIDE)
    world[own.POT] = kernels.next_pot(points, declarer, pot)


def win_chance(world: World, side: int, ended: bool) -> float:
    sides = world[at.SIDES]
    if ended and world[WINNER]:
        return 1.0 if (world[WINNER] - 1) % sides == side else 0.0
    to_go = max(world[own.TARGET] - max(world[at.TOTAL : at.TOTAL + sides]), 0)
    deals = 0.0 if ended else 0.5 + to_go * sides / _POINTS_IN_A_DEAL
    scatter = _SCATTER * (kernels.TAKING_ALL_SCALE if world[own.WINNER_TAKES_ALL] else 1.0)
    odds = 0.0
    for other in range(sides):
        behind = _standing(world, other, deals) - _standing(world, side, deals)
        odds += odds_of(behind, scatter, deals)
    return 1 / odds


def _standing(world: World, side: int, deals: float) -> float:
    return float(world[at.TOTAL + side] - deals * _BIDE_COSTS[own.strikes(world, side)])
