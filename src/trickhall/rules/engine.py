"""Decides moves for any game. Time and chance are inputs: nothing here waits or shuffles.

A match advances in three ways: `start_deal` while the phase is `DEALING`, `decide` while a seat
is to move, and `close_secret_turn` when a secret turn is nobody's.
"""

from trickhall.games.accounts import Account
from trickhall.games.catalog import Game, Rules, RulesError
from trickhall.games.events import DealStarted, Step
from trickhall.games.interface import Accounts, Dealing, Play, SecretTurn, modules_named
from trickhall.games.moves import Duty, Move, Reason
from trickhall.games.state import Deal, DealtCards, Phase, SeatView, State

DEALING: dict[Game, Dealing] = modules_named("dealing")
_PLAY: dict[Game, Play] = modules_named("rules")
_ACCOUNTS: dict[Game, Accounts] = modules_named("accounts")


def deal_count(rules: Rules) -> int | None:
    """How many deals a match has, or None if the score decides."""
    return DEALING[rules.game].deal_count(rules)


def new_match(rules: Rules, dealer: int) -> State:
    if not 0 <= dealer < rules.seats:
        raise RulesError(f"the dealer is a seat from 0 to {rules.seats - 1}, not {dealer}")
    return State(rules, Deal(number=0, dealer=dealer), hands=(0,) * rules.seats)


def start_deal(state: State, cards: DealtCards) -> Step:
    assert state.deal.phase is Phase.DEALING
    step = Step(state)
    trump = DEALING[state.rules.game].fixed_trump(state.rules, len(state.sheet))
    step.record(DealStarted(len(state.sheet), state.next_dealer, cards, trump))
    return step


def seat_to_move(state: State) -> int | None:
    """Whose move it is. Unlike `state.deal.turn`, this names a secret turn's holder too."""
    if (seat := state.deal.turn) is not None:
        return seat
    return secret.holder(state) if (secret := secret_turn(state)) else None


def legal_moves(state: State, seat: int) -> list[Move]:
    if seat != seat_to_move(state):
        return []
    return _PLAY[state.rules.game].legal_moves(state, seat)


def duties(state: State, seat: int) -> tuple[Duty, ...]:
    """Why the seat to move has no more legal moves than it has."""
    return _PLAY[state.rules.game].duties(state, seat)


def account_of(state: State) -> Account:
    """What the last line of the sheet was made of, in a state that has not dealt again since."""
    return _ACCOUNTS[state.rules.game].account(state)


def next_moves(state: State) -> list[Move]:
    """The legal moves of whichever seat is to move. Like `seat_to_move`, this is secret."""
    seat = seat_to_move(state)
    return [] if seat is None else legal_moves(state, seat)


def decide(state: State, seat: int, move: Move) -> Step | Reason:
    """What follows from a move, or why it is refused. The given state is left as it is."""
    if seat != seat_to_move(state):
        over = state.deal.phase in (Phase.DEALING, Phase.FINISHED)
        return Reason.DEAL_OVER if over else Reason.NOT_YOUR_TURN
    game = _PLAY[state.rules.game]
    if reason := game.refusal(state, seat, move):
        return reason
    step = Step(state)
    game.make(step, seat, move)
    return step


def secret_turn(state: State) -> SecretTurn | None:
    return _PLAY[state.rules.game].secret_turn(state) if state.deal.turn is None else None


def secret_turn_is_unheld(state: State) -> bool:
    return secret_turn(state) is not None and seat_to_move(state) is None


def close_secret_turn(state: State) -> Step:
    secret, step = secret_turn(state), Step(state)
    assert secret is not None
    assert secret.holder(state) is None
    secret.close(step)
    return step


def seat_view(state: State, seat: int) -> SeatView:
    legal = tuple(legal_moves(state, seat))
    return SeatView(state.rules, state.deal, state.sheet, seat, state.hands[seat], legal)
