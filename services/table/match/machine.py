"""One match in its owner's memory: `step` takes what happened, and says what must be done.

A move is decided, appended, and only once it is stored applied and told. One commit is in flight at
a time, and whatever would decide another waits its turn in a queue.
"""

import math
from collections import deque
from collections.abc import Callable, Container, Hashable
from functools import partial
from typing import Any, NamedTuple, Protocol

from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON
from trickhall.api.table.v1.relay_pb2 import PURPOSE_ACT, Attach
from trickhall.api.table.v1.table_pb2 import Command
from trickhall.matches.results import summary_of
from trickhall.matches.state import MatchState
from trickhall.rules import Move, seat_to_move, secret_turn
from trickhall.wire.events import Actor, encode_commit
from trickhall.wire.refusal import Refusal, rate_limited
from trickhall.wire.values import decode_move

from . import referee, signals
from .audience import Audience
from .callers import Caller, Errand, SeatLimits, errand_of
from .clock import Clock
from .history import History
from .patience import Patience
from .referee import Decision
from .retries import first_answer
from .signals import Append, AskBot, Close, Drop, Effect, Now, WakeAt

MAX_BACKLOG = 256
NEW_MATCH_MS = 1000


class Waits(Protocol):
    """In seconds, as in table's settings."""

    reconnect_grace: float
    join_seconds: float
    away_grace: float
    heartbeat_seconds: float
    idle_seconds: float


class Request(NamedTuple):
    """A person's move, and who is waiting to hear of it."""

    caller: Caller
    seat: int
    command: Command
    move: Move


class InFlight(NamedTuple):
    after: MatchState
    body: bytes
    request: Request | None


class Held(NamedTuple):
    """An unseen answer to a secret turn. It is stored at the turn's end, so no time betrays it."""

    decision: Decision
    request: Request | None


class Machine:
    def __init__(self, history: History, waits: Waits, now: Now) -> None:
        """Its first effects come with those of the first step, which may be a mere tick."""
        state, setup = history.state, history.state.opened.setup
        self.history = history
        self.state = state
        is_new = now.wall_ms - state.started_at_ms < NEW_MATCH_MS
        self.clock = Clock(setup, waits.reconnect_grace, now.seconds, is_new)
        # Arrivals are not stored, so those who came to an earlier owner must have time to find us.
        to_join = waits.join_seconds + (0 if is_new else waits.reconnect_grace)
        self._patience = Patience(state, now.seconds, to_join, waits.away_grace)
        self._waits = waits
        self._limits = {seat: SeatLimits() for seat in referee.people_in(setup).values()}
        self._has_bots = len(self._limits) < len(setup.seats)
        self._effects: list[Effect] = []
        self._audience = Audience(self._effects)
        self._queue: deque[Callable[[], None]] = deque()
        self._after_turn: list[Request] = []
        self._in_flight: InFlight | None = None
        self._held: Held | None = None
        self._asked: tuple[int, int] | None = None
        """The turn and the seat that a bot is thinking about."""
        self._is_dropped = False
        self._now, self._wall_ms = now
        self._told_at = self._used_at = now.seconds
        self._start_clock()
        self._ask_bot()

    def step(self, happened: signals.Input, now: Now) -> list[Effect]:
        """After a `Drop`, only a match that has ended has any more to say: it answers callers."""
        if not self._is_dropped or self.state.ending:
            self._now, self._wall_ms = now
            if self._audience.callers:
                self._used_at = self._now
            _HANDLERS[type(happened)](self, *happened)
            while self._queue and not self._in_flight:
                self._queue.popleft()()
            if self.state.ending:
                self._drop(None)
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def quiet_until(self) -> float:
        """Before this moment a tick would do nothing, unless something else happens first."""
        moments = [self._told_at + self._waits.heartbeat_seconds, *self._patience.deadlines]
        if self.clock.deadline is not None:
            moments.append(self.clock.deadline)
        if self._is_idle(math.inf):
            moments.append(self._used_at + self._waits.idle_seconds)
        return min(moments)

    # Callers

    def _attached(self, link: Hashable, attach: Attach) -> None:
        try:
            caller = self._audience.callers[link] = Caller(link, attach, self.state)
        except Refusal as refusal:
            self._effects.append(Close(link, refusal))
            return
        if caller.seat is not None:
            self._patience.arrived(caller.seat)
            # A passing call does not show that the stream which an outage cut is back.
            if caller.is_stream and self.clock.arrived(caller.seat, self._now):
                self._restart_clock()
        try:
            if caller.is_stream:
                self._audience.admit(caller)
                time_left_ms = self.clock.time_left_ms(self._now)
                self._audience.catch_up(caller, self.history, attach.after_version, time_left_ms)
            errand = errand_of(attach, self.state, self._limits, self._now)
            if errand and self._is_swamped:
                raise rate_limited("too many requests are waiting for the database", 1.0)
        except Refusal as refusal:
            self._audience.dismiss(caller, refusal)
            return
        if errand:
            self._queue.append(partial(self._run_errand, errand))
        for command in attach.commands:
            self._commanded(link, command, None)
        if not caller.is_stream and attach.purpose != PURPOSE_ACT:
            if errand:
                self._queue.append(partial(self._finish, caller))
            else:
                self._finish(caller)

    def _commanded(self, link: Hashable, command: Command, trace: Any) -> None:
        if (caller := self._audience.callers.get(link)) is None or caller.seat is None:
            return
        try:
            wait = self._limits[caller.seat].commands.take_at(self._now)
            if wait or self._is_swamped:
                raise rate_limited("commands are coming too fast", wait or 1.0)
            request = Request(caller, caller.seat, command, decode_move(command.move))
        except Refusal as refusal:
            self._audience.refuse(caller, command.id, refusal)
        else:
            self._queue.append(partial(self._act, request, trace))

    def _detached(self, link: Hashable, cut_off: bool) -> None:
        if (caller := self._audience.callers.get(link)) is None:
            return
        self._audience.forget(caller)
        if cut_off and caller.seat is not None:
            self.clock.expect(caller.seat, self._now)
            if caller.seat in self.state.absent:
                self._patience.restart(self._now)
            if caller.seat in self.clock.waits_for:
                self._restart_clock()

    @property
    def _is_swamped(self) -> bool:
        return len(self._queue) + len(self._after_turn) >= MAX_BACKLOG

    def _finish(self, caller: Caller) -> None:
        if caller.is_open and caller.wants_snapshot:
            self._audience.catch_up(caller, self.history, 0, self.clock.time_left_ms(self._now))
        self._audience.dismiss(caller)

    # Deciding. Each of these comes from the queue, and commits once at most.

    def _act(self, request: Request, trace: Any = None) -> None:
        (caller, seat, command, move), state = request, self.state
        try:
            if state.ending or command.turn_id != state.turn_id:
                replays = self._limits[seat].replays
                version = first_answer(self.history, seat, command, move, replays, self._now)
                self._audience.confirm(caller, command.id, version)
                return
            first = self._held and self._held.request
            if first and (first.seat, first.command.id) == (seat, command.id):
                # It gets the answer of the one that is held, even if its maker has left since.
                self._after_turn.append(request)
                return
            digest = referee.digest_of(command.id)
            decision = referee.make_move(state, seat, move, ACTOR_PERSON, digest)
        except Refusal as refusal:
            self._audience.refuse(caller, command.id, refusal)
            return
        self.clock.moved(seat, caller.is_stream, self._now)
        if self._held:
            self._after_turn.append(request)
        else:
            self._commit_or_hold(move, decision, request, trace)

    def _play_for_bot(self, turn_id: int, move: Move, actor: Actor, trace: Any) -> None:
        state, seat = self.state, referee.bot_to_move(self.state)
        if turn_id == state.turn_id and seat is not None and not self._held:
            self._commit_or_hold(move, referee.make_move(state, seat, move, actor), None, trace)

    def _run_errand(self, errand: Errand) -> None:
        if events := errand(self.state):
            self._commit(Decision(events))

    def _commit_or_hold(
        self, move: Move, decision: Decision, request: Request | None, trace: Any
    ) -> None:
        if (secret := secret_turn(self.state.game)) is None:
            self._commit(decision, request, trace)
        elif move in secret.unseen and self.clock.deadline is not None:
            self._held = Held(decision, request)
            if self.clock.deadline <= self._now:
                self._effects.append(WakeAt(self.clock.deadline))
        else:  # Even a trace must not tell that the turn was anyone's.
            self._commit(decision, request)

    def _commit(
        self, decision: Decision, request: Request | None = None, trace: Any = None
    ) -> None:
        after = referee.enact(self.state, decision, self._wall_ms)
        body = encode_commit(after.last).SerializeToString()
        self._in_flight = InFlight(after, body, request)
        ending = (summary_of(after), self.history.log_with(body)) if after.ending else None
        self._effects.append(Append(after.version, body, trace, ending))

    # What follows from a commit

    def _stored(self) -> None:
        assert self._in_flight is not None
        before, (after, body, request) = self.state, self._in_flight
        self._in_flight = None
        self.history.append(body, after)
        self.state = after
        if after.turn_id != before.turn_id:
            self._end_turn()
            self._start_clock()
        elif self.clock.deadline is None and seat_to_move(after.game) in before.absent:
            # A running clock runs on, or leaving and returning would hold up the match for ever.
            self._start_clock()
        if before.absent or after.absent or self._has_bots:
            self._ask_bot()
        if before.absent or after.absent:
            self._patience.follow(after, self._now)
        self._tell(before, *((request.caller, request.command.id) if request else ()))

    def _end_turn(self) -> None:
        """Whoever was kept waiting for it is now late, or is repeating what has been stored."""
        if self._held and self._held.request:
            self._after_turn.insert(0, self._held.request)
        self._queue.extendleft(partial(self._act, late) for late in reversed(self._after_turn))
        self._after_turn, self._held = [], None

    def _tell(self, before: MatchState, mover: Caller | None = None, command_id: str = "") -> None:
        self._told_at, time_left_ms = self._now, self.clock.time_left_ms(self._now)
        self._audience.tell(before, self.state, time_left_ms, mover, command_id)

    def _ask_bot(self) -> None:
        seat = referee.bot_to_move(self.state)
        question = None if seat is None else (self.state.turn_id, seat)
        if question != self._asked:
            self._asked = question
            self._effects.append(AskBot(self.state, seat))

    def _bot_answered(self, *answer: Any) -> None:
        self._asked = None
        self._queue.append(partial(self._play_for_bot, *answer))

    # Time

    def _start_clock(self) -> None:
        self.clock.start(self.state, self._now)
        # Everyone waits out a secret turn, so it ends on time and not at the next tick.
        if self.clock.deadline is not None and secret_turn(self.state.game):
            self._effects.append(WakeAt(self.clock.deadline))

    def _restart_clock(self) -> None:
        if self.clock.deadline is not None:
            self._start_clock()
            self._tell(self.state)

    def _recovered(self) -> None:
        self._patience.restart(self._now)
        self._restart_clock()

    def _ticked(
        self,
        healthy_at: float | None,
        lagging: Container[Hashable],
        open_at: float,
        lobby_away_at: float,
    ) -> None:
        if healthy_at is not None and not self._in_flight:
            if self._patience.due(moment := min(healthy_at, open_at)) is not None:
                self._run_errand(partial(self._patience.run_out, moment=moment))
            elif self._has_run_out(healthy_at, lagging, open_at):
                if (seat := self._untold_seat(lobby_away_at)) is None:
                    self._time_out()
                else:
                    self.clock.expect(seat, self._now)
                    self._restart_clock()
        if self._told_at + self._waits.heartbeat_seconds < self._now:
            self._told_at = self._now
            self._audience.send_heartbeat(self.state.version)
        if self._is_idle(self._now):
            self._drop(None)

    def _woken(self, moment: float, lagging: Container[Hashable]) -> None:
        is_open = secret_turn(self.state.game) and not self._in_flight
        if is_open and self._has_run_out(moment, lagging, math.inf):
            self._time_out()

    def _time_out(self) -> None:
        held, self._held = self._held, None
        self._commit(*(held or Held(referee.time_out(self.state), None)))

    def _has_run_out(self, healthy_at: float, lagging: Container[Hashable], open_at: float) -> bool:
        """Only if a move that was sent in time would have got here."""
        deadline = self.clock.deadline
        if deadline is None or deadline > healthy_at:
            return False
        # A bot always answers, and what it chooses must not depend on how soon.
        if self._asked and self.state.opened.setup.seats[self._asked[1]].bot:
            return False
        awaited = self._callers_on_the_clock()
        # A secret turn that runs out counts against nobody, and everyone waits for it.
        if deadline > open_at and not awaited and not secret_turn(self.state.game):
            return False
        return not any(caller.link in lagging for caller in awaited)

    def _untold_seat(self, lobby_away_at: float) -> int | None:
        """The seat on the clock, if an outage may have kept its person from hearing of it."""
        if self._now - lobby_away_at >= self._waits.reconnect_grace or secret_turn(self.state.game):
            return None
        (seat,) = self.clock.waits_for
        knows = self._callers_on_the_clock() or self.state.attendance.own_moves[seat]
        return None if knows else seat

    def _callers_on_the_clock(self) -> list[Caller]:
        return [c for c in self._audience.callers.values() if c.seat in self.clock.waits_for]

    def _is_idle(self, now: float) -> bool:
        """Nothing will happen here until a person connects, and none has for a while."""
        if self.clock.runs or self._used_at + self._waits.idle_seconds >= now:
            return False
        return not (self._audience.callers or self._in_flight or self._asked or self.clock.deadline)

    def _drop(self, refusal: Refusal | None) -> None:
        was_dropped, self._is_dropped = self._is_dropped, True
        self._queue.clear()
        # First, so that a caller who attaches again at once does not find this match.
        if not was_dropped:
            self._effects.append(Drop())
        for caller in list(self._audience.callers.values()):
            self._audience.dismiss(caller, refusal)


_HANDLERS: dict[type, Callable[..., None]] = {
    signals.Attached: Machine._attached,
    signals.Commanded: Machine._commanded,
    signals.Detached: Machine._detached,
    signals.Stored: Machine._stored,
    signals.BotAnswered: Machine._bot_answered,
    signals.Ticked: Machine._ticked,
    signals.Woken: Machine._woken,
    signals.Recovered: Machine._recovered,
    signals.Evicted: Machine._drop,
}
