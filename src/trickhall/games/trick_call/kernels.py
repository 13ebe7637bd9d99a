"""Trick Call's deals, trick winners and scores, as functions that numba can compile."""

from ..cards import CLUBS, DIAMONDS, HEARTS, SPADES
from ..kernels import NATURAL_ORDER, SEVENS, highest_card, suit_mask

TRICK_CALL_TRUMP = HEARTS

# The choices of `deals`, in their order.
UP, DOWN, UP_DOWN, DOWN_UP = range(4)

CLASSIC_SCALE = 2.5
"""About how much further classic scoring scatters the totals."""

_ROTATION = (SPADES, DIAMONDS, CLUBS, HEARTS)


def trick_call_deck(seats: int) -> int:
    """The highest eight cards per seat."""
    return (0xFF << (8 - 2 * seats) & 0xFF) * SEVENS


def deal_count(most_cards: int, order: int) -> int:
    return most_cards if order in (UP, DOWN) else 2 * most_cards - 1


def hand_size(most_cards: int, order: int, deal: int) -> int:
    from_the_turn = abs(most_cards - 1 - deal)
    return most_cards - from_the_turn if order in (UP, UP_DOWN) else 1 + from_the_turn


def deal_trump(rotating: bool, deal: int) -> int:
    return _ROTATION[deal % 4] if rotating else TRICK_CALL_TRUMP


def trick_call_barred_bid(hand_size: int, other_bids: int) -> int:
    """The bid that the dealer may not make, given the others' sum. Negative if all are open."""
    return hand_size - other_bids


def trick_call_winning_card(trick: int, led: int, trump: int = TRICK_CALL_TRUMP) -> int:
    return highest_card(trick, trump if trick & suit_mask(trump) else led, NATURAL_ORDER)


def trick_call_score(bid: int, tricks: int, classic: bool = False) -> int:
    if classic:
        return 10 + bid if tricks == bid else 0
    return bid + 1 if tricks == bid else -2 * abs(tricks - bid)
