"""Tells a command that is being repeated from one that is merely late."""

from trickhall import rules
from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON
from trickhall.api.table.v1.table_pb2 import Command
from trickhall.runtime.limits import TokenBucket
from trickhall.wire.refusal import rate_limited

from .. import refusals
from .history import History
from .referee import digest_of


def first_answer(
    history: History,
    seat: int,
    command: Command,
    move: rules.Move,
    replays: TokenBucket,
    now: float,
) -> int:
    """The version at which a command for a turn that has passed took effect, or its `Refusal`."""
    commit = history.first_move_after(command.turn_id)
    if commit and commit.actor == ACTOR_PERSON and commit.command_digest == digest_of(command.id):
        if not history.remembers(commit.version - 1) and (wait := replays.take_at(now)):
            raise rate_limited("too many requests for a match's past", wait)
        before = next(history.states_from(commit.version - 1))
        if before.turn_id == command.turn_id and rules.seat_to_move(before.game) == seat:
            outcome = rules.decide(before.game, seat, move)
            if isinstance(outcome, rules.Reason) or outcome.events[0] != commit.events[0]:
                raise refusals.command_id_reused()
            return commit.version
    raise refusals.match_over() if history.state.ending else refusals.stale_turn()
