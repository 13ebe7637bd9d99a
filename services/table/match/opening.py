"""The commits that a match starts with: its first deal, and any moves that are made for it."""

from collections.abc import Iterable, Sequence

from trickhall.api.game.v1.match_pb2 import ACTOR_OPERATOR, MatchSetup
from trickhall.matches.state import MatchState
from trickhall.rules import DealtCards, Move, legal_moves, seat_to_move, secret_turn_is_unheld
from trickhall.rules.shuffle import Shuffle
from trickhall.wire.events import Commit
from trickhall.wire.refusal import bad_request

from . import referee


def first_commits(
    setup: MatchSetup,
    seed: bytes,
    deals: tuple[DealtCards, ...],
    moves: Sequence[Move],
    now_ms: int,
    shuffles: tuple[Shuffle, ...] = (),
) -> list[Commit]:
    state = referee.enact(None, referee.open_match(setup, seed, deals, shuffles), now_ms)
    commits = [state.last]

    def commit(decision: referee.Decision) -> None:
        nonlocal state
        state = referee.enact(state, decision, now_ms)
        commits.append(state.last)

    for number, move in enumerate(moves):
        if secret_turn_is_unheld(state.game):
            commit(referee.close_secret_turn(state))
        if len(state.game.sheet) >= len(deals) and not shuffles:
            raise bad_request(f"staged_moves[{number}] lies beyond the staged deals")
        seat = seat_to_move(state.game)
        if seat is None or move not in legal_moves(state.game, seat):
            raise bad_request(f"staged_moves[{number}], {move}, is illegal")
        commit(referee.make_move(state, seat, move, ACTOR_OPERATOR))
    if state.ending:
        raise bad_request(f"the {len(moves)} staged moves end the match: leave some to be played")
    return commits


def moves_before(states: Iterable[MatchState], deal: int, move: int) -> list[Move]:
    """A match's moves up to a place in its record."""
    moves: list[Move] = []
    before = None
    for state in states:
        if before and state.last.actor:
            moves += filter(None, [state.last.events[0].move(before.game.dealt)])
        if (state.game.deal.number, state.moves_in_deal) == (deal, move):
            return moves
        before = state
    raise bad_request(f"repeat: the match has no move {move} in deal {deal}")
