"""Runs one match's machine: tells it what happens, and carries out what it asks for."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

import structlog
from opentelemetry.trace import Span

from trickhall.api.events.v1.events_pb2 import MatchLog, MatchSummary
from trickhall.api.table.v1.relay_pb2 import Attach
from trickhall.api.table.v1.table_pb2 import Command
from trickhall.matches.state import MatchState
from trickhall.rules import secret_turn
from trickhall.runtime import metrics, traces
from trickhall.wire.refusal import Refusal, try_again

from .bot_seats import BotSeats
from .cluster.links import Listener
from .front_door import FrontDoor
from .log.writer import Write, Writer
from .match import signals
from .match.history import History
from .match.machine import Machine
from .measures import MoveTrace
from .settings import TableSettings

log = structlog.get_logger()


class Surroundings(NamedTuple):
    """What a live match uses of its replica."""

    writer: Writer
    bots: BotSeats
    settings: TableSettings
    is_healthy: Callable[[], bool]
    door: FrontDoor
    lobby: FrontDoor
    forget: Callable[["LiveMatch"], None]


class LocalLink:
    """The `Link` to a match that is in this process."""

    __slots__ = ("_match", "listener")

    def __init__(self, match: "LiveMatch", listener: Listener) -> None:
        self._match = match
        self.listener = listener

    def send(self, command: Command) -> None:
        is_watched = metrics.enabled or traces.enabled
        trace = MoveTrace.of_person(command.traceparent) if is_watched else None
        self._match.feed_in_time(signals.Commanded(self, command, trace))

    def close(self, *, cut_off: bool = False) -> None:
        self._match.links.pop(self, None)
        self._match.feed(signals.Detached(self, cut_off))


class LiveMatch:
    """Nothing here awaits, so a caller that hangs up cannot interrupt a step half done."""

    def __init__(
        self, match_id: UUID, lease_id: int, history: History, around: Surroundings
    ) -> None:
        self.id = match_id
        self.machine = Machine(history, around.settings, _now())
        self.links: dict[LocalLink, None] = {}
        self.quiet_until = 0.0
        """The machine's own, or 0 since its last step. It spares most matches most ticks."""
        self._lease_id = lease_id
        self._around = around
        self._effects: deque[signals.Effect] = deque()
        self._put_off: list[signals.Commanded] = []
        self._is_running = False
        self._trace: MoveTrace | None = None
        self._bot: asyncio.Task[None] | None = None
        self._alarm: asyncio.TimerHandle | None = None

    @property
    def state(self) -> MatchState:
        return self.machine.state

    def attach(self, attach: Attach, listener: Listener) -> LocalLink:
        link = LocalLink(self, listener)
        self.links[link] = None
        self.feed(signals.Attached(link, attach))
        return link

    def needs_tick(self, now: float) -> bool:
        self.quiet_until = self.machine.quiet_until()
        return self.quiet_until <= now

    def tick(self, healthy_at: float | None) -> None:
        now = time.monotonic()
        open_at, lobby_away_at = self._around.door.open_at(now), self._around.lobby.shut_at(now)
        self.feed(signals.Ticked(healthy_at, self._lagging(), open_at, lobby_away_at))

    def evict(self, why: str = "the match is being read back") -> None:
        self.feed(signals.Evicted(try_again(why)))

    def feed_in_time(self, command: signals.Commanded) -> None:
        """Puts a move off until the writer would take it, or anything else happens here.

        Moves that are decided one after another find the code in the processor's caches.
        """
        if (after_window := self._around.writer.after_window) is None:
            self.feed(command)
        else:
            self._put_off.append(command)
            after_window.append(self._catch_up)

    def _lagging(self) -> list[LocalLink]:
        deadline = self.machine.clock.deadline or 0.0
        return [link for link in self.links if not link.listener.reachable_since(deadline)]

    def _catch_up(self) -> None:
        while self._put_off:
            self._step(self._put_off.pop(0))

    def feed(self, happened: signals.Input) -> None:
        self._catch_up()
        self._step(happened)

    def _step(self, happened: signals.Input) -> None:
        self.quiet_until = 0.0
        try:
            self._effects += self.machine.step(happened, _now())
        except Exception:
            log.exception("a match failed and will be read back", match_id=self.id)
            self.evict()
        # An effect may lead straight to another input, whose effects must come after the rest.
        if not self._is_running:
            self._is_running = True
            try:
                while self._effects:
                    effect = self._effects.popleft()
                    _RUNNERS[type(effect)](self, *effect)
            finally:
                self._is_running = False

    def _append(
        self,
        version: int,
        body: bytes,
        trace: MoveTrace | None,
        ending: tuple[MatchSummary, MatchLog] | None,
    ) -> None:
        def written(stored: bool) -> None:
            if not stored:
                self.evict()
                return
            if trace is not None:
                trace.committed()
            self._trace = trace
            self.feed(signals.Stored())
            self._trace = None
            if trace is not None:
                trace.told()

        if trace is not None:
            trace.committing(self.id, version)
        write = Write(self._lease_id, self.id, version, body, written)
        if ending is None:
            self._around.writer.append(write)
        else:
            self._around.writer.end_match(write, *ending, trace.span if trace else None)

    def _tell(self, link: LocalLink, response: bytes, version: int, answers: str) -> None:
        link.listener.hear(response, version, answers)

    def _close(self, link: LocalLink, refusal: Refusal | None) -> None:
        if link in self.links:
            del self.links[link]
            link.listener.closed(refusal)

    def _ask_bot(self, state: MatchState, seat: int | None) -> None:
        if self._bot is not None:
            self._bot.cancel()
            self._bot = None
        if seat is not None:
            # The answer joins the trace of the move that led to it, unless the turn is secret.
            cause = self._trace.span if self._trace else None
            span = None if secret_turn(state.game) else traces.child("bot move", cause)
            self._bot = asyncio.create_task(self._hear_bot(state, seat, span))

    async def _hear_bot(self, state: MatchState, seat: int, span: Span | None) -> None:
        try:
            move, actor = await self._around.bots.choose(state, seat, span)
        except Exception:
            log.exception("a bot failed", match_id=self.id)
            self.evict()
            return
        self._bot = None
        self.feed(signals.BotAnswered(state.turn_id, move, actor, span and MoveTrace(span)))

    def _wake_at(self, moment: float) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        wait = moment - time.monotonic()
        self._alarm = asyncio.get_running_loop().call_later(wait, self._ring, moment)

    def _ring(self, moment: float) -> None:
        if self._around.is_healthy():
            self.feed(signals.Woken(moment, self._lagging()))

    def _drop(self) -> None:
        self._ask_bot(self.state, None)
        if self._alarm is not None:
            self._alarm.cancel()
        self._around.forget(self)


def _now() -> signals.Now:
    return signals.Now(time.monotonic(), time.time_ns() // 1_000_000)


_RUNNERS: dict[type, Callable[..., Any]] = {
    signals.Append: LiveMatch._append,
    signals.Tell: LiveMatch._tell,
    signals.Refused: lambda _, refusal: metrics.count_refusal(refusal),
    signals.Close: LiveMatch._close,
    signals.AskBot: LiveMatch._ask_bot,
    signals.WakeAt: LiveMatch._wake_at,
    signals.Drop: LiveMatch._drop,
}
