"""Deberc's part of a slate: the choice of trump, the calls, bides, the pot and the house rules."""

from collections.abc import Iterator

from .. import slate as at
from ..cards import SEVEN
from ..catalog import Rules
from ..kernels import ACE_TEN_ORDER, JACK_NINE_ORDER, WHOLE_DECK, suit_mask
from ..slate import Slate
from ..state import Deal, Outcome, Phase, SeatView
from . import kernels
from .state import upcard_of

# The match. BIDES starts four fields, one for every side.
VOID_DEALS, POT, BIDES = range(at.OWN, at.OWN + 3)
# The deal. CALL starts four fields, for the strength of each seat's run as the table heard it.
UPCARD, DECLARER, SWAPPER, BELLA, RUNNER, PASSES, RUN_POINTS, CALL = range(BIDES + 4, BIDES + 12)

TARGET = at.rule_field("target")
FORCED_DEALER = at.rule_field("forced_dealer")
OVERTRUMP = at.rule_field("always_overtrump")
SEVEN_SWAP = at.rule_field("seven_swap")
UPCARD_TO_DECLARER = at.rule_field("upcard_to")
WINNER_TAKES_ALL = at.rule_field("winner_takes_all")
SKI_PENALTY = at.rule_field("ski_penalty")
BIDE_PENALTY = at.rule_field("bide_penalty")


def blank(rules: Rules) -> list[int]:
    return list(at.blank(rules, WHOLE_DECK, ACE_TEN_ORDER, JACK_NINE_ORDER))


def slate_of(view: SeatView) -> list[int]:
    *_, (slate, _) = _replay(view)
    return slate


def steps(view: SeatView) -> list[tuple[list[int], int]]:
    return [(slate.copy(), move) for slate, move in _replay(view)]


def _replay(view: SeatView) -> Iterator[tuple[list[int], int]]:
    deal, slate = view.deal, _before_the_deal(view)
    open_deal(slate, upcard_of(deal))
    for _ in range(deal.passes):
        yield slate, at.PASS
        note_pass(slate)
    if deal.trump is not None:
        is_taken = slate[at.PHASE] == at.FIRST_ROUND
        yield slate, at.TAKE if is_taken else at.NAME_TRUMP | deal.trump
        note_trump(slate, deal.trump, at.NONE if deal.bottom is None else deal.bottom)
        if deal.phase is Phase.SEVEN:
            slate[at.PHASE], slate[at.TURN] = at.SEVEN_OFFERED, view.seat
        else:
            if deal.swapper is not None:
                note_swap(slate, deal.swapper)
            elif is_taken and slate[SEVEN_SWAP]:
                # Whoever holds the seven, if anyone does, has kept it.
                for seat in range(slate[at.SEATS]):
                    slate[at.PHASE], slate[at.TURN] = at.SEVEN_OFFERED, seat
                    yield slate, at.KEEP
            begin_play(slate)
            yield from _replay_cards(slate, deal)
    yield slate, at.NONE


def _replay_cards(slate: list[int], deal: Deal) -> Iterator[tuple[list[int], int]]:
    calls = {call.seat: heard_strength(call.value, call.top_rank) for call in deal.run_calls}
    pair = kernels.bella_cards(suit_mask(slate[at.TRUMP]), slate[at.TRUMP])
    for count, card in enumerate(at.cards_played(deal), 1):
        seat = slate[at.TURN]
        call = calls.pop(seat, 0)
        bella = seat == deal.bella and slate[BELLA] == at.NONE and pair >> card & 1
        yield slate, at.CARD | card | at.WITH_RUNS * bool(call) | at.WITH_BELLA * bella
        slate[CALL + seat] |= call
        if bella:
            note_bella(slate, seat)
        note_card(slate, card)
        if count == slate[at.SEATS] and deal.shown_runs:
            note_runs(slate, deal.shown_runs.seat, sum(deal.shown_runs.runs))


def _before_the_deal(view: SeatView) -> list[int]:
    slate = blank(view.rules)
    at.note_match(slate, view)
    for line in reversed(view.sheet):
        if line.outcome is not Outcome.VOID:
            break
        slate[VOID_DEALS] += 1
    if view.sheet:
        slate[POT] = view.sheet[-1].pot
        for side, score in enumerate(view.sheet[-1].seats[: view.rules.sides]):
            slate[BIDES + side] = score.bides
    return slate


def open_deal(slate: Slate, upcard: int) -> None:
    at.open_deal(slate, at.FIRST_ROUND, kernels.FIRST_CARDS, at.NONE)
    for field in range(UPCARD, CALL + 4):
        slate[field] = at.NONE if field < PASSES else 0
    slate[UPCARD] = upcard
    slate[_upcard_field(slate, slate[at.DEALER])] = 1 << upcard


def upcard_taker(slate: Slate, declarer: int) -> int:
    if slate[at.SEATS] < 4:
        return at.NONE
    return declarer if slate[UPCARD_TO_DECLARER] else slate[at.DEALER]


def _upcard_field(slate: Slate, declarer: int) -> int:
    taker = upcard_taker(slate, declarer)
    return at.GONE if taker == at.NONE else at.SHOWN + taker


def dealer_must_choose(slate: Slate) -> bool:
    return slate[FORCED_DEALER] != 0 or slate[VOID_DEALS] >= 2


def strikes(slate: Slate, side: int) -> int:
    return kernels.strikes(slate[BIDES + side], slate[BIDE_PENALTY])


def note_pass(slate: Slate) -> None:
    slate[PASSES] += 1
    if slate[PASSES] >= slate[at.SEATS]:
        slate[at.PHASE] = at.SECOND_ROUND if slate[PASSES] < 2 * slate[at.SEATS] else at.OVER
    at.pass_turn(slate)


def note_trump(slate: Slate, trump: int, bottom: int) -> None:
    slate[DECLARER], slate[at.TRUMP] = slate[at.TURN], trump
    slate[at.HAND_SIZE] += kernels.draw_size(slate[at.SEATS])
    slate[_upcard_field(slate, slate[at.DEALER])] = 0
    slate[_upcard_field(slate, slate[DECLARER])] = 1 << slate[UPCARD]
    if bottom != at.NONE:
        slate[at.GONE] |= 1 << bottom


def seven_and_upcard(slate: Slate) -> int:
    return 1 << slate[UPCARD] | 1 << ((slate[UPCARD] & ~7) + SEVEN)


def note_swap(slate: Slate, seat: int) -> None:
    slate[_upcard_field(slate, slate[DECLARER])] ^= seven_and_upcard(slate)
    slate[at.SHOWN + seat] |= 1 << slate[UPCARD]
    slate[SWAPPER] = seat


def begin_play(slate: Slate) -> None:
    slate[at.PHASE], slate[at.TURN] = at.PLAY, at.eldest(slate)


def heard_strength(value: int, top_rank: int) -> int:
    """Orders called runs from 1 to 16, by all that the table hears of them."""
    return 1 + top_rank + (8 if value == kernels.POLTINNIK else 0)


def heard_call(hand: int, trump: int) -> int:
    """What the table would hear of the hand's best run."""
    run = kernels.best_run(hand, trump)
    return heard_strength(kernels.run_value(run), kernels.run_top(run) & 7)


def note_runs(slate: Slate, seat: int, cards: int) -> None:
    slate[RUNNER], slate[RUN_POINTS] = seat, kernels.run_points(cards)
    slate[at.SHOWN + seat] |= cards


def note_bella(slate: Slate, seat: int) -> None:
    slate[BELLA] = seat
    slate[at.SHOWN + seat] |= kernels.bella_cards(suit_mask(slate[at.TRUMP]), slate[at.TRUMP])


def legal_cards(slate: Slate, hand: int) -> int:
    trick, overtrump = slate[at.TRICK], slate[OVERTRUMP] != 0
    return kernels.deberc_legal_cards(hand, trick, slate[at.LED], slate[at.TRUMP], overtrump)


def note_card(slate: Slate, card: int) -> None:
    if slate[at.LED] != at.NONE:
        played, trump = 1 << card, slate[at.TRUMP]
        for others in (suit_mask(trump), kernels.trumps_above(slate[at.TRICK], trump)):
            if not others & played and not legal_cards(slate, others | played) & played:
                slate[at.DENIED + slate[at.TURN]] |= others
    at.lay_card(slate, card)


def side_cards(slate: Slate, side: int) -> int:
    """The cards of a side's tricks."""
    taken = 0
    for seat in range(side, slate[at.SEATS], slate[at.SIDES]):
        taken |= slate[at.TAKEN + seat]
    return taken


def side_points(slate: Slate, side: int) -> int:
    """A side's deal points so far."""
    sides = slate[at.SIDES]
    return kernels.deal_points(
        side_cards(slate, side),
        slate[at.TRUMP],
        slate[at.PHASE] == at.OVER and slate[at.TURN] % sides == side,
        slate[RUN_POINTS] if slate[RUNNER] % sides == side else 0,
        slate[BELLA] != at.NONE and slate[BELLA] % sides == side,
    )
