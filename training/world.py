"""A match for self-play: a ledger, followed in the same array by the hidden cards.

The rules' kernels decide what is legal, who wins and what it scores. This module only calls them
in order, and a test holds it to the engine move by move.
"""

from collections.abc import MutableSequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from trickhall.bots import ledger as at
from trickhall.bots.features.deberc import heard_call
from trickhall.bots.features.trick_call import bid_total
from trickhall.bots.unseen import SEED_LIMIT, deal_unseen, nth_card
from trickhall.rules import kernels
from trickhall.rules.cards import SEVEN
from trickhall.rules.deberc import FIRST_CARDS
from trickhall.rules.trick_call import DEALS

World: TypeAlias = NDArray[np.int64]

# Four fields each, by seat. The last two are by side, and stand once the deal is settled.
HAND, DRAW, DEAL_POINTS, CHANGE = range(at.SIZE, at.SIZE + 16, 4)
# DEBERC is the seat that won the match with seven trumps in a row.
BOTTOM, DEBERC = at.SIZE + 16, at.SIZE + 17
SIZE = at.SIZE + 18

MOST_MOVES = 22
"""Nine cards, each with and without runs, and two of them with and without bella as well."""


def draw_cards(stock: int, count: int) -> int:
    drawn = 0
    for _ in range(count):
        left = stock & ~drawn
        drawn |= nth_card(left, np.random.randint(0, kernels.count_cards(left)))
    return drawn


def draw_size(world: World) -> int:
    return 2 if world[at.SEATS] == 4 else 3


def deal(world: World) -> None:
    seats, is_deberc = world[at.SEATS], world[at.IS_DEBERC]
    stock = kernels.trick_call_deck(4 if is_deberc else seats)
    size = FIRST_CARDS if is_deberc else world[at.DEAL] + 1
    for seat in range(seats):
        world[HAND + seat] = draw_cards(stock, size)
        stock ^= world[HAND + seat]
    at.open_deal(world, size, kernels.run_top(draw_cards(stock, 1)) if is_deberc else at.NONE)
    world[DEBERC] = at.NONE
    if is_deberc:
        set_draws_aside(world, stock ^ 1 << world[at.UPCARD])


def set_draws_aside(world: World, stock: int) -> None:
    for seat in range(world[at.SEATS]):
        shown = world[at.SHOWN + seat]
        world[DRAW + seat] = shown | draw_cards(stock, draw_size(world) - int(shown != 0))
        stock &= ~world[DRAW + seat]
    world[BOTTOM] = kernels.run_top(draw_cards(stock, 1)) if stock else at.NONE


def resample(world: World) -> None:
    """Deals all that the seat to move cannot see afresh."""
    stock = deal_unseen(world, world[HAND : HAND + 4], np.random.randint(1, SEED_LIMIT))
    if world[at.TRUMP] == at.NONE:
        set_draws_aside(world, stock)


def legal_moves(world: World, moves: MutableSequence[int]) -> int:
    """Writes the legal moves in the engine's order, and returns their count."""
    phase, count = world[at.PHASE], 0
    if phase == at.PLAY:
        return _card_moves(world, moves)
    if phase == at.FIRST_ROUND or phase == at.SEVEN_OFFERED:
        moves[0], moves[1] = (at.PASS, at.TAKE) if phase == at.FIRST_ROUND else (at.SWAP, at.KEEP)
        return 2
    is_dealer = world[at.TURN] == world[at.DEALER]
    if phase == at.BIDDING:
        barred = kernels.trick_call_barred_bid(world[at.HAND_SIZE], bid_total(world))
        for bid in range(world[at.HAND_SIZE] + 1):
            if not (is_dealer and bid == barred):
                moves[count], count = at.MAKE_BID | bid, count + 1
        return count
    if not (is_dealer and at.dealer_must_choose(world)):
        moves[0], count = at.PASS, 1
    for suit in range(4):
        if suit != world[at.UPCARD] >> 3:
            moves[count], count = at.NAME_TRUMP | suit, count + 1
    return count


def _card_moves(world: World, moves: MutableSequence[int]) -> int:
    hand, count = world[HAND + world[at.TURN]], 0
    may_call = world[at.IS_DEBERC] and world[at.TRICKS_DONE] == 0 and kernels.first_run(hand)
    bella_cards = kernels.bella_cards(hand, world[at.TRUMP]) if world[at.IS_DEBERC] else 0
    legal = at.legal_cards(world, hand)
    while legal:
        card = kernels.count_cards((legal & -legal) - 1)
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
    elif kind == at.MAKE_BID:
        at.note_bid(world, value)
    elif kind == at.PASS:
        at.note_pass(world)
    elif kind == at.TAKE or kind == at.NAME_TRUMP:
        _declare(world, world[at.UPCARD] >> 3 if kind == at.TAKE else value)
    else:
        if kind == at.SWAP:
            at.note_swap(world, world[at.TURN])
            for seat in range(world[at.SEATS]):
                if world[HAND + seat] & at.seven_and_upcard(world):
                    world[HAND + seat] ^= at.seven_and_upcard(world)
        _begin_play(world)


def _declare(world: World, trump: int) -> None:
    at.note_trump(world, trump, FIRST_CARDS + draw_size(world), world[BOTTOM])
    holder = at.NONE
    for seat in range(world[at.SEATS]):
        world[HAND + seat] |= world[DRAW + seat]
        hand = world[HAND + seat]
        if hand >> (trump * 8 + SEVEN) & 1 and not hand >> world[at.UPCARD] & 1:
            holder = seat
    if holder != at.NONE and trump == world[at.UPCARD] >> 3:
        world[at.PHASE], world[at.TURN] = at.SEVEN_OFFERED, holder
    else:
        _begin_play(world)


def _begin_play(world: World) -> None:
    at.begin_play(world)
    for seat in range(world[at.SEATS]):
        if kernels.deberc_run(world[HAND + seat], world[at.TRUMP]):
            world[at.PHASE], world[DEBERC] = at.OVER, seat


def _play_card(world: World, move: int) -> None:
    seat, card = world[at.TURN], move & at.VALUE
    if move & at.WITH_RUNS:
        world[at.CALL + seat] = heard_call(world[HAND + seat], world[at.TRUMP])
    if move & at.WITH_BELLA:
        at.note_bella(world, seat)
    world[HAND + seat] ^= 1 << card
    at.note_card(world, card)
    if world[at.TRICKS_DONE] == 1 and world[at.TRICK_SIZE] == 0:
        runner = best_caller(world)
        if runner != at.NONE:
            at.note_runs(world, runner, run_cards(first_hand(world, runner)))


def first_hand(world: World, seat: int) -> int:
    return world[HAND + seat] | world[at.PLAYED + seat]


def best_caller(world: World) -> int:
    best, strongest, trump = at.NONE, 0, world[at.TRUMP]
    for step in range(world[at.SEATS]):
        seat = (at.eldest(world) + step) % world[at.SEATS]
        if world[at.CALL + seat]:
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
    """Scores a deal that is over and moves on to the next. Returns whether the match has ended."""
    sides = world[at.SIDES]
    for side in range(sides):
        world[CHANGE + side] = 0
    is_void = world[at.TRUMP] == at.NONE
    if not world[at.IS_DEBERC]:
        for seat in range(sides):
            bid, won = world[at.BID + seat], world[at.WON + seat]
            world[CHANGE + seat] = kernels.trick_call_score(bid, won)
    elif not is_void and world[DEBERC] == at.NONE:
        _score_deberc(world)
    for side in range(sides):
        world[at.TOTAL + side] += world[CHANGE + side]
    world[at.VOID_DEALS] = world[at.VOID_DEALS] + 1 if is_void else 0
    world[at.DEALER] = at.eldest(world)
    world[at.DEAL] += 1
    if not world[at.IS_DEBERC]:
        return world[at.DEAL] == DEALS
    totals = world[at.TOTAL : at.TOTAL + sides]
    reached = not is_void and kernels.deberc_is_over(totals, world[at.TARGET])
    return reached or world[DEBERC] != at.NONE


def _score_deberc(world: World) -> None:
    sides, pot = world[at.SIDES], world[at.POT]
    declarer, eldest = world[at.DECLARER] % sides, at.eldest(world) % sides
    for side in range(sides):
        world[DEAL_POINTS + side] = at.side_points(world, side)
    points = world[DEAL_POINTS : DEAL_POINTS + sides]
    for side in range(sides):
        bides, ski = world[at.BIDES + side], at.side_cards(world, side) == 0
        world[CHANGE + side] = kernels.deberc_score(points, side, declarer, eldest, pot, bides, ski)
    world[at.BIDES + declarer] += int(kernels.deal_outcome(points, declarer) == kernels.BIDE)
    world[at.POT] = kernels.next_pot(points, declarer, pot)


def points_lead(world: World, side: int) -> float:
    """What a side gained in the settled deal, less the mean gain of the other sides."""
    others = 0
    for other in range(world[at.SIDES]):
        others += world[CHANGE + other] if other != side else 0
    return world[CHANGE + side] - others / (world[at.SIDES] - 1)
