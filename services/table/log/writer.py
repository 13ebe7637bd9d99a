"""Group commit: all the matches' pending commits go to PostgreSQL in one statement."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

import structlog
from opentelemetry.trace import Span

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1.match_pb2 import Ending
from trickhall.matches.results import mark_for_the_log
from trickhall.runtime import metrics
from trickhall.runtime.database import DATABASE_DOWN, Pool
from trickhall.runtime.trouble import Trouble
from trickhall.wire.packing import pack_log
from trickhall.wire.sealing import sealed
from trickhall.wire.tracing import traceparent_of

from ..measures import COMMIT_SECONDS, COMMITS
from .store import SEAL_KEY

RETRY_SECONDS = 0.1
# A statement costs as much CPU as a move, so a busy replica spaces them out to fill them. A quiet
# one has nothing to gain by it, and does not wait.
WINDOW_PER_MATCH = 0.0002
LONGEST_WINDOW = 0.018

_APPEND = "SELECT append_commits($1, $2, $3, $4)"

log = structlog.get_logger()


class Write(NamedTuple):
    """`done` hears True once the commit is durable.

    False means only that this write stored nothing. The lease may be lost, or the version taken,
    perhaps by an earlier try at this very write, so the match must be read back.
    """

    lease_id: int
    match_id: UUID
    version: int
    body: bytes
    done: Callable[[bool], None]


class Writer:
    def __init__(self, pool: Pool, on_match_ended: Callable[[], None]) -> None:
        self._pool = pool
        self._on_match_ended = on_match_ended
        self._window = 0.0
        self.after_window: list[Callable[[], None]] | None = None
        """While a window is being waited out: what to do just before the next write."""
        self._trouble = Trouble("moves are waiting for the database")
        self._pending: list[Write] = []
        self._probe: Callable[[], None] | None = None
        self._wanted = asyncio.Event()
        self._endings: dict[asyncio.Task[None], UUID] = {}

    def pace_for(self, live_matches: int) -> None:
        self._window = min(LONGEST_WINDOW, live_matches * WINDOW_PER_MATCH)

    def append(self, write: Write) -> None:
        for ending, match_id in self._endings.items():
            if match_id == write.match_id:
                # The match was dropped as it ended, and read back too soon. An ending deletes its
                # own row, so the key would not stop a commit that ran beside it.
                ending.add_done_callback(lambda _: self.append(write))
                return
        self._pending.append(write)
        self._wanted.set()

    def probe(self, then: Callable[[], None]) -> None:
        """Calls back after the next write, which may be an empty one. Of two, the first stands."""
        self._probe = self._probe or then
        self._wanted.set()

    def end_match(
        self, write: Write, summary: stored.MatchSummary, whole: stored.MatchLog, span: Span | None
    ) -> None:
        """Stores a match's last commit apart from the group, since it waits for a lock."""
        entry = stored.LogEntry(ended=summary, traceparent=traceparent_of(span) if span else "")
        mark_for_the_log(entry.ended)
        task = asyncio.create_task(self._end(write, entry, whole))
        self._endings[task] = write.match_id
        task.add_done_callback(self._endings.pop)

    async def run(self) -> None:
        try:
            while True:
                await self._wanted.wait()
                self._wanted.clear()
                group, self._pending = self._pending, []
                probe, self._probe = self._probe, None
                next_at = time.monotonic() + self._window
                await (self._write(group) if group else self._persist(_APPEND, 0, (), (), ()))
                if probe:
                    probe()
                group.clear()  # Or the last matches would stay in memory while all is quiet.
                if (wait := next_at - time.monotonic()) > 0.001:
                    await self._wait_out(wait)
        finally:
            for ending in self._endings:
                ending.cancel()

    async def _wait_out(self, seconds: float) -> None:
        self.after_window = due = list[Callable[[], None]]()
        await asyncio.sleep(seconds)
        self.after_window = None
        for work in due:
            work()

    async def _write(self, group: list[Write]) -> None:
        # Writes made under an earlier lease belong to matches that have been dropped.
        lease_id = max(write.lease_id for write in group)
        group = [write for write in group if write.lease_id == lease_id]
        _, match_ids, versions, bodies, _ = zip(*group, strict=True)
        began = time.perf_counter()
        written = await self._persist(_APPEND, lease_id, match_ids, versions, bodies)
        if metrics.enabled and written:
            COMMIT_SECONDS.observe(time.perf_counter() - began)
            COMMITS.inc(len(written))
        if written is None and len(group) > 1:
            # One bad row must not fail the others.
            for write in group:
                await self._write([write])
            return
        if len(written or ()) == len(group):
            for write in group:
                write.done(True)
            return
        # A match that was dropped and loaded again may be here twice, with no telling which won.
        stored_ids = set(written or ())
        if len(set(match_ids)) < len(group):
            stored_ids -= {match_id for match_id in match_ids if match_ids.count(match_id) > 1}
        for write in group:
            write.done(write.match_id in stored_ids)

    async def _end(self, write: Write, entry: stored.LogEntry, whole: stored.MatchLog) -> None:
        if seal := entry.ended.setup.contest.seal:
            if (key := await self._persist(SEAL_KEY, seal)) is None:
                write.done(False)
                return
            whole = sealed(whole, key)
        ended = await self._persist(
            "SELECT end_match($1, $2, $3, $4, $5)",
            write.lease_id,
            write.match_id,
            write.version,
            entry.SerializeToString(),
            pack_log(whole),
        )
        write.done(bool(ended))
        self._on_match_ended()
        if ended:
            trace = {"trace_id": entry.traceparent.split("-")[1]} if entry.traceparent else {}
            ending = Ending.Name(entry.ended.ending)
            log.info("a match ended", match_id=write.match_id, ending=ending, **trace)

    async def _persist(self, query: str, *arguments: object) -> Any:
        """Repeats a statement for as long as the database is away. None if it is refused."""
        while True:
            try:
                answer = await self._pool.fetchval(query, *arguments)
                self._trouble.end()
                return answer
            except DATABASE_DOWN as error:
                self._trouble.report(error)
                await asyncio.sleep(RETRY_SECONDS)
            except Exception:
                log.exception("the database refused a commit")
                await asyncio.sleep(RETRY_SECONDS)
                return None
