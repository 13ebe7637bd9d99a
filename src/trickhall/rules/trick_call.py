"""Trick Call: eight deals of one to eight cards, in which each seat bids its exact tricks."""

from collections.abc import Sequence

from . import kernels
from .cards import Card, cards_in, mask_of
from .events import BidMade, CardPlayed, DealScored, MatchFinished, PlayBegan, Step
from .moves import CARD_MOVES, Move, MoveKind, Reason
from .state import (
    Deal,
    DealtCards,
    Outcome,
    Phase,
    Rules,
    ScoreLine,
    SeatScore,
    State,
    places_by,
)
from .tricks import award_trick, card_refusal

DEALS = 8
TRUMP = kernels.TRICK_CALL_TRUMP


def deck(rules: Rules) -> list[Card]:
    return cards_in(kernels.trick_call_deck(rules.seats))


def hand_size(deal_number: int) -> int:
    return deal_number + 1


def hand_out(rules: Rules, number: int, dealer: int, shuffled: Sequence[Card]) -> DealtCards:
    size = hand_size(number)
    return DealtCards(
        tuple(mask_of(shuffled[seat * size : (seat + 1) * size]) for seat in range(rules.seats))
    )


def barred_bid(deal: Deal) -> int | None:
    """The bid that the seat to move may not make, which only the dealer ever has."""
    if deal.phase is not Phase.BIDDING or deal.turn != deal.dealer:
        return None
    barred = kernels.trick_call_barred_bid(deal.hand_size, sum(deal.bids))
    return barred if barred >= 0 else None


def bid_of(deal: Deal, seat: int, seats: int) -> int | None:
    position = (seat - deal.dealer - 1) % seats
    return deal.bids[position] if position < len(deal.bids) else None


def legal_moves(state: State, seat: int) -> list[Move]:
    deal = state.deal
    if deal.phase is Phase.BIDDING:
        barred = barred_bid(deal)
        return [Move(MoveKind.BID, bid) for bid in range(deal.hand_size + 1) if bid != barred]
    cards = kernels.following_cards(state.hands[seat], deal.led)
    return [CARD_MOVES[card] for card in cards_in(cards)]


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
    if move.value == barred_bid(deal):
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
    award_trick(step, kernels.trick_call_winning_card(mask_of(deal.trick), deal.led))
    if step.state.hands[seat]:
        return
    step.record(DealScored(_score_line(step.state)))
    if len(step.state.sheet) == DEALS:
        step.record(MatchFinished(places_by(list(step.state.totals))))


def _score_line(state: State) -> ScoreLine:
    deal, seats = state.deal, state.rules.seats
    scores = []
    for seat, (total, tricks) in enumerate(zip(state.totals, deal.tricks_won(seats), strict=True)):
        bid = bid_of(deal, seat, seats)
        assert bid is not None
        change = kernels.trick_call_score(bid, tricks)
        scores.append(SeatScore(change, total + change, tricks, bid))
    return ScoreLine(deal.number, deal.dealer, Outcome.SCORED, tuple(scores), TRUMP)
