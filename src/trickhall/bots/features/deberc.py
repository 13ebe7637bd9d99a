"""The features of Deberc: the choice of trump, points and calls, and the match score."""

from trickhall.rules import kernels
from trickhall.rules.cards import ACE, KING, SEVEN, TEN
from trickhall.rules.kernels import count_cards, suit_mask

from .. import ledger as at
from ..ledger import Ledger
from . import cards
from .rows import Rows, feature, pick

_TO_TARGET = feature(4, 17)
_GAP = feature(3, 17, 2)
_BIDES = feature(4, 3)
_POT = feature(4, 2)

_ROUND = feature(8, 2)
_HOLDING = feature(2, 256)
_UPCARD = feature(2, 8, 3)
_RUNS_HELD = feature(2, 17, 3)
_NAMED = feature(256)
_NAMED_UPCARD = feature(5, 8)
_PLAIN_HONOURS = feature(4, 4)
_KIND = feature(8)

_STAGE = feature(9, 4, 4)
_DECLARED = feature(4, 2, 4)
_UNSEEN_TRUMPS = feature(256)
_PLAIN_TOPS = feature(27, 4)
_POINTS = feature(4, 16)
_MARGIN = feature(4, 21)
_MARGIN_OF_REST = feature(4, 13)
_NO_TRICK = feature(4, 9, 2)
_RIVAL_TRUMPS = feature(6, 4, 2)
_SHOWN_TRUMP = feature(3, 8)
_CALLED = feature(3, 16)
_TRICK = feature(4, 10)

_CARD = feature(6, 8, 2)
_CARD_AMONG_TOPS = feature(27, 8)
_STAKE = feature(10, 10, 3)
_BEATEN_BY = feature(3, 10, 3)
_RIVAL_VOID = feature(6, 3)
_RIVAL_SHOWN = feature(3, 2, 2)
_RUN_CALL = feature(2, 3, 3)
_BELLA_CALL = feature(2, 2)

_SEVENS = 0x01010101


def describe_position(ledger: Ledger, hand: int, rows: Rows) -> None:
    _describe_standings(ledger, rows)
    trump, playing = ledger[at.TRUMP], int(ledger[at.TRUMP] != at.NONE)
    if ledger[at.PHASE] == at.FIRST_ROUND:
        trump = ledger[at.UPCARD] >> 3
    for suit in range(4):
        pick(rows, _HOLDING, int(suit == trump), hand >> suit * 8 & 0xFF, 0)
    if ledger[at.PLAYED + ledger[at.TURN]] == 0 and kernels.first_run(hand):
        pick(rows, _RUNS_HELD, playing, heard_call(hand, trump), kernels.run_points(hand) // 35)
    if playing:
        cards.describe_suits(ledger, hand, rows)
        _describe_points(ledger, hand, rows)
        _describe_play(ledger, hand, rows)
        return
    upcard = ledger[at.UPCARD]
    own = count_cards(hand & suit_mask(upcard >> 3))
    pick(rows, _ROUND, ledger[at.PASSES], int(at.dealer_must_choose(ledger)), 0)
    pick(rows, _UPCARD, ledger[at.PASSES] // ledger[at.SEATS], upcard & 7, own)


def describe_move(ledger: Ledger, hand: int, move: int, rows: Rows) -> None:
    kind = move & at.KIND
    if kind == at.CARD:
        _describe_card(ledger, hand, move & at.VALUE, rows)
        _describe_calls(ledger, hand, move, rows)
        return
    pick(rows, _KIND, kind >> 7, 0, 0)
    if kind == at.NAME_TRUMP:
        _describe_trump(ledger, hand, move & at.VALUE, rows)
    elif kind != at.PASS and kind != at.KEEP:
        _describe_trump(ledger, hand, ledger[at.UPCARD] >> 3, rows)


def heard_call(hand: int, trump: int) -> int:
    """What the table would hear of the hand's best run."""
    run = kernels.best_run(hand, trump)
    return at.heard_strength(kernels.run_value(run), kernels.run_top(run) & 7)


def _side_after(ledger: Ledger, step: int) -> int:
    return (ledger[at.TURN] + step) % ledger[at.SIDES]


def _steps_to(ledger: Ledger, seat: int) -> int:
    return (seat - ledger[at.TURN]) % ledger[at.SEATS]


def _describe_standings(ledger: Ledger, rows: Rows) -> None:
    target, own = ledger[at.TARGET], ledger[at.TOTAL + _side_after(ledger, 0)]
    for step in range(ledger[at.SIDES]):
        side = _side_after(ledger, step)
        total = ledger[at.TOTAL + side]
        pick(rows, _TO_TARGET, step, 1 + max(target - total, 0) // 20 if target else 0, 0)
        pick(rows, _BIDES, step, ledger[at.BIDES + side], 0)
        if step:
            closing = int(target - max(own, total) < 160)
            pick(rows, _GAP, step - 1, (own - total + 15) // 30 + 8, closing)
    pick(rows, _POT, (ledger[at.POT] + 59) // 60, ledger[at.OVERTRUMP], 0)


def _describe_trump(ledger: Ledger, hand: int, trump: int, rows: Rows) -> None:
    """The hand as it would stand with this trump, and who would get the upcard."""
    upcard, gets = ledger[at.UPCARD], 4
    if ledger[at.SEATS] == 4:
        gets = _steps_to(ledger, ledger[at.DEALER])
    if gets == 0:
        hand |= 1 << upcard
    elif upcard >> 3 == trump and hand >> (trump * 8 + SEVEN) & 1:
        hand, gets = hand ^ at.seven_and_upcard(ledger), 0
    if upcard >> 3 == trump:
        pick(rows, _NAMED_UPCARD, gets, upcard & 7, 0)
    plain = hand & ~suit_mask(trump)
    aces, tens = count_cards(plain & _SEVENS << ACE), count_cards(plain & _SEVENS << TEN)
    pick(rows, _NAMED, hand >> trump * 8 & 0xFF, 0, 0)
    pick(rows, _PLAIN_HONOURS, aces, tens, 0)
    if kernels.first_run(hand):
        pick(rows, _RUNS_HELD, 0, heard_call(hand, trump), kernels.run_points(hand) // 35)


def _describe_points(ledger: Ledger, hand: int, rows: Rows) -> None:
    """How the sides stand in this deal, and how near the declarer is to a bide."""
    sides, left = ledger[at.SIDES], ledger[at.HAND_SIZE] - ledger[at.TRICKS_DONE]
    declaring = _steps_to(ledger, ledger[at.DECLARER]) % sides
    declared = rival = 0
    for step in range(sides):
        side = _side_after(ledger, step)
        points = at.side_points(ledger, side)
        if not at.side_cards(ledger, side):
            runs = ledger[at.RUN_POINTS] if ledger[at.RUNNER] % sides == side else 0
            pick(rows, _NO_TRICK, step, left - 1, runs)
            points += runs
        pick(rows, _POINTS, step, points // 10, 0)
        if step == declaring:
            declared = points
        else:
            rival = max(rival, points)
    # Of the unseen cards, only those in other hands will be played.
    unseen, trump = cards.unseen_cards(ledger, hand), ledger[at.TRUMP]
    held = (ledger[at.SEATS] - 1) * left - ledger[at.TRICK_SIZE]
    rest = kernels.card_points(unseen, trump) * held // max(count_cards(unseen), 1)
    rest += kernels.card_points(hand | ledger[at.TRICK], trump) + kernels.LAST_TRICK
    pick(rows, _MARGIN, declaring, (declared - rival) // 8 + 10, 0)
    pick(rows, _MARGIN_OF_REST, declaring, (declared - rival) * 5 // rest + 6, 0)


def _tops(hand: int, unseen: int, suit: int) -> int:
    """Whether each of a plain suit's ace, ten and king is gone, ours or unseen."""
    code = 0
    for rank in (ACE, TEN, KING):
        card = suit * 8 + rank
        code = code * 3 + (hand >> card & 1) + 2 * (unseen >> card & 1)
    return code


def _describe_play(ledger: Ledger, hand: int, rows: Rows) -> None:
    unseen, trump = cards.unseen_cards(ledger, hand), ledger[at.TRUMP]
    declarer = _steps_to(ledger, ledger[at.DECLARER])
    left = ledger[at.HAND_SIZE] - ledger[at.TRICKS_DONE]
    second_round = ledger[at.PASSES] // ledger[at.SEATS]
    pick(rows, _STAGE, left - 1, ledger[at.TRICK_SIZE], declarer)
    pick(rows, _DECLARED, declarer, second_round, ledger[at.PASSES] % ledger[at.SEATS])
    pick(rows, _UNSEEN_TRUMPS, unseen >> trump * 8 & 0xFF, 0, 0)
    for suit in range(4):
        if suit != trump:
            out = count_cards(unseen & suit_mask(suit))
            pick(rows, _PLAIN_TOPS, _tops(hand, unseen, suit), (out + 1) // 2, 0)
    for step in range(1, ledger[at.SEATS]):
        seat = cards.seat_after(ledger, step)
        played = count_cards(ledger[at.PLAYED + seat] & suit_mask(trump))
        void = cards.is_void(ledger, unseen, seat, trump)
        pick(rows, _RIVAL_TRUMPS, 2 * (step - 1) + void, played, int(step == declarer))
        shown = ledger[at.SHOWN + seat] & unseen
        top = kernels.highest_card(shown, trump, kernels.DEBERC_TRUMP_ORDER)
        if top != at.NONE:
            pick(rows, _SHOWN_TRUMP, step - 1, top & 7, 0)
        if ledger[at.CALL + seat] and seat != ledger[at.RUNNER]:
            pick(rows, _CALLED, step - 1, ledger[at.CALL + seat] - 1, 0)
    if ledger[at.TRICK]:
        points = kernels.card_points(ledger[at.TRICK], trump)
        pick(rows, _TRICK, _steps_to(ledger, ledger[at.WINNING]), points // 4, 0)


def _describe_card(ledger: Ledger, hand: int, card: int, rows: Rows) -> None:
    cards.describe_card(ledger, hand, card, rows)
    unseen, led = cards.unseen_cards(ledger, hand), cards.led_with(ledger, card)
    trump, suit, sides = ledger[at.TRUMP], card >> 3, ledger[at.SIDES]
    trick, later = ledger[at.TRICK] | 1 << card, cards.yet_to_play(ledger)
    best = at.winning_card(ledger, trick, led)
    # 0 if this card is winning, 1 if the partner's is, and 2 if a rival's is.
    holder = 0 if best == card else 2 if _steps_to(ledger, ledger[at.WINNING]) % sides else 1
    beaters, ours = cards.beaters_of(ledger, best), 1.0 if holder < 2 else 0.0
    for step in range(1, ledger[at.SEATS]):
        seat = cards.seat_after(ledger, step)
        if step <= later:
            beaten = cards.chance_to_beat(ledger, unseen, seat, led, beaters)
            ours += beaten * (-ours if step % sides else 1 - ours)
            pick(rows, _BEATEN_BY, step - 1, cards.tenths(beaten), holder)
        if cards.is_void(ledger, unseen, seat, suit):
            kind = 2 if suit == trump else cards.is_void(ledger, unseen, seat, trump)
            pick(rows, _RIVAL_VOID, 2 * (step - 1) + int(step <= later), kind, 0)
        shown = ledger[at.SHOWN + seat] & unseen & suit_mask(suit)
        if shown:
            higher = int(shown & cards.cards_above(ledger, card) != 0)
            pick(rows, _RIVAL_SHOWN, step - 1, higher, int(suit == trump))
    pick(rows, _STAKE, cards.tenths(ours), (kernels.card_points(trick, trump) + 2) // 4, later)
    pick(rows, _CARD, cards.card_role(ledger, card), card & 7, int(holder == 0))
    if suit != trump:
        pick(rows, _CARD_AMONG_TOPS, _tops(hand, unseen, suit), card & 7, 0)


def _describe_calls(ledger: Ledger, hand: int, move: int, rows: Rows) -> None:
    trump = ledger[at.TRUMP]
    if ledger[at.TRICKS_DONE] == 0 and kernels.first_run(hand):
        heard = 0
        for seat in range(ledger[at.SEATS]):
            heard = max(heard, ledger[at.CALL + seat])
        rank, size = heard_call(hand, trump) - heard + 1, kernels.run_points(hand) // 35
        pick(rows, _RUN_CALL, move & at.WITH_RUNS, rank, size)
    if kernels.bella_cards(hand, trump) >> (move & at.VALUE) & 1:
        declaring = _steps_to(ledger, ledger[at.DECLARER]) % ledger[at.SIDES] == 0
        pick(rows, _BELLA_CALL, move & at.WITH_BELLA, int(declaring), 0)
