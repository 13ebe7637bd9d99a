"""Deberc: choosing trump, the seven, runs and bella, and the play of the cards."""

from ..cards import SUIT_MASKS, SUITS, Cards, Suit, cards_in, mask_of, rank_of, suit_of
from ..events import CardPlayed, PlayBegan, Step
from ..interface import SecretTurn
from ..moves import KEEP, PASS, SWAP, TAKE, Duty, Move, MoveKind, Reason
from ..state import Phase, RunCall, ShownRuns, State
from ..tricks import award_trick, card_refusal, duty_to_follow
from . import kernels
from .events import (
    CardsDrawn,
    DebercShown,
    Passed,
    RunsShown,
    SevenKept,
    SevenOffered,
    SevenSwapped,
    TrumpChosen,
)
from .scoring import score_deal, score_deberc, score_void_deal
from .state import follows_two_voids, seven_holder, trump_of, upcard_of, upcard_taker

_KINDS_BY_PHASE = {
    Phase.FIRST_ROUND: (MoveKind.PASS, MoveKind.TAKE),
    Phase.SECOND_ROUND: (MoveKind.PASS, MoveKind.TRUMP),
    Phase.SEVEN: (MoveKind.SWAP, MoveKind.KEEP),
    Phase.PLAY: (MoveKind.CARD,),
}


def secret_turn(state: State) -> SecretTurn | None:
    return _THE_SEVEN if state.deal.phase is Phase.SEVEN else None


def legal_moves(state: State, seat: int) -> list[Move]:
    deal = state.deal
    match deal.phase:
        case Phase.FIRST_ROUND:
            return [PASS, TAKE]
        case Phase.SECOND_ROUND:
            refused = suit_of(upcard_of(deal))
            suits = [Move(MoveKind.TRUMP, suit) for suit in SUITS if suit != refused]
            return suits if _must_choose(state, seat) else [PASS, *suits]
        case Phase.SEVEN:
            return [SWAP, KEEP]
        case _:
            has_runs = _may_call_runs(state, seat)
            bella_cards = kernels.bella_cards(state.hands[seat], trump_of(deal))
            return [
                Move(MoveKind.CARD, card, runs, bella)
                for card in cards_in(_legal_cards(state, seat))
                for runs in ((False, True) if has_runs else (False,))
                for bella in ((False, True) if bella_cards >> card & 1 else (False,))
            ]


def duties(state: State, seat: int) -> tuple[Duty, ...]:
    deal = state.deal
    if deal.phase is Phase.SECOND_ROUND and _must_choose(state, seat):
        forced = state.rules.forced_dealer
        return (Duty.CHOOSE_AS_FORCED_DEALER if forced else Duty.CHOOSE_AFTER_VOID_DEALS,)
    if not deal.trick:
        return ()
    barred, trumps = state.hands[seat] & ~_legal_cards(state, seat), SUIT_MASKS[trump_of(deal)]
    of_suit = duty_to_follow(state, seat) or ((Duty.TRUMP,) if barred & ~trumps else ())
    plays_trump = not state.hands[seat] & ~barred & ~trumps
    return (*of_suit, Duty.OVERTRUMP) if plays_trump and barred & trumps else of_suit


def refusal(state: State, seat: int, move: Move) -> Reason | None:
    deal = state.deal
    if move.kind not in _KINDS_BY_PHASE[deal.phase]:
        return Reason.WRONG_PHASE
    if move.kind == MoveKind.CARD:
        return card_refusal(state, seat, move.value) or _play_refusal(state, seat, move)
    if move.kind == MoveKind.TRUMP and (
        move.value not in SUITS or move.value == suit_of(upcard_of(deal))
    ):
        return Reason.SUIT_REFUSED
    if move.kind == MoveKind.PASS and deal.phase is Phase.SECOND_ROUND:
        return Reason.DEALER_MUST_CHOOSE if _must_choose(state, seat) else None
    return None


def make(step: Step, seat: int, move: Move) -> None:
    """Records a legal move and all that follows from it."""
    match move.kind:
        case MoveKind.CARD:
            _play(step, seat, move)
        case MoveKind.PASS:
            step.record(Passed(seat))
            if step.state.deal.passes == 2 * step.state.rules.seats:
                score_void_deal(step)
        case MoveKind.TAKE:
            _choose_trump(step, seat, suit_of(upcard_of(step.state.deal)))
            if step.state.rules.seven_swap:
                # Offered whether or not anyone holds it, so that the offer tells nothing.
                step.record(SevenOffered())
            else:
                _begin_play(step)
        case MoveKind.TRUMP:
            _choose_trump(step, seat, move.value)
            _begin_play(step)
        case _:
            step.record(SevenSwapped(seat) if move.kind == MoveKind.SWAP else SevenKept(seat))
            _begin_play(step)


def _begin_play(step: Step) -> None:
    """Eldest leads, unless a hand holds a deberc and so wins the match."""
    state = step.state
    for seat, hand in enumerate(state.hands):
        if run := kernels.deberc_run(hand, trump_of(state.deal)):
            step.record(DebercShown(seat, run))
            score_deberc(step, seat)
            return
    step.record(PlayBegan(leader=(state.deal.dealer + 1) % state.rules.seats))


def _choose_trump(step: Step, seat: int, suit: Suit) -> None:
    step.record(TrumpChosen(seat, suit))
    dealer = step.state.deal.dealer
    taker = upcard_taker(step.state.rules, dealer, seat)
    step.record(CardsDrawn(None if taker == dealer else taker))


def _play(step: Step, seat: int, move: Move) -> None:
    trump = trump_of(step.state.deal)
    call = None
    if move.runs:
        run = kernels.best_run(step.state.hands[seat], trump)
        call = RunCall(seat, kernels.run_value(run), rank_of(kernels.run_top(run)))
    step.record(CardPlayed(seat, move.value, call, move.bella))

    deal = step.state.deal
    if len(deal.trick) < step.state.rules.seats:
        return
    award_trick(step, kernels.deberc_winning_card(mask_of(deal.trick), deal.led, trump))
    if deal.run_calls and not deal.tricks:
        step.record(RunsShown(_winning_runs(step.state)))
    if not step.state.hands[seat]:
        score_deal(step)


def _winning_runs(state: State) -> ShownRuns:
    """The runs of the seat with the best call, just after the first trick."""
    first, trump = state.deal.tricks[0], trump_of(state.deal)

    def hand_before(seat: int) -> Cards:
        return state.hands[seat] | 1 << first.cards[(seat - first.leader) % state.rules.seats]

    # Calls stand in order from eldest, and `max` keeps the first of equals.
    seat = max(
        (call.seat for call in state.deal.run_calls),
        key=lambda seat: kernels.run_strength(kernels.best_run(hand_before(seat), trump), trump),
    )
    rest = hand = hand_before(seat)
    runs = []
    while run := kernels.first_run(rest):
        runs.append(run)
        rest ^= run
    return ShownRuns(seat, tuple(runs), kernels.run_points(hand))


def _play_refusal(state: State, seat: int, move: Move) -> Reason | None:
    trump, card = trump_of(state.deal), move.value
    if not _legal_cards(state, seat) >> card & 1:
        return Reason.MUST_OVERTRUMP if suit_of(card) == trump else Reason.MUST_TRUMP
    if move.runs and not _may_call_runs(state, seat):
        return Reason.NO_RUNS_TO_CALL
    if move.bella and not kernels.bella_cards(state.hands[seat], trump) >> card & 1:
        return Reason.NO_BELLA_TO_CALL
    return None


def _legal_cards(state: State, seat: int) -> Cards:
    deal = state.deal
    return kernels.deberc_legal_cards(
        state.hands[seat],
        mask_of(deal.trick),
        deal.led,
        trump_of(deal),
        state.rules.always_overtrump,
    )


def _may_call_runs(state: State, seat: int) -> bool:
    return not state.deal.tricks and bool(kernels.first_run(state.hands[seat]))


def _must_choose(state: State, seat: int) -> bool:
    is_forced = state.rules.forced_dealer or follows_two_voids(state.sheet)
    return is_forced and seat == state.deal.dealer


_THE_SEVEN = SecretTurn(
    default=SWAP,
    unseen=frozenset({KEEP}),
    holder=lambda state: seven_holder(state.hands, state.deal),
    close=_begin_play,
)
