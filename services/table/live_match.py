"""One match in its owner's memory: decide, commit, apply, tell.

Only one commit is in flight at a time, and whatever arrives meanwhile waits its turn. Nothing
here awaits, so a caller that hangs up cannot interrupt a step half done.
"""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from uuid import UUID

import structlog

from trickhall.rules import Move, Phase, seat_to_move
from trickhall.rules.moves import KEEP
from trickhall.runtime.limits import Limit, TokenBucket
from trickhall.wire.events import encode_commit
from trickhall.wire.match import MatchState
from trickhall.wire.refusal import Refusal, try_again
from trickhall.wire.results import summary_of

from . import absences, referee
from .audience import Audience, Viewer
from .bot_seats import BotSeats
from .bot_turn import BotMove, BotTurn
from .clock import Clock
from .history import History
from .measures import Watch
from .patience import Patience
from .referee import Decision
from .settings import TableSettings
from .writer import Write, Writer

log = structlog.get_logger()


class Surroundings(NamedTuple):
    """What a live match uses of its replica."""

    writer: Writer
    bots: BotSeats
    rereads: Limit
    settings: TableSettings
    is_healthy: Callable[[], bool]
    forget: Callable[["LiveMatch"], None]


class SeatLimits:
    """What one seat may ask of one match. A whole match at a machine's speed fits the burst."""

    def __init__(self) -> None:
        self.commands = TokenBucket(per_second=50, burst=500)
        self.returns = TokenBucket(per_second=0.2, burst=10)


class LiveMatch:
    def __init__(self, match_id: UUID, epoch: int, history: History, around: Surroundings) -> None:
        setup, settings = history.state.opened.setup, around.settings
        self.id = match_id
        self.history = history
        self.people = referee.people_in(setup)
        self.limits = {seat: SeatLimits() for seat in self.people.values()}
        self.rereads = around.rereads
        self.audience = Audience()
        self.clock = Clock(setup, settings.reconnect_grace)
        self.used_at = time.monotonic()
        self.patience = Patience(
            history.state, self.used_at, settings.join_seconds, settings.away_grace
        )
        self.kept_seven: Decision | None = None
        """A `keep`, which is stored only when the window closes, so that its time tells nothing."""
        self._epoch = epoch
        self._around = around
        self._bot = BotTurn(setup, around.bots)
        self._callers: set[Viewer] = set()
        self._jobs: deque[Callable[[], None]] = deque()
        self._after_turn: list[Callable[[], None]] = []
        self._busy = False
        self._dropped = False
        self.clock.start(self.state, self._close_window)
        self._bot.ask(self.state, self._hear_bot)

    @property
    def state(self) -> MatchState:
        return self.history.state

    @property
    def backlog(self) -> int:
        return len(self._jobs) + len(self._after_turn)

    @property
    def is_resting(self) -> bool:
        """Whether nothing will happen here until a person connects."""
        waiting = self._callers or self._busy or self._bot.is_open or self.clock.deadline
        return not waiting and not self.clock.runs

    def enter(self, viewer: Viewer) -> None:
        self._callers.add(viewer)
        if viewer.seat is not None:
            self.patience.arrived(viewer.seat)
            if self.clock.arrived(viewer.seat):
                self._restart_clock()

    def exit(self, viewer: Viewer, *, cut_off: bool = False) -> None:
        viewer.open = False
        self._callers.discard(viewer)
        self.audience.remove(viewer)
        self.used_at = time.monotonic()
        seat = viewer.seat
        if cut_off and seat is not None:
            self.clock.expect(seat)
            if seat in self.state.absent:
                self.patience.restart(self.used_at)
            if seat in self.clock.waits_for:
                self._restart_clock()

    def dismiss(self, viewer: Viewer, refusal: Refusal | None = None) -> None:
        if viewer.open:
            self.exit(viewer)
            viewer.listener.closed(refusal)

    def submit(self, job: Callable[[], None]) -> None:
        """Runs a job, which may call `commit` once, as soon as no commit is in flight."""
        self._jobs.append(job)
        self._work()

    def submit_after_turn(self, job: Callable[[], None]) -> None:
        self._after_turn.append(job)

    def commit(
        self,
        decision: Decision,
        mover: Viewer | None = None,
        command_id: str = "",
        watch: Watch | None = None,
    ) -> None:
        after = referee.enact(self.state, decision, time.time_ns() // 1_000_000)
        commit = after.last
        body = encode_commit(commit).SerializeToString()
        if watch is not None:
            if self.state.game.deal.phase is Phase.SEVEN:
                watch = None  # Even a trace must not tell that somebody holds the seven.
            else:
                watch.committing(self.id, commit.version)
        tell = partial(self._apply_and_tell, after, body, mover, command_id, watch)
        done = partial(self._committed, after, tell)
        write = Write(self._epoch, self.id, commit.version, body, done)
        self._busy = True
        if after.ending:
            whole = self.history.log_with(body)
            span = watch.span if watch else None
            self._around.writer.end_match(write, summary_of(after), whole, span)
        else:
            self._around.writer.append(write)

    def submit_events(self, decide: Callable[[MatchState], absences.Events]) -> None:
        """Commits whatever is decided of the match as it is by then, other than a move."""

        def job() -> None:
            if events := decide(self.state):
                self.commit(Decision(events))

        self.submit(job)

    def keeps_secret(self, move: Move) -> bool:
        return move == KEEP and self.clock.deadline is not None

    def recover_from_outage(self) -> None:
        self.patience.restart(time.monotonic())
        self._restart_clock()

    def check_clock(self, healthy_at: float) -> None:
        """Ends a turn or a wait that ran out before a moment at which all was known to be well."""
        if self._busy:
            return
        if self.patience.due(healthy_at) is not None:
            self.submit_events(partial(self.patience.run_out, moment=healthy_at))
        elif self.clock.deadline is not None and self.clock.deadline <= healthy_at:
            self.submit(partial(self._run_out, self.clock.deadline))

    def drop(self, refusal: Refusal | None) -> None:
        """Leaves memory. The log is the truth, so callers lose nothing by attaching again."""
        self._dropped = True
        self.clock.stop()
        self._bot.cancel()
        self._jobs.clear()
        self._after_turn.clear()
        self._around.forget(self)
        for viewer in list(self._callers):
            self.dismiss(viewer, refusal)

    def _restart_clock(self) -> None:
        if self.clock.deadline is not None:
            self.clock.start(self.state, self._close_window)
            self.audience.tell(self.state, self.state, self.clock.time_left_ms())

    def _work(self) -> None:
        while self._jobs and not self._busy and not self._dropped:
            self._guarded(self._jobs.popleft())

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception:
            log.exception("a match failed and will be read back", match_id=self.id)
            self._read_back()

    def _read_back(self) -> None:
        self.drop(try_again("the match is being read back"))

    def _committed(self, after: MatchState, tell: Callable[[], None], stored: bool) -> None:
        if self._dropped:
            return
        if not stored:
            self._read_back()
            return
        self._guarded(tell)
        self._busy = False
        self._work()
        if after.ending:
            self.drop(None)

    def _apply_and_tell(
        self,
        after: MatchState,
        body: bytes,
        mover: Viewer | None,
        command_id: str,
        watch: Watch | None,
    ) -> None:
        before, cause = self.state, None
        if watch is not None:
            watch.committed()
            cause = watch.span
        self.history.append(body, after)
        if after.turn_id != before.turn_id:
            self.kept_seven = None
            self._jobs.extendleft(reversed(self._after_turn))
            self._after_turn.clear()
            self.clock.start(after, self._close_window)
            self._bot.ask(after, self._hear_bot, cause)
        elif seat_to_move(after.game) in before.absent ^ after.absent:
            # A running clock runs on, or leaving and returning would hold up the match for ever.
            if self.clock.deadline is None:
                self.clock.start(after, self._close_window)
            self._bot.ask(after, self._hear_bot)
        elif absences.is_deserted(before) or absences.is_deserted(after):
            self._bot.ask(after, self._hear_bot)
        if before.absent or after.absent:
            self.patience.follow(after, time.monotonic())
        self.audience.tell(before, after, self.clock.time_left_ms(), mover, command_id)
        if watch is not None:
            watch.told()

    def _hear_bot(self, answer: BotMove | None) -> None:
        if answer is None:
            self._read_back()
        else:
            self.submit(partial(self._play_for_bot, answer))

    def _play_for_bot(self, answer: BotMove) -> None:
        state, (turn_id, seat, move, actor, watch) = self.state, answer
        if turn_id != state.turn_id or not referee.is_bot(state, seat) or self.kept_seven:
            return
        decision = referee.make_move(state, seat, move, actor)
        if self.keeps_secret(move):
            self.kept_seven = decision
        else:
            self.commit(decision, watch=watch)

    def _close_window(self, deadline: float) -> None:
        if self._around.is_healthy():
            self.check_clock(deadline)

    def _run_out(self, deadline: float) -> None:
        if deadline == self.clock.deadline and all(
            viewer.listener.reachable_since(deadline)
            for viewer in self._callers
            if viewer.seat in self.clock.waits_for
        ):
            self.commit(self.kept_seven or referee.time_out(self.state))
