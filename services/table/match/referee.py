"""Turns what people, bots and clocks do into events. Pure: it stores and sends nothing."""

import zlib
from typing import NamedTuple

from trickhall import rules
from trickhall.api.game.v1 import match_pb2
from trickhall.bots import plain_move
from trickhall.games.events import MatchFinished
from trickhall.matches.results import judge
from trickhall.matches.state import MatchState, apply_commit, first_state, next_deal, with_next_deal
from trickhall.rules import DealtCards, Move, Reason, State
from trickhall.rules.shuffle import Shuffle
from trickhall.wire.events import (
    Actor,
    Commit,
    LogEvent,
    MatchOpened,
    MatchStopped,
    SeatReclaimed,
)

from .. import refusals
from . import absences


class Decision(NamedTuple):
    """The makings of one commit. A move, if there is one, is its first event."""

    events: tuple[LogEvent, ...]
    actor: Actor = match_pb2.ACTOR_UNSPECIFIED
    command_digest: int = 0
    game: State | None = None
    """The game after the events, where deciding has worked that out already."""


def digest_of(command_id: str) -> int:
    """Only ids that answer the same turn from the same seat are compared, so 32 bits will do."""
    return zlib.crc32(command_id.encode())


def people_in(setup: match_pb2.MatchSetup) -> dict[str, int]:
    """Each person's seat, by player id."""
    return {who.player_id: seat for seat, who in enumerate(setup.seats) if who.player_id}


def is_bot(state: MatchState, seat: int) -> bool:
    return seat in state.absent or not state.opened.setup.seats[seat].player_id


def bot_to_move(state: MatchState) -> int | None:
    if state.ending or absences.is_deserted(state):
        return None
    seat = rules.seat_to_move(state.game)
    return seat if seat is not None and is_bot(state, seat) else None


def open_match(
    setup: match_pb2.MatchSetup,
    seed: bytes,
    staged: tuple[DealtCards, ...] = (),
    shuffles: tuple[Shuffle, ...] = (),
) -> Decision:
    opened = MatchOpened(setup, seed, rules.RULES_VERSION, staged, shuffles)
    return Decision((opened, *next_deal(opened, first_state(opened)).events))


def make_move(
    state: MatchState, seat: int, move: Move, actor: Actor, command_digest: int = 0
) -> Decision:
    if actor == match_pb2.ACTOR_PERSON and state.absent and seat in state.attendance.gone:
        raise refusals.seat_given_up()
    outcome = rules.decide(state.game, seat, move)
    if isinstance(outcome, Reason):
        raise refusals.illegal(outcome)
    step = with_next_deal(state.opened, outcome)
    events: tuple[LogEvent, ...] = tuple(step.events)
    # Coming back with the answer to a secret turn would show whose it was.
    is_back = seat in state.absent and actor == match_pb2.ACTOR_PERSON
    if is_back and not rules.secret_turn(state.game):
        events = (events[0], SeatReclaimed(seat), *events[1:])
    return Decision(events, actor, command_digest, step.state)


def time_out(state: MatchState) -> Decision:
    """What happens when the time for a turn runs out with no answer."""
    seat = rules.seat_to_move(state.game)
    if seat is None:
        return close_secret_turn(state)
    actor = match_pb2.ACTOR_FALLBACK if is_bot(state, seat) else match_pb2.ACTOR_TIMEOUT
    if secret := rules.secret_turn(state.game):
        return make_move(state, seat, secret.default, actor)
    decision = make_move(state, seat, plain_move(rules.seat_view(state.game, seat)), actor)
    is_over = isinstance(decision.events[-1], MatchFinished)
    if is_over or actor != match_pb2.ACTOR_TIMEOUT:
        return decision
    return decision._replace(events=decision.events + absences.time_out(state, seat))


def close_secret_turn(state: MatchState) -> Decision:
    return Decision(tuple(with_next_deal(state.opened, rules.close_secret_turn(state.game)).events))


def abort(state: MatchState) -> tuple[LogEvent, ...]:
    return () if state.ending else (MatchStopped(match_pb2.ENDING_ABORTED),)


def stop_for_contest(state: MatchState, *, cancelled: bool) -> tuple[LogEvent, ...]:
    if state.ending or not state.opened.setup.HasField("contest"):
        return ()
    if cancelled:
        return (MatchStopped(match_pb2.ENDING_ABORTED, match_pb2.END_REASON_CANCELLED),)
    return (MatchStopped(match_pb2.ENDING_ABANDONED, match_pb2.END_REASON_TIME_LIMIT),)


def enact(state: MatchState | None, decision: Decision, at_ms: int) -> MatchState:
    """The state after a decision. Its `last` is the commit to store."""
    version = state.version + 1 if state else 1
    commit = Commit(version, at_ms, decision.events, decision.actor, decision.command_digest)
    after = apply_commit(state, commit, decision.game)
    return after._replace(last=commit._replace(result=judge(after))) if after.ending else after
