"""The features of the cards that both games share."""

from trickhall.rules import kernels
from trickhall.rules.kernels import count_cards, suit_mask

from .. import ledger as at
from ..ledger import Ledger
from .rows import Rows, feature, pick

_PATTERN = feature(2, 512)
_PATTERN_LEFT = feature(2, 512)
_UNSEEN_AROUND = feature(6, 6, 6)
_OWN_AROUND = feature(6, 4, 4)
_LED_UNSEEN = feature(2, 7, 3)
_LAST_SEEN = feature(6, 9, 2)


def unseen_cards(ledger: Ledger, hand: int) -> int:
    deck = kernels.trick_call_deck(4 if ledger[at.IS_DEBERC] else ledger[at.SEATS])
    return deck & ~hand & ~ledger[at.GONE]


def seat_after(ledger: Ledger, step: int) -> int:
    return (ledger[at.TURN] + step) % ledger[at.SEATS]


def yet_to_play(ledger: Ledger) -> int:
    """How many seats play to this trick after the mover."""
    return ledger[at.SEATS] - 1 - ledger[at.TRICK_SIZE]


def may_hold(ledger: Ledger, unseen: int, seat: int) -> int:
    elsewhere = ledger[at.DENIED + seat]
    for other in range(ledger[at.SEATS]):
        if other != seat:
            elsewhere |= ledger[at.SHOWN + other]
    return unseen & ~elsewhere


def is_void(ledger: Ledger, unseen: int, seat: int, suit: int) -> int:
    return 0 if may_hold(ledger, unseen, seat) & suit_mask(suit) else 1


def rank_order(ledger: Ledger, suit: int) -> tuple[int, ...]:
    if not ledger[at.IS_DEBERC]:
        return kernels.NATURAL_ORDER
    return kernels.DEBERC_TRUMP_ORDER if suit == ledger[at.TRUMP] else kernels.DEBERC_PLAIN_ORDER


def cards_above(ledger: Ledger, card: int) -> int:
    """The higher cards of the same suit."""
    above = 0
    for rank in rank_order(ledger, card >> 3):
        if rank == card & 7:
            break
        above |= 1 << rank
    return above << (card & ~7)


def beaters_of(ledger: Ledger, card: int) -> int:
    """The cards that would take the trick from one that is winning it."""
    trumps = 0 if card >> 3 == ledger[at.TRUMP] else suit_mask(ledger[at.TRUMP])
    return cards_above(ledger, card) | trumps


def pattern(ledger: Ledger, hand: int, unseen: int, suit: int) -> int:
    """A suit's live cards from the top, one bit each for whether it is ours, after a leading 1."""
    code = 1
    for rank in rank_order(ledger, suit):
        card = suit * 8 + rank
        code = code << ((hand | unseen) >> card & 1) | hand >> card & 1
    return code


def chance_of_none(ledger: Ledger, pool: int, seat: int, cards: int) -> float:
    """That a seat yet to play holds none of the cards, if any hand from its pool is as likely."""
    shown = pool & ledger[at.SHOWN + seat]
    if shown & cards:
        return 0.0
    size = count_cards(pool & ~shown)
    elsewhere = size - (ledger[at.HAND_SIZE] - ledger[at.TRICKS_DONE] - count_cards(shown))
    chance = 1.0
    for placed in range(count_cards(pool & cards)):
        chance *= max(elsewhere - placed, 0) / (size - placed)
    return chance


def chance_to_beat(ledger: Ledger, unseen: int, seat: int, led: int, beaters: int) -> float:
    """That a seat yet to play holds one of the beaters and is free to play it."""
    pool, following = may_hold(ledger, unseen, seat), suit_mask(led)
    in_suit = 1 - chance_of_none(ledger, pool, seat, beaters & following)
    void = chance_of_none(ledger, pool, seat, following)
    return in_suit + void - chance_of_none(ledger, pool, seat, following | beaters)


def tenths(chance: float) -> int:
    """From 0, for impossible, to 9, for certain."""
    return 0 if chance < 1e-6 else 9 if chance > 1 - 1e-6 else 1 + int(chance * 8 + 1e-9)


def led_with(ledger: Ledger, card: int) -> int:
    return card >> 3 if ledger[at.LED] == at.NONE else ledger[at.LED]


def card_role(ledger: Ledger, card: int) -> int:
    """0 to lead, 1 to follow and 2 to leave the suit led; 3 more for a trump."""
    role = 0 if ledger[at.LED] == at.NONE else 1 if card >> 3 == ledger[at.LED] else 2
    return role + (3 if card >> 3 == ledger[at.TRUMP] else 0)


def describe_suits(ledger: Ledger, hand: int, rows: Rows) -> None:
    unseen, trump, led = unseen_cards(ledger, hand), ledger[at.TRUMP], ledger[at.LED]
    for suit in range(4):
        pick(rows, _PATTERN, int(suit == trump), pattern(ledger, hand, unseen, suit), 0)
    if led != at.NONE:
        out, trumps = count_cards(unseen & suit_mask(led)), ledger[at.TRICK] & suit_mask(trump)
        pick(rows, _LED_UNSEEN, int(led == trump), out, count_cards(trumps))


def describe_card(ledger: Ledger, hand: int, card: int, rows: Rows) -> None:
    unseen, suit, role = unseen_cards(ledger, hand), card >> 3, card_role(ledger, card)
    is_trump, left = int(suit == ledger[at.TRUMP]), hand ^ 1 << card
    above = cards_above(ledger, card)
    below = suit_mask(suit) & ~above
    pick(rows, _PATTERN_LEFT, is_trump, pattern(ledger, left, unseen, suit), 0)
    pick(rows, _UNSEEN_AROUND, role, count_cards(unseen & above), count_cards(unseen & below))
    pick(rows, _OWN_AROUND, role, count_cards(left & above), count_cards(left & below))
    # The highest card that a seat has parted with in a suit says much of what it has left.
    for step in range(1, ledger[at.SEATS]):
        seat = seat_after(ledger, step)
        top = kernels.highest_card(ledger[at.PLAYED + seat], suit, rank_order(ledger, suit))
        rank = 8 if top == at.NONE else top & 7
        pick(rows, _LAST_SEEN, 2 * (step - 1) + is_trump, rank, is_void(ledger, unseen, seat, suit))
