"""Trick Call's moves: each seat bids its exact tricks, and then need only follow suit."""

from ..cards import cards_in, mask_of
from ..events import CardPlayed, PlayBegan, Step
from ..kernels import following_cards
from ..moves import CARD_MOVES, Duty, Move, MoveKind, Reason
from ..state import Phase, State
from ..tricks import award_trick, card_refusal, duty_to_follow
from .events import BidMade
from .kernels import trick_call_winning_card
from .scoring import score_deal
from .state import barred_bid


def secret_turn(state: State) -> None:
    return None


def legal_moves(state: State, seat: int) -> list[Move]:
    deal = state.deal
    if deal.phase is Phase.BIDDING:
        barred = barred_bid(state.rules, deal)
        return [Move(MoveKind.BID, bid) for bid in range(deal.hand_size + 1) if bid != barred]
    cards = following_cards(state.hands[seat], deal.led)
    return [CARD_MOVES[card] for card in cards_in(cards)]


def duties(state: State, seat: int) -> tuple[Duty, ...]:
    if state.deal.phase is Phase.PLAY:
        return duty_to_follow(state, seat)
    return () if barred_bid(state.rules, state.deal) is None else (Duty.AVOID_BID,)


def refusal(state: State, seat: int, move: Move) -> Reason | None:
    deal = state.deal
    if deal.phase is Phase.PLAY:
        if move.kind != MoveKind.CARD or move.runs or move.bella:
            return Reason.WRONG_PHASE
        return card_refusal(state, seat, move.value)
    if move.kind != MoveKind.BID:
        return Reason.WRONG_PHASE
    if not 0 <= move.value <= deal.hand_size:
        return Reason.BID_OUT_OF_RANGE
    if move.value == barred_bid(state.rules, deal):
        return Reason.BID_FORBIDDEN
    return None


def make(step: Step, seat: int, move: Move) -> None:
    """Records a legal move and all that follows from it."""
    seats = step.state.rules.seats
    if move.kind == MoveKind.BID:
        step.record(BidMade(seat, move.value))
        if seat == step.state.deal.dealer:
            step.record(PlayBegan(leader=(seat + 1) % seats))
        return

    step.record(CardPlayed(seat, move.value))
    deal = step.state.deal
    if len(deal.trick) < seats:
        return
    assert deal.trump is not None
    award_trick(step, trick_call_winning_card(mask_of(deal.trick), deal.led, deal.trump))
    if not step.state.hands[seat]:
        score_deal(step)
