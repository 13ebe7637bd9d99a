"""The features of Trick Call: bids, tricks still needed, and the standings."""

from trickhall.rules.kernels import count_cards, suit_mask
from trickhall.rules.trick_call import DEALS, TRUMP

from .. import ledger as at
from ..ledger import Ledger
from . import cards
from .rows import Rows, feature, pick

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


def need_of(ledger: Ledger, seat: int) -> int:
    return ledger[at.BID + seat] - ledger[at.WON + seat]


def describe_position(ledger: Ledger, hand: int, rows: Rows) -> None:
    size, playing = ledger[at.HAND_SIZE], int(ledger[at.PHASE] == at.PLAY)
    left = size - ledger[at.TRICKS_DONE]
    position = ledger[at.TRICK_SIZE] if playing else _bidding_position(ledger)
    pick(rows, _STAGE, playing, left - 1, position)
    pick(rows, _PROGRESS, size - 1, left - 1, 0)
    cards.describe_suits(ledger, hand, rows)
    _describe_standings(ledger, rows)
    for step in range(ledger[at.SEATS]):
        bid = ledger[at.BID + cards.seat_after(ledger, step)]
        if bid != at.NONE:
            pick(rows, _BID_MADE, step, bid, size - 1)
    if playing:
        _describe_needs(ledger, cards.unseen_cards(ledger, hand), left, rows)
    else:
        pick(rows, _BID_SO_FAR, position, bid_total(ledger), size - 1)


def describe_move(ledger: Ledger, hand: int, move: int, rows: Rows) -> None:
    value = move & at.VALUE
    if move & at.KIND == at.CARD:
        _describe_card(ledger, hand, value, rows)
        return
    size = ledger[at.HAND_SIZE]
    pick(rows, _BID, value, size - 1, 0)
    pick(rows, _BID_SURPLUS, _bidding_position(ledger), bid_total(ledger) + value - size + 5, 0)
    pick(rows, _BID_ON_TRUMPS, value, count_cards(hand & suit_mask(TRUMP)), 0)


def bid_total(ledger: Ledger) -> int:
    total = 0
    for seat in range(ledger[at.SEATS]):
        total += max(ledger[at.BID + seat], 0)
    return total


def _bidding_position(ledger: Ledger) -> int:
    return (ledger[at.TURN] - at.eldest(ledger)) % ledger[at.SEATS]


def _describe_standings(ledger: Ledger, rows: Rows) -> None:
    own, later_deals = ledger[at.TOTAL + ledger[at.TURN]], DEALS - 1 - ledger[at.DEAL]
    lead = 1000
    for step in range(1, ledger[at.SEATS]):
        gap = own - ledger[at.TOTAL + cards.seat_after(ledger, step)]
        lead = min(lead, gap)
        if later_deals < 5:
            pick(rows, _GAP, step - 1, (later_deals + 1) // 2, gap // 2 + 8)
    if later_deals < 4:
        pick(rows, _LEAD, later_deals, lead + 14, 0)


def _describe_needs(ledger: Ledger, unseen: int, left: int, rows: Rows) -> None:
    wanted = 0
    for step in range(ledger[at.SEATS]):
        seat = cards.seat_after(ledger, step)
        need = need_of(ledger, seat)
        wanted += max(need, 0)
        pick(rows, _NEED, step, need + 1, left - 1)
        if step == 0:
            continue
        trumps_played = count_cards(ledger[at.PLAYED + seat] & suit_mask(TRUMP))
        pick(rows, _TRUMPS_PLAYED, step - 1, trumps_played, need + 1)
        no_trumps = cards.is_void(ledger, unseen, seat, TRUMP)
        voids = count_cards(ledger[at.DENIED + seat] & ~suit_mask(TRUMP)) // 8
        pick(rows, _VOIDS, 2 * (step - 1) + no_trumps, voids, need + 1)
        if seat == ledger[at.WINNING]:
            pick(rows, _WINNING, step - 1, need + 1, 0)
    pick(rows, _SURPLUS, wanted - left + 4, left - 1, 0)


def _describe_card(ledger: Ledger, hand: int, card: int, rows: Rows) -> None:
    cards.describe_card(ledger, hand, card, rows)
    unseen, led = cards.unseen_cards(ledger, hand), cards.led_with(ledger, card)
    need, later = need_of(ledger, ledger[at.TURN]), cards.yet_to_play(ledger)
    wins = int(at.winning_card(ledger, ledger[at.TRICK] | 1 << card, led) == card)
    beaters, holds = cards.beaters_of(ledger, card), 1.0
    for step in range(1, ledger[at.SEATS]):
        seat = cards.seat_after(ledger, step)
        their_need = need_of(ledger, seat)
        if wins and step <= later:
            beaten = cards.chance_to_beat(ledger, unseen, seat, led, beaters)
            holds *= 1 - beaten
            pick(rows, _BEATEN_BY, step - 1, cards.tenths(beaten), their_need)
        if cards.is_void(ledger, unseen, seat, card >> 3):
            kind = 2 if card >> 3 == TRUMP else cards.is_void(ledger, unseen, seat, TRUMP)
            pick(rows, _RIVAL_VOID, 2 * (step - 1) + int(step <= later), kind, their_need)
    pick(rows, _HOLDS, wins * (1 + cards.tenths(holds)), later, need + 1)
    pick(rows, _ROLE, cards.card_role(ledger, card), wins, need + 1)
