"""Deals the cards that a seat cannot see afresh, in keeping with all that it has seen and heard.

Like the ledger, it keeps to what numba can compile.
"""

from collections.abc import MutableSequence

from trickhall.rules import kernels
from trickhall.rules.kernels import count_cards

from . import ledger as at
from .features.cards import may_hold, unseen_cards
from .features.deberc import heard_call
from .ledger import Ledger

SEED_LIMIT = 2**31 - 1
_TRIES_AT_A_CALL = 500


def deal_unseen(ledger: Ledger, hands: MutableSequence[int], seed: int) -> int:
    """Replaces every hand but the mover's, which is the only one read. Returns the cards left.

    The seed is from 1 to `SEED_LIMIT`, which is excluded.
    """
    while True:
        left = unseen_cards(ledger, hands[ledger[at.TURN]])
        if ledger[at.TRUMP] == at.NONE:
            left &= ~(1 << ledger[at.UPCARD])
        waiting = (1 << ledger[at.SEATS]) - 1 ^ 1 << ledger[at.TURN]
        while waiting:
            seat = _most_constrained(ledger, left, waiting)
            hand, seed = _draw_hand(ledger, left, seat, seed)
            if hand == at.NONE:
                break
            hands[seat], left, waiting = hand, left ^ hand, waiting ^ 1 << seat
        if not waiting:
            return left


def nth_card(cards: int, index: int) -> int:
    """The set that holds only that card of a set, counting from the lowest."""
    for _ in range(index):
        cards &= cards - 1
    return cards & -cards


def _held(ledger: Ledger, seat: int) -> int:
    return ledger[at.HAND_SIZE] - count_cards(ledger[at.PLAYED + seat])


def _most_constrained(ledger: Ledger, left: int, waiting: int) -> int:
    """Serving it first keeps all the deals that fit about equally likely."""
    chosen, least = at.NONE, 99
    for seat in range(ledger[at.SEATS]):
        if waiting >> seat & 1:
            spare = count_cards(may_hold(ledger, left, seat)) - _held(ledger, seat)
            if spare < least:
                chosen, least = seat, spare
    return chosen


def _draw_hand(ledger: Ledger, left: int, seat: int, seed: int) -> tuple[int, int]:
    """A hand that fits the seat, or NONE; and the next seed."""
    shown = ledger[at.SHOWN + seat] & left
    pool = may_hold(ledger, left, seat) | shown
    for _ in range(_TRIES_AT_A_CALL if count_cards(pool) >= _held(ledger, seat) else 0):
        hand = shown
        for _ in range(_held(ledger, seat) - count_cards(shown)):
            seed = seed * 48271 % SEED_LIMIT
            hand |= nth_card(pool ^ hand, seed * count_cards(pool ^ hand) // SEED_LIMIT)
        if _fits_call(ledger, seat, hand | ledger[at.PLAYED + seat]):
            return hand, seed
    return at.NONE, seed


def _fits_call(ledger: Ledger, seat: int, first_hand: int) -> bool:
    if not ledger[at.CALL + seat]:
        return True
    if seat == ledger[at.RUNNER] and kernels.run_points(first_hand) != ledger[at.RUN_POINTS]:
        return False
    has_run = kernels.first_run(first_hand) != 0
    return has_run and heard_call(first_hand, ledger[at.TRUMP]) == ledger[at.CALL + seat]
