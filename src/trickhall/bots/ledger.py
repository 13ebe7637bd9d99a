"""What the whole table knows of a deal, as one flat row of integers.

The networks see a position only through a ledger and one hand. A seat's view is replayed into a
list, and self-play keeps the same row in an array, so apart from `ledger_of` everything here keeps
to what numba can compile.
"""

from collections.abc import MutableSequence
from typing import TypeAlias

from trickhall.rules import Game, Move, MoveKind, Outcome, Phase, SeatView, kernels
from trickhall.rules.cards import SEVEN

Ledger: TypeAlias = MutableSequence[int]

NONE = -1

# The match. TOTAL and BIDES start four fields each, one for every side.
IS_DEBERC, SEATS, SIDES, TARGET, OVERTRUMP, FORCED_DEALER, DEAL, VOID_DEALS, POT, DEALER = range(10)
TOTAL, BIDES = 10, 14
# The deal. GONE holds the cards known to be in no hand, and TRICK those of the open trick.
PHASE, TURN, HAND_SIZE, GONE, TRICKS_DONE, TRICK, TRICK_SIZE, PASSES, RUN_POINTS = range(18, 27)
TRUMP, LED, WINNING, UPCARD, DECLARER, SWAPPER, BELLA, RUNNER = range(27, 35)
# Four fields each, one for every seat. DENIED holds the cards that a seat has proved not to have,
# SHOWN those it was seen to have, and CALL the strength of its called run as the table heard it.
BID, WON, TAKEN, PLAYED, DENIED, SHOWN, CALL = range(35, 63, 4)
SIZE = 63

BIDDING, FIRST_ROUND = int(Phase.BIDDING), int(Phase.FIRST_ROUND)
SECOND_ROUND, SEVEN_OFFERED = int(Phase.SECOND_ROUND), int(Phase.SEVEN)
PLAY, OVER = int(Phase.PLAY), int(Phase.DEALING)

# A move is one integer: its kind, two flags, and its bid, suit or card.
VALUE, WITH_RUNS, WITH_BELLA, KIND = 31, 32, 64, 7 << 7
MAKE_BID, PASS, TAKE, NAME_TRUMP, SWAP, KEEP, CARD = (kind << 7 for kind in MoveKind)


def move_code(move: Move) -> int:
    return move.kind << 7 | move.bella * WITH_BELLA | move.runs * WITH_RUNS | move.value


def open_deal(ledger: Ledger, hand_size: int, upcard: int) -> None:
    for field in range(PHASE, SIZE):
        ledger[field] = NONE if TRUMP <= field < WON else 0
    ledger[TURN], ledger[HAND_SIZE], ledger[UPCARD] = eldest(ledger), hand_size, upcard
    if not ledger[IS_DEBERC]:
        ledger[PHASE], ledger[TRUMP] = BIDDING, kernels.TRICK_CALL_TRUMP
        return
    ledger[PHASE] = FIRST_ROUND
    ledger[SHOWN + ledger[DEALER] if ledger[SEATS] == 4 else GONE] = 1 << upcard


def eldest(ledger: Ledger) -> int:
    return (ledger[DEALER] + 1) % ledger[SEATS]


def dealer_must_choose(ledger: Ledger) -> bool:
    return ledger[FORCED_DEALER] != 0 or ledger[VOID_DEALS] >= 2


def pass_turn(ledger: Ledger) -> None:
    ledger[TURN] = (ledger[TURN] + 1) % ledger[SEATS]


def note_bid(ledger: Ledger, bid: int) -> None:
    ledger[BID + ledger[TURN]] = bid
    if ledger[TURN] == ledger[DEALER]:
        ledger[PHASE] = PLAY
    pass_turn(ledger)


def note_pass(ledger: Ledger) -> None:
    ledger[PASSES] += 1
    if ledger[PASSES] >= ledger[SEATS]:
        ledger[PHASE] = SECOND_ROUND if ledger[PASSES] < 2 * ledger[SEATS] else OVER
    pass_turn(ledger)


def note_trump(ledger: Ledger, trump: int, hand_size: int, bottom: int) -> None:
    ledger[DECLARER], ledger[TRUMP], ledger[HAND_SIZE] = ledger[TURN], trump, hand_size
    if bottom != NONE:
        ledger[GONE] |= 1 << bottom


def seven_and_upcard(ledger: Ledger) -> int:
    return 1 << ledger[UPCARD] | 1 << ((ledger[UPCARD] & ~7) + SEVEN)


def note_swap(ledger: Ledger, seat: int) -> None:
    ledger[SHOWN + ledger[DEALER] if ledger[SEATS] == 4 else GONE] ^= seven_and_upcard(ledger)
    ledger[SHOWN + seat] |= 1 << ledger[UPCARD]
    ledger[SWAPPER] = seat


def begin_play(ledger: Ledger) -> None:
    ledger[PHASE], ledger[TURN] = PLAY, eldest(ledger)


def heard_strength(value: int, top_rank: int) -> int:
    """Orders called runs from 1 to 16, by all that the table hears of them."""
    return 1 + top_rank + (8 if value == kernels.POLTINNIK else 0)


def note_runs(ledger: Ledger, seat: int, cards: int) -> None:
    ledger[RUNNER], ledger[RUN_POINTS] = seat, kernels.run_points(cards)
    ledger[SHOWN + seat] |= cards


def note_bella(ledger: Ledger, seat: int) -> None:
    ledger[BELLA] = seat
    ledger[SHOWN + seat] |= kernels.bella_cards(kernels.suit_mask(ledger[TRUMP]), ledger[TRUMP])


def legal_cards(ledger: Ledger, hand: int) -> int:
    if not ledger[IS_DEBERC]:
        return kernels.following_cards(hand, ledger[LED])
    overtrump = ledger[OVERTRUMP] != 0
    return kernels.deberc_legal_cards(hand, ledger[TRICK], ledger[LED], ledger[TRUMP], overtrump)


def winning_card(ledger: Ledger, trick: int, led: int) -> int:
    if ledger[IS_DEBERC]:
        return kernels.deberc_winning_card(trick, led, ledger[TRUMP])
    return kernels.trick_call_winning_card(trick, led)


def note_card(ledger: Ledger, card: int) -> None:
    seat, played = ledger[TURN], 1 << card
    if ledger[LED] == NONE:
        ledger[LED] = card >> 3
    else:
        led, trumps = kernels.suit_mask(ledger[LED]), kernels.suit_mask(ledger[TRUMP])
        for others in (led, trumps, kernels.trumps_above(ledger[TRICK], ledger[TRUMP])):
            if not others & played and not legal_cards(ledger, others | played) & played:
                ledger[DENIED + seat] |= others
    ledger[TRICK] |= played
    ledger[GONE] |= played
    ledger[PLAYED + seat] |= played
    ledger[TRICK_SIZE] += 1
    if winning_card(ledger, ledger[TRICK], ledger[LED]) == card:
        ledger[WINNING] = seat
    if ledger[TRICK_SIZE] < ledger[SEATS]:
        pass_turn(ledger)
        return
    winner = ledger[TURN] = ledger[WINNING]
    ledger[WON + winner] += 1
    ledger[TAKEN + winner] |= ledger[TRICK]
    ledger[TRICK], ledger[TRICK_SIZE], ledger[LED], ledger[WINNING] = 0, 0, NONE, NONE
    ledger[TRICKS_DONE] += 1
    if ledger[TRICKS_DONE] == ledger[HAND_SIZE]:
        ledger[PHASE] = OVER


def side_cards(ledger: Ledger, side: int) -> int:
    """The cards of a side's tricks."""
    taken = 0
    for seat in range(side, ledger[SEATS], ledger[SIDES]):
        taken |= ledger[TAKEN + seat]
    return taken


def side_points(ledger: Ledger, side: int) -> int:
    """A Deberc side's deal points so far."""
    sides = ledger[SIDES]
    return kernels.deal_points(
        side_cards(ledger, side),
        ledger[TRUMP],
        ledger[PHASE] == OVER and ledger[TURN] % sides == side,
        ledger[RUN_POINTS] if ledger[RUNNER] % sides == side else 0,
        ledger[BELLA] != NONE and ledger[BELLA] % sides == side,
    )


def ledger_of(view: SeatView) -> list[int]:
    """The ledger as it stands for a seat that is to move."""
    deal, ledger = view.deal, _match_ledger(view)
    open_deal(ledger, deal.hand_size, NONE if deal.upcard is None else deal.upcard)
    for bid in deal.bids:
        note_bid(ledger, bid)
    for _ in range(deal.passes):
        note_pass(ledger)
    if deal.declarer is not None and deal.trump is not None:
        note_trump(ledger, deal.trump, deal.hand_size, NONE if deal.bottom is None else deal.bottom)
        begin_play(ledger)
    if deal.phase is Phase.SEVEN:
        ledger[PHASE], ledger[TURN] = SEVEN_OFFERED, view.seat
    if deal.swapper is not None:
        note_swap(ledger, deal.swapper)
    for cards in (*(trick.cards for trick in deal.tricks), deal.trick):
        for card in cards:
            note_card(ledger, card)
    for call in deal.run_calls:
        ledger[CALL + call.seat] = heard_strength(call.value, call.top_rank)
    if deal.shown_runs:
        note_runs(ledger, deal.shown_runs.seat, sum(deal.shown_runs.runs))
    if deal.bella is not None:
        note_bella(ledger, deal.bella)
    return ledger


def _match_ledger(view: SeatView) -> list[int]:
    rules, ledger = view.rules, [0] * SIZE
    ledger[SEATS], ledger[SIDES] = rules.seats, rules.sides
    ledger[DEAL], ledger[DEALER] = view.deal.number, view.deal.dealer
    if rules.game is Game.DEBERC:
        ledger[IS_DEBERC], ledger[TARGET] = 1, rules.target
        ledger[OVERTRUMP], ledger[FORCED_DEALER] = rules.always_overtrump, rules.forced_dealer
    for line in reversed(view.sheet):
        if line.outcome is not Outcome.VOID:
            break
        ledger[VOID_DEALS] += 1
    if view.sheet:
        ledger[POT] = view.sheet[-1].pot
        for side, score in enumerate(view.sheet[-1].seats[: rules.sides]):
            ledger[TOTAL + side], ledger[BIDES + side] = score.total, score.bides
    return ledger
