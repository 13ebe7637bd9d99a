"""The features of the cards, which every game's networks begin with.

A position, and each move in it, is described as rows of a network's first layer. No feature names
a suit or a seat: suits are trump or plain, and seats count from the mover. So what is learnt of one
holds for all. Play runs these functions as they are, and training compiles them. Any change to them
needs new weights.
"""

from . import slate as at
from .kernels import count_cards, highest_card, suit_mask
from .rows import Numbering, Rows, pick
from .slate import Slate, rank_order

feature = Numbering()

_PATTERN = feature(2, 512)
_PATTERN_LEFT = feature(2, 512)
_UNSEEN_AROUND = feature(6, 6, 6)
_OWN_AROUND = feature(6, 4, 4)
_LED_UNSEEN = feature(2, 7, 3)
_LAST_SEEN = feature(6, 9, 2)
ROW_COUNT = feature.count


def unseen_cards(slate: Slate, hand: int) -> int:
    return slate[at.DECK] & ~hand & ~slate[at.GONE]


def seat_after(slate: Slate, step: int) -> int:
    return (slate[at.TURN] + step) % slate[at.SEATS]


def yet_to_play(slate: Slate) -> int:
    """How many seats play to this trick after the mover."""
    return slate[at.SEATS] - 1 - slate[at.TRICK_SIZE]


def may_hold(slate: Slate, unseen: int, seat: int) -> int:
    elsewhere = slate[at.DENIED + seat]
    for other in range(slate[at.SEATS]):
        if other != seat:
            elsewhere |= slate[at.SHOWN + other]
    return unseen & ~elsewhere


def is_void(slate: Slate, unseen: int, seat: int, suit: int) -> int:
    return 0 if may_hold(slate, unseen, seat) & suit_mask(suit) else 1


def cards_above(slate: Slate, card: int) -> int:
    """The higher cards of the same suit."""
    above = 0
    for rank in rank_order(slate, card >> 3):
        if rank == card & 7:
            break
        above |= 1 << rank
    return above << (card & ~7)


def beaters_of(slate: Slate, card: int) -> int:
    """The cards that would take the trick from one that is winning it."""
    trumps = 0 if card >> 3 == slate[at.TRUMP] else suit_mask(slate[at.TRUMP])
    return cards_above(slate, card) | trumps


def pattern(slate: Slate, hand: int, unseen: int, suit: int) -> int:
    """A suit's live cards from the top, one bit each for whether it is ours, after a leading 1."""
    code = 1
    for rank in rank_order(slate, suit):
        card = suit * 8 + rank
        code = code << ((hand | unseen) >> card & 1) | hand >> card & 1
    return code


def chance_of_none(slate: Slate, pool: int, seat: int, cards: int) -> float:
    """That a seat yet to play holds none of the cards, if any hand from its pool is as likely."""
    shown = pool & slate[at.SHOWN + seat]
    if shown & cards:
        return 0.0
    size = count_cards(pool & ~shown)
    elsewhere = size - (slate[at.HAND_SIZE] - slate[at.TRICKS_DONE] - count_cards(shown))
    chance = 1.0
    for placed in range(count_cards(pool & cards)):
        chance *= max(elsewhere - placed, 0) / (size - placed)
    return chance


def chance_to_beat(slate: Slate, unseen: int, seat: int, led: int, beaters: int) -> float:
    """That a seat yet to play holds one of the beaters and is free to play it."""
    pool, following = may_hold(slate, unseen, seat), suit_mask(led)
    in_suit = 1 - chance_of_none(slate, pool, seat, beaters & following)
    void = chance_of_none(slate, pool, seat, following)
    return in_suit + void - chance_of_none(slate, pool, seat, following | beaters)


def tenths(chance: float) -> int:
    """From 0, for impossible, to 9, for certain."""
    return 0 if chance < 1e-6 else 9 if chance > 1 - 1e-6 else 1 + int(chance * 8 + 1e-9)


def led_with(slate: Slate, card: int) -> int:
    return card >> 3 if slate[at.LED] == at.NONE else slate[at.LED]


def card_role(slate: Slate, card: int) -> int:
    """0 to lead, 1 to follow and 2 to leave the suit led; 3 more for a trump."""
    role = 0 if slate[at.LED] == at.NONE else 1 if card >> 3 == slate[at.LED] else 2
    return role + (3 if card >> 3 == slate[at.TRUMP] else 0)


def describe_suits(slate: Slate, hand: int, rows: Rows) -> None:
    unseen, trump, led = unseen_cards(slate, hand), slate[at.TRUMP], slate[at.LED]
    for suit in range(4):
        pick(rows, _PATTERN, int(suit == trump), pattern(slate, hand, unseen, suit), 0)
    if led != at.NONE:
        out, trumps = count_cards(unseen & suit_mask(led)), slate[at.TRICK] & suit_mask(trump)
        pick(rows, _LED_UNSEEN, int(led == trump), out, count_cards(trumps))


def describe_card(slate: Slate, hand: int, card: int, rows: Rows) -> None:
    unseen, suit, role = unseen_cards(slate, hand), card >> 3, card_role(slate, card)
    is_trump, left = int(suit == slate[at.TRUMP]), hand ^ 1 << card
    above = cards_above(slate, card)
    below = suit_mask(suit) & ~above
    pick(rows, _PATTERN_LEFT, is_trump, pattern(slate, left, unseen, suit), 0)
    pick(rows, _UNSEEN_AROUND, role, count_cards(unseen & above), count_cards(unseen & below))
    pick(rows, _OWN_AROUND, role, count_cards(left & above), count_cards(left & below))
    # The highest card that a seat has parted with in a suit says much of what it has left.
    for step in range(1, slate[at.SEATS]):
        seat = seat_after(slate, step)
        top = highest_card(slate[at.PLAYED + seat], suit, rank_order(slate, suit))
        rank = 8 if top == at.NONE else top & 7
        pick(rows, _LAST_SEEN, 2 * (step - 1) + is_trump, rank, is_void(slate, unseen, seat, suit))
