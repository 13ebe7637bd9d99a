"""Trick mechanics that the games share."""

from .cards import Card
from .events import Step, TrickWon
from .kernels import following_cards
from .moves import Duty, Reason
from .state import State, Trick


def card_refusal(state: State, seat: int, card: Card) -> Reason | None:
    hand = state.hands[seat]
    if not 0 <= card < 32 or not hand >> card & 1:
        return Reason.CARD_NOT_HELD
    if not following_cards(hand, state.deal.led) >> card & 1:
        return Reason.MUST_FOLLOW_SUIT
    return None


def duty_to_follow(state: State, seat: int) -> tuple[Duty, ...]:
    hand = state.hands[seat]
    return () if following_cards(hand, state.deal.led) == hand else (Duty.FOLLOW_SUIT,)


def award_trick(step: Step, winning_card: Card) -> None:
    deal = step.state.deal
    winner = (deal.leader + deal.trick.index(winning_card)) % len(deal.trick)
    step.record(TrickWon(Trick(deal.leader, deal.trick, winner)))
