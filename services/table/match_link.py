"""The owner's end of a link: who a caller is at a match, and what their requests do there."""

from collections.abc import Callable
from functools import partial

from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON
from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.rules import Move, seat_to_move
from trickhall.runtime import metrics, traces
from trickhall.wire.match import MatchState
from trickhall.wire.refusal import Refusal, rate_limited, try_again
from trickhall.wire.values import decode_move

from . import absences, referee, refusals
from .audience import Viewer
from .links import Listener
from .live_match import LiveMatch, SeatLimits
from .measures import Watch

MAX_BACKLOG = 256

_STREAMS = (relay.PURPOSE_PLAY, relay.PURPOSE_WATCH)
_ANYONES = (relay.PURPOSE_WATCH, relay.PURPOSE_LOOK)
_OURS = (relay.PURPOSE_WAKE, relay.PURPOSE_ABORT)
_LOBBYS = (relay.PURPOSE_ASK_AFTER, relay.PURPOSE_RELEASE_IF_AWAY, relay.PURPOSE_RELEASE)


class MatchLink:
    def __init__(self, match: LiveMatch, attach: relay.Attach, listener: Listener) -> None:
        """Raises a `Refusal` if the caller has no business at this match."""
        seat = match.people.get(attach.player_id)
        if seat is None and attach.purpose in _ANYONES:
            if not match.state.opened.setup.settings.allow_spectators:
                raise refusals.no_spectators()
        elif seat is None and attach.purpose not in _OURS:
            raise refusals.not_seated()

        self._match = match
        # The lobby's asking after someone must not pass for their arrival.
        is_theirs = attach.purpose not in _LOBBYS
        self._viewer = Viewer(listener, attach.player_id, seat if is_theirs else None)
        self._is_stream = attach.purpose in _STREAMS
        self._wants_snapshot = attach.purpose in (relay.PURPOSE_LOOK, *_LOBBYS)
        match.enter(self._viewer)
        try:
            self._begin(attach)
        except Refusal:
            match.exit(self._viewer)
            raise

    def send(self, command: pb.Command) -> None:
        try:
            wait = self._limits.commands.take()
            if wait or self._match.backlog >= MAX_BACKLOG:
                raise rate_limited("commands are coming too fast", wait or 1.0)
            move = decode_move(command.move)
            watch = (
                Watch.of_person(command.traceparent) if metrics.enabled or traces.enabled else None
            )
            self._match.submit(partial(self._act, command, move, watch))
        except Refusal as refusal:
            self._refuse(refusal, command)

    def close(self, *, cut_off: bool = False) -> None:
        if self._viewer.open:
            self._match.exit(self._viewer, cut_off=cut_off)

    @property
    def _seat(self) -> int:
        assert self._viewer.seat is not None
        return self._viewer.seat

    @property
    def _limits(self) -> SeatLimits:
        return self._match.limits[self._seat]

    def _begin(self, attach: relay.Attach) -> None:
        match = self._match
        if self._is_stream:
            if oldest := match.audience.replaced_by(self._viewer):
                match.dismiss(oldest, refusals.stream_replaced())
            match.audience.admit(self._viewer)
            time_left_ms = match.clock.time_left_ms()
            match.audience.catch_up(self._viewer, match.history, attach.after_version, time_left_ms)
        match attach.purpose:
            case relay.PURPOSE_PLAY:
                would_return = not attach.after_version and self._return(match.state)
                if would_return and not self._limits.returns.take():
                    self._decide(self._return)
            case relay.PURPOSE_RECLAIM:
                if self._seat in match.state.attendance.gone and not match.state.ending:
                    raise refusals.seat_given_up()
                if wait := self._limits.returns.take():
                    raise rate_limited("you have come and gone too often", wait)
                self._decide(self._return)
            case relay.PURPOSE_LEAVE:
                self._decide(partial(absences.leave, seat=self._seat))
            case relay.PURPOSE_RELEASE | relay.PURPOSE_RELEASE_IF_AWAY:
                seat = match.people[attach.player_id]
                if_away = attach.purpose == relay.PURPOSE_RELEASE_IF_AWAY
                self._decide(partial(absences.release, seat=seat, only_if_away=if_away))
            case relay.PURPOSE_ABORT:
                self._decide(referee.abort)
            case relay.PURPOSE_WAKE | relay.PURPOSE_LOOK | relay.PURPOSE_ASK_AFTER:
                self._finish()
            case relay.PURPOSE_WATCH | relay.PURPOSE_ACT:
                pass
            case _:
                raise try_again("the match's owner is of an earlier release")
        for command in attach.commands:
            self.send(command)
        if match.state.ending:
            self._finish()

    def _return(self, state: MatchState) -> absences.Events:
        return absences.reclaim(state, self._seat)

    def _decide(self, decide: Callable[[MatchState], absences.Events]) -> None:
        """Commits what is decided, if anything, and then ends a link that was for this alone."""
        if self._match.backlog >= MAX_BACKLOG:
            raise rate_limited("too many requests are waiting for the database", 1.0)
        self._match.submit_events(decide)
        if not self._is_stream:
            self._match.submit(self._finish)

    def _act(self, command: pb.Command, move: Move, watch: Watch | None = None) -> None:
        match, state = self._match, self._match.state
        digest = referee.digest_of(command.id)
        try:
            if state.ending or command.turn_id != state.turn_id:
                self._confirm_again(command, move, digest)
                return
            decision = referee.make_move(state, self._seat, move, ACTOR_PERSON, digest)
        except Refusal as refusal:
            self._refuse(refusal, command)
            return

        match.clock.stop_expecting(self._seat)
        if match.kept_seven or match.keeps_secret(move):
            match.kept_seven = match.kept_seven or decision
            match.submit_after_turn(partial(self._act, command, move))
        elif self._is_stream:
            match.commit(decision, self._viewer, command.id, watch)
        else:
            match.commit(decision, watch=watch)
            match.submit_after_turn(partial(self._act, command, move))

    def _confirm_again(self, command: pb.Command, move: Move, digest: int) -> None:
        """Gives a repeated command its first answer, and refuses any other that is late."""
        match, history = self._match, self._match.history
        commit = history.first_move_after(command.turn_id)
        if commit and commit.actor == ACTOR_PERSON and commit.command_digest == digest:
            if not history.remembers(commit.version - 1):
                match.rereads.count(self._viewer.player_id)
            before = next(history.states_from(commit.version - 1))
            if before.turn_id == command.turn_id and seat_to_move(before.game) == self._seat:
                if not referee.would_give(before, self._seat, move, commit.events[0]):
                    raise refusals.command_id_reused()
                confirmation = pb.Confirmation(command_id=command.id, version=commit.version)
                self._answer(
                    pb.PlayResponse(confirmation=confirmation).SerializeToString(), command
                )
                return
        raise refusals.match_over() if match.state.ending else refusals.stale_turn()

    def _refuse(self, refusal: Refusal, command: pb.Command) -> None:
        if self._is_stream:  # A call's refusal is counted as it leaves.
            metrics.count_refusal(refusal)
        self._answer(refusals.in_stream(refusal, command.id), command)

    def _answer(self, response: bytes, command: pb.Command) -> None:
        self._viewer.hear(response, answers=command.id)
        if not self._is_stream:
            self._finish()

    def _finish(self) -> None:
        match = self._match
        if self._wants_snapshot:
            match.audience.catch_up(self._viewer, match.history, 0, match.clock.time_left_ms())
        match.dismiss(self._viewer)
