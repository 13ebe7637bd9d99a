"""Deals the cards that a seat cannot see afresh, in keeping with all that it has seen and heard.

Like the slate, it keeps to what numba can compile.
"""

from collections.abc import Callable, MutableSequence
from typing import TypeAlias

from . import slate as at
from .features import may_hold
from .kernels import count_cards
from .slate import Slate

Fit: TypeAlias = Callable[[Slate, int, int], bool]
"""Whether a seat could have begun the play with a hand, given what it has said."""

SEED_LIMIT = 2**31 - 1
_TRIES_AT_A_CALL = 500


def deal_unseen(
    slate: Slate, unseen: int, hands: MutableSequence[int], fits: Fit, seed: int
) -> int:
    """Replaces every hand but the mover's, and reads none. Returns the cards left.

    The seed is from 1 to `SEED_LIMIT`, which is excluded.
    """
    while True:
        left = unseen
        waiting = (1 << slate[at.SEATS]) - 1 ^ 1 << slate[at.TURN]
        while waiting:
            seat = _most_constrained(slate, left, waiting, fits)
            hand, seed = _draw_hand(slate, left, seat, fits, seed)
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


def _held(slate: Slate, seat: int) -> int:
    return slate[at.HAND_SIZE] - count_cards(slate[at.PLAYED + seat])


def _most_constrained(slate: Slate, left: int, waiting: int, fits: Fit) -> int:
    """Serving it first keeps all the deals that fit about equally likely."""
    chosen, least = at.NONE, 99
    for seat in range(slate[at.SEATS]):
        if waiting >> seat & 1:
            spare = count_cards(may_hold(slate, left, seat)) - _held(slate, seat)
            # A call that its known cards do not bear out is harder to meet than any void.
            if not fits(slate, seat, slate[at.SHOWN + seat] | slate[at.PLAYED + seat]):
                spare -= 32
            if spare < least:
                chosen, least = seat, spare
    return chosen


def _draw_hand(slate: Slate, left: int, seat: int, fits: Fit, seed: int) -> tuple[int, int]:
    """A hand that fits the seat, or NONE; and the next seed."""
    shown = slate[at.SHOWN + seat] & left
    pool = may_hold(slate, left, seat) | shown
    spare = count_cards(pool) - _held(slate, seat)
    for _ in range(_TRIES_AT_A_CALL if spare > 0 else spare + 1):
        hand = shown
        for _ in range(_held(slate, seat) - count_cards(shown)):
            seed = seed * 48271 % SEED_LIMIT
            hand |= nth_card(pool ^ hand, seed * count_cards(pool ^ hand) // SEED_LIMIT)
        if fits(slate, seat, hand | slate[at.PLAYED + seat]):
            return hand, seed
    return at.NONE, seed
