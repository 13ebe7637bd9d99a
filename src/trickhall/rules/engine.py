"""Decides moves for either game. Time and chance are inputs: nothing here waits or shuffles.

A match advances in three ways: `start_deal` while the phase is `DEALING`, `decide` while a seat
is to move, and `close_secret_turn` when a secret turn is nobody's.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from . import deberc, trick_call
from .cards import Card, Suit
from .events import DealStarted, Step
from .moves import KEEP, SWAP, Move, Reason
from .state import Deal, DealtCards, Game, Phase, Rules, RulesError, SeatView, State


class GameRules(Protocol):
    """What each game's module provides."""

    @property
    def TRUMP(self) -> Suit | None: ...  # noqa: N802
    def deck(self, rules: Rules) -> list[Card]: ...
    def hand_size(self, deal_number: int) -> int: ...
    def hand_out(
        self, rules: Rules, number: int, dealer: int, shuffled: Sequence[Card]
    ) -> DealtCards: ...
    def legal_moves(self, state: State, seat: int) -> list[Move]: ...
    def refusal(self, state: State, seat: int, move: Move) -> Reason | None: ...
    def make(self, step: Step, seat: int, move: Move) -> None: ...


GAMES: dict[Game, GameRules] = {Game.TRICK_CALL: trick_call, Game.DEBERC: deberc}


class SecretTurn(NamedTuple):
    """A turn of fixed length, of which the other seats must not learn whose it is, if anyone's."""

    default: Move
    """What no answer means."""
    unseen: frozenset[Move]
    """Answers that nobody else may learn of, even by their time."""


_THE_SEVEN = SecretTurn(SWAP, frozenset({KEEP}))


def new_match(rules: Rules, dealer: int) -> State:
    if not 0 <= dealer < rules.seats:
        raise RulesError(f"the dealer is a seat from 0 to {rules.seats - 1}, not {dealer}")
    return State(rules, Deal(number=0, dealer=dealer), hands=(0,) * rules.seats)


def start_deal(state: State, cards: DealtCards) -> Step:
    assert state.deal.phase is Phase.DEALING
    step = Step(state)
    trump = GAMES[state.rules.game].TRUMP
    step.record(DealStarted(len(state.sheet), state.next_dealer, cards, trump))
    return step


def seat_to_move(state: State) -> int | None:
    """Whose move it is. Unlike `state.deal.turn`, this names the seven's holder: it is secret."""
    return deberc.seven_holder(state) if state.deal.phase is Phase.SEVEN else state.deal.turn


def legal_moves(state: State, seat: int) -> list[Move]:
    if seat != seat_to_move(state):
        return []
    return GAMES[state.rules.game].legal_moves(state, seat)


def next_moves(state: State) -> list[Move]:
    """The legal moves of whichever seat is to move. Like `seat_to_move`, this is secret."""
    seat = seat_to_move(state)
    return [] if seat is None else legal_moves(state, seat)


def decide(state: State, seat: int, move: Move) -> Step | Reason:
    """What follows from a move, or why it is refused. The given state is left as it is."""
    if seat != seat_to_move(state):
        over = state.deal.phase in (Phase.DEALING, Phase.FINISHED)
        return Reason.DEAL_OVER if over else Reason.NOT_YOUR_TURN
    game = GAMES[state.rules.game]
    if reason := game.refusal(state, seat, move):
        return reason
    step = Step(state)
    game.make(step, seat, move)
    return step


def secret_turn(state: State) -> SecretTurn | None:
    return _THE_SEVEN if state.deal.phase is Phase.SEVEN else None


def secret_turn_is_unheld(state: State) -> bool:
    return secret_turn(state) is not None and seat_to_move(state) is None


def close_secret_turn(state: State) -> Step:
    assert secret_turn_is_unheld(state)
    step = Step(state)
    deberc.begin_play(step)
    return step


def seat_view(state: State, seat: int) -> SeatView:
    legal = tuple(legal_moves(state, seat))
    return SeatView(state.rules, state.deal, state.sheet, seat, state.hands[seat], legal)
