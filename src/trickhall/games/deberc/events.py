"""The facts that only Deberc has."""

from dataclasses import dataclass

from ..cards import Cards, Suit, suit_of
from ..events import Event, with_deal
from ..moves import KEEP, PASS, SWAP, TAKE, Move, MoveKind
from ..state import DealtCards, Phase, ShownRuns, State
from .state import exchanged, swapped


@dataclass(frozen=True, slots=True)
class Passed(Event):
    seat: int

    is_common = True

    def applied_to(self, state: State) -> State:
        seats, passes = state.rules.seats, state.deal.passes + 1
        phase = Phase.FIRST_ROUND if passes < seats else Phase.SECOND_ROUND
        deal = state.deal._replace(passes=passes, phase=phase, turn=(self.seat + 1) % seats)
        return with_deal(state, deal)

    def move(self, cards: DealtCards) -> Move:
        return PASS


@dataclass(frozen=True, slots=True)
class TrumpChosen(Event):
    seat: int
    suit: Suit

    def applied_to(self, state: State) -> State:
        return with_deal(state, state.deal._replace(trump=self.suit, declarer=self.seat))

    def move(self, cards: DealtCards) -> Move:
        assert cards.upcard is not None
        return TAKE if self.suit == suit_of(cards.upcard) else Move(MoveKind.TRUMP, self.suit)


@dataclass(frozen=True, slots=True)
class CardsDrawn(Event):
    """Each seat takes up the later cards that were set aside for it in the deal."""

    exchanged_with: int | None = None
    """A seat that takes the dealer's cards, and gives the dealer its own."""

    def applied_to(self, state: State) -> State:
        dealt = state.dealt
        if self.exchanged_with is not None:
            draws = exchanged(dealt.draws, state.deal.dealer, self.exchanged_with)
            dealt = dealt._replace(draws=draws)
        hands = tuple(hand | draw for hand, draw in zip(state.hands, dealt.draws, strict=True))
        deal = state.deal._replace(bottom=dealt.bottom, hand_size=hands[0].bit_count())
        return state._replace(deal=deal, hands=hands, dealt=dealt)


@dataclass(frozen=True, slots=True)
class SevenOffered(Event):
    def applied_to(self, state: State) -> State:
        return with_deal(state, state.deal._replace(phase=Phase.SEVEN, turn=None))


@dataclass(frozen=True, slots=True)
class SevenSwapped(Event):
    seat: int

    def applied_to(self, state: State) -> State:
        deal = state.deal._replace(swapper=self.seat)
        return state._replace(deal=deal, hands=swapped(state.hands, deal))

    def move(self, cards: DealtCards) -> Move:
        return SWAP


@dataclass(frozen=True, slots=True)
class SevenKept(Event):
    seat: int

    is_secret = True

    def move(self, cards: DealtCards) -> Move:
        return KEEP


@dataclass(frozen=True, slots=True)
class DebercShown(Event):
    seat: int
    run: Cards


@dataclass(frozen=True, slots=True)
class RunsShown(Event):
    shown: ShownRuns

    def applied_to(self, state: State) -> State:
        return with_deal(state, state.deal._replace(shown_runs=self.shown))
