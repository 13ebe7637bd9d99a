"""The features of Trick Call: bids, tricks still needed, and the standings."""

from .. import features as cards
from .. import slate as at
from ..kernels import count_cards, suit_mask
from ..rows import Numbering, Rows, pick
from ..slate import Slate
from . import slate as own
from .kernels import CLASSIC_SCALE
from .slate import bid_total

feature = Numbering(cards.ROW_COUNT)

_STAGE = feature(2, 8, 4)
_PROGRESS = feature(8, 8)
_NEED = feature(4, 7, 8)
_BID_MADE = feature(4, 7, 8)
_SURPLUS = feature(9, 8)
_BID_SO_FAR = feature(4, 9, 8)
_TRUMPS_PLAYED = feature(3, 4, 5)
_VOIDS = feature(6, 3, 4)
_WINNING = feature(3, 4)
_LEAD = feature(4, 25)
_GAP = feature(3, 3, 17)

_BID = feature(9, 8)
_BID_SURPLUS = feature(4, 9)
_BID_ON_TRUMPS = feature(7, 6)
_HOLDS = feature(11, 4, 4)
_BEATEN_BY = feature(3, 10, 3)
_ROLE = feature(6, 2, 6)
_RIVAL_VOID = feature(6, 3, 3)
USUAL_ROW_COUNT = feature.count

# Only the variants have these.
_HOOK = feature(2, 5, 8)
_SCHEDULE = feature(8, 8)
_VARIANT_NEED = feature(4, 7, 8)
_VARIANT_BID = feature(9, 8)
_VARIANT_SURPLUS = feature(2, 4, 9)
_VARIANT_HOLDS = feature(11, 4, 4)
ROW_COUNT = feature.count


def need_of(slate: Slate, seat: int) -> int:
    return slate[own.BID + seat] - slate[at.WON + seat]


def describe_position(slate: Slate, hand: int, rows: Rows) -> None:
    size, playing = slate[at.HAND_SIZE], int(slate[at.PHASE] == at.PLAY)
    left = size - slate[at.TRICKS_DONE]
    position = slate[at.TRICK_SIZE] if playing else _bidding_position(slate)
    pick(rows, _STAGE, playing, left - 1, position)
    pick(rows, _PROGRESS, size - 1, left - 1, 0)
    cards.describe_suits(slate, hand, rows)
    _describe_standings(slate, rows)
    if slate[at.IN_VARIANT]:
        pick(rows, _HOOK, slate[own.HOOK], 4 if playing else position, size - 1)
        pick(rows, _SCHEDULE, own.deals_left(slate) - 1, size - 1, 0)
    for step in range(slate[at.SEATS]):
        bid = slate[own.BID + cards.seat_after(slate, step)]
        if bid != at.NONE:
            pick(rows, _BID_MADE, step, bid, size - 1)
    if playing:
        _describe_needs(slate, cards.unseen_cards(slate, hand), left, rows)
    else:
        pick(rows, _BID_SO_FAR, position, bid_total(slate), size - 1)


def describe_move(slate: Slate, hand: int, move: int, rows: Rows) -> None:
    value = move & at.VALUE
    if move & at.KIND == at.CARD:
        _describe_card(slate, hand, value, rows)
        return
    size, position = slate[at.HAND_SIZE], _bidding_position(slate)
    surplus = bid_total(slate) + value - size
    if slate[at.IN_VARIANT]:
        pick(rows, _VARIANT_BID, value, size - 1, 0)
        pick(rows, _VARIANT_SURPLUS, slate[own.HOOK], position, surplus + 5)
    pick(rows, _BID, value, size - 1, 0)
    pick(rows, _BID_SURPLUS, position, surplus + 5, 0)
    pick(rows, _BID_ON_TRUMPS, value, count_cards(hand & suit_mask(slate[at.TRUMP])), 0)


def _bidding_position(slate: Slate) -> int:
    return (slate[at.TURN] - at.eldest(slate)) % slate[at.SEATS]


def _describe_standings(slate: Slate, rows: Rows) -> None:
    ours, later_deals = slate[at.TOTAL + slate[at.TURN]], own.deals_left(slate) - 1
    lead = 1000
    for step in range(1, slate[at.SEATS]):
        gap = ours - slate[at.TOTAL + cards.seat_after(slate, step)]
        if slate[own.CLASSIC]:
            gap = round(gap / CLASSIC_SCALE)
        lead = min(lead, gap)
        if later_deals < 5:
            pick(rows, _GAP, step - 1, (later_deals + 1) // 2, gap // 2 + 8)
    if later_deals < 4:
        pick(rows, _LEAD, later_deals, lead + 14, 0)


def _describe_needs(slate: Slate, unseen: int, left: int, rows: Rows) -> None:
    wanted = 0
    for step in range(slate[at.SEATS]):
        seat = cards.seat_after(slate, step)
        need = need_of(slate, seat)
        wanted += max(need, 0)
        pick(rows, _NEED, step, need + 1, left - 1)
        if slate[at.IN_VARIANT]:
            pick(rows, _VARIANT_NEED, step, need + 1, left - 1)
        if step == 0:
            continue
        trumps_played = count_cards(slate[at.PLAYED + seat] & suit_mask(slate[at.TRUMP]))
        pick(rows, _TRUMPS_PLAYED, step - 1, trumps_played, need + 1)
        no_trumps = cards.is_void(slate, unseen, seat, slate[at.TRUMP])
        voids = count_cards(slate[at.DENIED + seat] & ~suit_mask(slate[at.TRUMP])) // 8
        pick(rows, _VOIDS, 2 * (step - 1) + no_trumps, voids, need + 1)
        if seat == slate[at.WINNING]:
            pick(rows, _WINNING, step - 1, need + 1, 0)
    pick(rows, _SURPLUS, wanted - left + 4, left - 1, 0)


def _describe_card(slate: Slate, hand: int, card: int, rows: Rows) -> None:
    cards.describe_card(slate, hand, card, rows)
    unseen, led = cards.unseen_cards(slate, hand), cards.led_with(slate, card)
    need, later = need_of(slate, slate[at.TURN]), cards.yet_to_play(slate)
    wins = int(at.winning_card(slate, slate[at.TRICK] | 1 << card, led) == card)
    beaters, holds = cards.beaters_of(slate, card), 1.0
    for step in range(1, slate[at.SEATS]):
        seat = cards.seat_after(slate, step)
        their_need = need_of(slate, seat)
        if wins and step <= later:
            beaten = cards.chance_to_beat(slate, unseen, seat, led, beaters)
            holds *= 1 - beaten
            pick(rows, _BEATEN_BY, step - 1, cards.tenths(beaten), their_need)
        if cards.is_void(slate, unseen, seat, card >> 3):
            trump = slate[at.TRUMP]
            kind = 2 if card >> 3 == trump else cards.is_void(slate, unseen, seat, trump)
            pick(rows, _RIVAL_VOID, 2 * (step - 1) + int(step <= later), kind, their_need)
    pick(rows, _HOLDS, wins * (1 + cards.tenths(holds)), later, need + 1)
    if slate[at.IN_VARIANT]:
        pick(rows, _VARIANT_HOLDS, wins * (1 + cards.tenths(holds)), later, need + 1)
    pick(rows, _ROLE, cards.card_role(slate, card), wins, need + 1)
