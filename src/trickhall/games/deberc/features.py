"""The features of Deberc: the choice of trump, points and calls, and the match score."""

from .. import features as cards
from .. import slate as at
from ..cards import ACE, KING, SEVEN, TEN
from ..kernels import JACK_NINE_ORDER, SEVENS, count_cards, highest_card, suit_mask
from ..rows import Numbering, Rows, pick
from ..slate import Slate
from . import kernels
from . import slate as own
from .slate import heard_call

feature = Numbering(cards.ROW_COUNT)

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
USUAL_ROW_COUNT = feature.count

# Only the variants have these.
_TERMS = feature(4, 3, 9)
_SKI_THREAT = feature(4, 3, 9)
_BIDE_COST = feature(4, 3, 3)
_VARIANT_MARGIN = feature(4, 13)
_VARIANT_CHOICE = feature(8, 4, 3)
_VARIANT_UPCARD = feature(4, 8, 2)
_VARIANT_TRICK = feature(10, 3, 4)
ROW_COUNT = feature.count


def describe_position(slate: Slate, hand: int, rows: Rows) -> None:
    _describe_standings(slate, rows)
    if slate[at.IN_VARIANT]:
        _describe_house_rules(slate, rows)
    trump, playing = slate[at.TRUMP], int(slate[at.TRUMP] != at.NONE)
    if slate[at.PHASE] == at.FIRST_ROUND:
        trump = slate[own.UPCARD] >> 3
    for suit in range(4):
        pick(rows, _HOLDING, int(suit == trump), hand >> suit * 8 & 0xFF, 0)
    if slate[at.PLAYED + slate[at.TURN]] == 0 and kernels.first_run(hand):
        pick(rows, _RUNS_HELD, playing, heard_call(hand, trump), kernels.run_points(hand) // 35)
    if playing:
        cards.describe_suits(slate, hand, rows)
        _describe_points(slate, hand, rows)
        _describe_play(slate, hand, rows)
        return
    upcard = slate[own.UPCARD]
    held = count_cards(hand & suit_mask(upcard >> 3))
    pick(rows, _ROUND, slate[own.PASSES], int(own.dealer_must_choose(slate)), 0)
    pick(rows, _UPCARD, slate[own.PASSES] // slate[at.SEATS], upcard & 7, held)


def describe_move(slate: Slate, hand: int, move: int, rows: Rows) -> None:
    kind = move & at.KIND
    if kind == at.CARD:
        _describe_card(slate, hand, move & at.VALUE, rows)
        _describe_calls(slate, hand, move, rows)
        return
    pick(rows, _KIND, kind >> 7, 0, 0)
    if slate[at.IN_VARIANT]:
        pick(rows, _VARIANT_CHOICE, kind >> 7, _upcard_terms(slate), _ski_terms(slate))
    if kind == at.NAME_TRUMP:
        _describe_trump(slate, hand, move & at.VALUE, rows)
    elif kind != at.PASS and kind != at.KEEP:
        _describe_trump(slate, hand, slate[own.UPCARD] >> 3, rows)


def _side_after(slate: Slate, step: int) -> int:
    return (slate[at.TURN] + step) % slate[at.SIDES]


def _steps_to(slate: Slate, seat: int) -> int:
    return (seat - slate[at.TURN]) % slate[at.SEATS]


def _describe_standings(slate: Slate, rows: Rows) -> None:
    target, ours = slate[own.TARGET], slate[at.TOTAL + _side_after(slate, 0)]
    for step in range(slate[at.SIDES]):
        side = _side_after(slate, step)
        total = slate[at.TOTAL + side]
        pick(rows, _TO_TARGET, step, 1 + max(target - total, 0) // 20 if target else 0, 0)
        pick(rows, _BIDES, step, own.strikes(slate, side), 0)
        if step:
            closing = int(target - max(ours, total) < 160)
            pick(rows, _GAP, step - 1, (ours - total + 15) // 30 + 8, closing)
    pick(rows, _POT, (slate[own.POT] + 59) // 60, slate[own.OVERTRUMP], 0)


def _upcard_terms(slate: Slate) -> int:
    return slate[own.SEVEN_SWAP] + (
        2 * slate[own.UPCARD_TO_DECLARER] if slate[at.SEATS] == 4 else 0
    )


def _ski_terms(slate: Slate) -> int:
    return slate[own.SKI_PENALTY] // 50


def _describe_house_rules(slate: Slate, rows: Rows) -> None:
    playing, left = slate[at.TRUMP] != at.NONE, slate[at.HAND_SIZE] - slate[at.TRICKS_DONE]
    pick(rows, _TERMS, _upcard_terms(slate), _ski_terms(slate), 8 if playing else slate[own.PASSES])
    for step in range(slate[at.SIDES]):
        side = _side_after(slate, step)
        pick(rows, _BIDE_COST, step, slate[own.BIDE_PENALTY], own.strikes(slate, side))
        if playing and not own.side_cards(slate, side):
            pick(rows, _SKI_THREAT, step, _ski_terms(slate), left - 1)


def _describe_trump(slate: Slate, hand: int, trump: int, rows: Rows) -> None:
    """The hand as it would stand with this trump, and who would get the upcard."""
    upcard, declarer = slate[own.UPCARD], slate[own.DECLARER]
    taker = own.upcard_taker(slate, slate[at.TURN] if declarer == at.NONE else declarer)
    gets = 4 if taker == at.NONE else _steps_to(slate, taker)
    if gets == 0:
        hand |= 1 << upcard
    elif upcard >> 3 == trump and hand >> (trump * 8 + SEVEN) & 1 and slate[own.SEVEN_SWAP]:
        hand, gets = hand ^ own.seven_and_upcard(slate), 0
    if upcard >> 3 == trump:
        pick(rows, _NAMED_UPCARD, gets, upcard & 7, 0)
    if slate[at.IN_VARIANT]:
        pick(rows, _VARIANT_UPCARD, _upcard_terms(slate), upcard & 7, int(upcard >> 3 == trump))
    plain = hand & ~suit_mask(trump)
    aces, tens = count_cards(plain & SEVENS << ACE), count_cards(plain & SEVENS << TEN)
    pick(rows, _NAMED, hand >> trump * 8 & 0xFF, 0, 0)
    pick(rows, _PLAIN_HONOURS, aces, tens, 0)
    if kernels.first_run(hand):
        pick(rows, _RUNS_HELD, 0, heard_call(hand, trump), kernels.run_points(hand) // 35)


def _describe_points(slate: Slate, hand: int, rows: Rows) -> None:
    """How the sides stand in this deal, and how near the declarer is to a bide."""
    sides, left = slate[at.SIDES], slate[at.HAND_SIZE] - slate[at.TRICKS_DONE]
    declaring = _steps_to(slate, slate[own.DECLARER]) % sides
    declared = rival = 0
    for step in range(sides):
        side = _side_after(slate, step)
        points = own.side_points(slate, side)
        if not own.side_cards(slate, side):
            runs = slate[own.RUN_POINTS] if slate[own.RUNNER] % sides == side else 0
            pick(rows, _NO_TRICK, step, left - 1, runs)
            points += runs
        pick(rows, _POINTS, step, points // 10, 0)
        if step == declaring:
            declared = points
        else:
            rival = max(rival, points)
    # Of the unseen cards, only those in other hands will be played.
    unseen, trump = cards.unseen_cards(slate, hand), slate[at.TRUMP]
    held = (slate[at.SEATS] - 1) * left - slate[at.TRICK_SIZE]
    rest = kernels.card_points(unseen, trump) * held // max(count_cards(unseen), 1)
    rest += kernels.card_points(hand | slate[at.TRICK], trump) + kernels.LAST_TRICK
    pick(rows, _MARGIN, declaring, (declared - rival) // 8 + 10, 0)
    pick(rows, _MARGIN_OF_REST, declaring, (declared - rival) * 5 // rest + 6, 0)
    if slate[at.IN_VARIANT]:
        pick(rows, _VARIANT_MARGIN, declaring, (declared - rival) * 5 // rest + 6, 0)


def _tops(hand: int, unseen: int, suit: int) -> int:
    """Whether each of a plain suit's ace, ten and king is gone, ours or unseen."""
    code = 0
    for rank in (ACE, TEN, KING):
        card = suit * 8 + rank
        code = code * 3 + (hand >> card & 1) + 2 * (unseen >> card & 1)
    return code


def _describe_play(slate: Slate, hand: int, rows: Rows) -> None:
    unseen, trump = cards.unseen_cards(slate, hand), slate[at.TRUMP]
    declarer = _steps_to(slate, slate[own.DECLARER])
    left = slate[at.HAND_SIZE] - slate[at.TRICKS_DONE]
    second_round = slate[own.PASSES] // slate[at.SEATS]
    pick(rows, _STAGE, left - 1, slate[at.TRICK_SIZE], declarer)
    pick(rows, _DECLARED, declarer, second_round, slate[own.PASSES] % slate[at.SEATS])
    pick(rows, _UNSEEN_TRUMPS, unseen >> trump * 8 & 0xFF, 0, 0)
    for suit in range(4):
        if suit != trump:
            out = count_cards(unseen & suit_mask(suit))
            pick(rows, _PLAIN_TOPS, _tops(hand, unseen, suit), (out + 1) // 2, 0)
    for step in range(1, slate[at.SEATS]):
        seat = cards.seat_after(slate, step)
        played = count_cards(slate[at.PLAYED + seat] & suit_mask(trump))
        void = cards.is_void(slate, unseen, seat, trump)
        pick(rows, _RIVAL_TRUMPS, 2 * (step - 1) + void, played, int(step == declarer))
        shown = slate[at.SHOWN + seat] & unseen
        top = highest_card(shown, trump, JACK_NINE_ORDER)
        if top != at.NONE:
            pick(rows, _SHOWN_TRUMP, step - 1, top & 7, 0)
        if slate[own.CALL + seat] and seat != slate[own.RUNNER]:
            pick(rows, _CALLED, step - 1, slate[own.CALL + seat] - 1, 0)
    if slate[at.TRICK]:
        points = kernels.card_points(slate[at.TRICK], trump)
        pick(rows, _TRICK, _steps_to(slate, slate[at.WINNING]), points // 4, 0)


def _describe_card(slate: Slate, hand: int, card: int, rows: Rows) -> None:
    cards.describe_card(slate, hand, card, rows)
    unseen, led = cards.unseen_cards(slate, hand), cards.led_with(slate, card)
    trump, suit, sides = slate[at.TRUMP], card >> 3, slate[at.SIDES]
    trick, later = slate[at.TRICK] | 1 << card, cards.yet_to_play(slate)
    best = at.winning_card(slate, trick, led)
    # 0 if this card is winning, 1 if the partner's is, and 2 if a rival's is.
    holder = 0 if best == card else 2 if _steps_to(slate, slate[at.WINNING]) % sides else 1
    beaters, ours = cards.beaters_of(slate, best), 1.0 if holder < 2 else 0.0
    for step in range(1, slate[at.SEATS]):
        seat = cards.seat_after(slate, step)
        if step <= later:
            beaten = cards.chance_to_beat(slate, unseen, seat, led, beaters)
            ours += beaten * (-ours if step % sides else 1 - ours)
            pick(rows, _BEATEN_BY, step - 1, cards.tenths(beaten), holder)
        if cards.is_void(slate, unseen, seat, suit):
            kind = 2 if suit == trump else cards.is_void(slate, unseen, seat, trump)
            pick(rows, _RIVAL_VOID, 2 * (step - 1) + int(step <= later), kind, 0)
        shown = slate[at.SHOWN + seat] & unseen & suit_mask(suit)
        if shown:
            higher = int(shown & cards.cards_above(slate, card) != 0)
            pick(rows, _RIVAL_SHOWN, step - 1, higher, int(suit == trump))
    pick(rows, _STAKE, cards.tenths(ours), (kernels.card_points(trick, trump) + 2) // 4, later)
    if slate[at.IN_VARIANT]:
        pick(rows, _VARIANT_TRICK, cards.tenths(ours), _ski_terms(slate), _on_skis(slate))
    pick(rows, _CARD, cards.card_role(slate, card), card & 7, int(holder == 0))
    if suit != trump:
        pick(rows, _CARD_AMONG_TOPS, _tops(hand, unseen, suit), card & 7, 0)


def _on_skis(slate: Slate) -> int:
    """1 if the mover's side has no trick yet, and 2 more if another has none."""
    code = 0
    for step in range(slate[at.SIDES]):
        if not own.side_cards(slate, _side_after(slate, step)):
            code |= 2 if step else 1
    return code


def _describe_calls(slate: Slate, hand: int, move: int, rows: Rows) -> None:
    trump = slate[at.TRUMP]
    if slate[at.TRICKS_DONE] == 0 and kernels.first_run(hand):
        heard = 0
        for seat in range(slate[at.SEATS]):
            heard = max(heard, slate[own.CALL + seat])
        rank, size = heard_call(hand, trump) - heard + 1, kernels.run_points(hand) // 35
        pick(rows, _RUN_CALL, move & at.WITH_RUNS, rank, size)
    if kernels.bella_cards(hand, trump) >> (move & at.VALUE) & 1:
        declaring = _steps_to(slate, slate[own.DECLARER]) % slate[at.SIDES] == 0
        pick(rows, _BELLA_CALL, move & at.WITH_BELLA, int(declaring), 0)
