"""A match that deals for itself, for programs that play without a server."""

from collections.abc import Sequence

from trickhall.errors import TrickhallError
from trickhall.games.catalog import Rules
from trickhall.games.events import Event, Step
from trickhall.games.moves import Move, Reason, parse_move
from trickhall.games.state import Phase, SeatView, State

from .engine import (
    close_secret_turn,
    decide,
    new_match,
    next_moves,
    seat_to_move,
    seat_view,
    secret_turn_is_unheld,
    start_deal,
)
from .shuffle import Shuffle, drawn_dealer, shuffle_for, shuffled_deal


class IllegalMove(TrickhallError, ValueError):
    def __init__(self, move: Move, reason: Reason) -> None:
        super().__init__(f"{move}: {reason.value}")
        self.reason = reason


def deal_from_seed(state: State, seed: bytes, shuffles: Sequence[Shuffle] = ()) -> Step:
    number = len(state.sheet)
    seed, suits = shuffle_for(seed, shuffles, number)
    return start_deal(state, shuffled_deal(seed, state.rules, number, state.next_dealer, suits))


class Match:
    """Plays a match from a seed. Until it is finished, some seat is always to move."""

    def __init__(
        self, rules: Rules, seed: bytes, dealer: int | None = None, shuffles: Sequence[Shuffle] = ()
    ) -> None:
        self.seed = seed
        self._shuffles = shuffles
        self.events: list[Event] = []
        self.state = new_match(rules, drawn_dealer(seed, rules.seats) if dealer is None else dealer)
        self._advance(Step(self.state))

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the match is finished."""
        return seat_to_move(self.state)

    @property
    def legal(self) -> list[Move]:
        return next_moves(self.state)

    def view(self, seat: int) -> SeatView:
        return seat_view(self.state, seat)

    def play(self, move: Move | str) -> None:
        """Makes the next move, or raises `IllegalMove` and changes nothing."""
        if isinstance(move, str):
            move = parse_move(move)
        seat = self.turn
        outcome = Reason.DEAL_OVER if seat is None else decide(self.state, seat, move)
        if isinstance(outcome, Reason):
            raise IllegalMove(move, outcome)
        self._advance(outcome)

    def _advance(self, step: Step) -> None:
        self.events += step.events
        self.state = step.state
        if secret_turn_is_unheld(self.state):
            self._advance(close_secret_turn(self.state))
        elif self.state.deal.phase is Phase.DEALING:
            self._advance(deal_from_seed(self.state, self.seed, self._shuffles))
