"""Hands searches to processes of their own, the most urgent first.

Compiling and searching would hold up the event loop, which under `up` is every table's. So they
run apart, at a lower priority, and nobody who has a deadline waits past it.
"""

import asyncio
import os
import pickle
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, TypeVar

import structlog
from grpc import StatusCode
from prometheus_client import Counter

from trickhall.bots.conduct import Finding
from trickhall.bots.estimate import Estimate
from trickhall.bots.review import Choice, Decision, judge
from trickhall.rules import Cards, Move, SeatView
from trickhall.runtime.trouble import Trouble
from trickhall.wire.refusal import Refusal, try_again

from . import searcher

T = TypeVar("T")

HINT_SECONDS = 2.0
STUCK_SECONDS = 60.0
RESTART_SECONDS = 2.0

SEARCHES = Counter(
    "trickhall_searches",
    "Searches for masters' moves and hints, by whether there was CPU for all of them.",
    ["purpose", "extent"],
)

log = structlog.get_logger()


class Purpose(IntEnum):
    MOVE = 0
    HINT = 1
    REVIEW = 2
    CONDUCT = 3


@dataclass(order=True)
class _Job:
    purpose: Purpose
    due: float
    """A review's is the time of asking, so that reviews take turns."""
    work: tuple[Any, ...] = field(compare=False)
    answer: asyncio.Future[Any] = field(compare=False, default_factory=asyncio.Future)

    def fail(self, refusal: Refusal | None = None) -> None:
        if not self.answer.done():
            self.answer.set_exception(refusal or try_again("the search is unavailable"))


@dataclass
class _Line:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def ask(self, *work: object) -> object:
        self.writer.write(searcher.framed(work))
        (size,) = searcher.LENGTH.unpack(await self.reader.readexactly(searcher.LENGTH.size))
        outcome = pickle.loads(await self.reader.readexactly(size))
        if isinstance(outcome, searcher.Failed):
            log.error("a search failed", cause=outcome.cause)
            # The same search would fail again.
            raise Refusal(StatusCode.INTERNAL, "INTERNAL", "a search failed")
        return outcome


class Searches:
    def __init__(self, on_demand: bool) -> None:
        self._jobs: asyncio.PriorityQueue[_Job] = asyncio.PriorityQueue()
        self._wanted = asyncio.Event()
        self._ready = 0
        self._with_deadlines = 0
        self._trouble = Trouble("the search is not running")
        if not on_demand:
            self._wanted.set()

    async def move(self, view: SeatView, seconds: float) -> Move | None:
        """None if there was no time for any search."""
        return await self._within(seconds, Purpose.MOVE, searcher.move, view)

    async def hint(self, view: SeatView) -> list[Estimate] | None:
        return await self._within(HINT_SECONDS, Purpose.HINT, searcher.hint, view)

    async def judge(self, choice: Choice) -> Decision:
        """Always in full, since a review is kept."""
        return await self._in_full(Purpose.REVIEW, judge, choice)

    async def study(
        self, view: SeatView, move: Move, hands: Mapping[int, Cards], is_strong: bool
    ) -> tuple[Finding, float]:
        """And the CPU time that it took."""
        return await self._in_full(Purpose.CONDUCT, searcher.study, view, move, hands, is_strong)

    async def keep_a_process(self) -> None:
        await self._wanted.wait()
        while True:
            try:
                await self._run_a_process()
            except (OSError, EOFError, Refusal) as error:
                self._trouble.report(error)
            await asyncio.sleep(RESTART_SECONDS)

    async def _in_full(self, purpose: Purpose, work: Callable[..., T], *arguments: object) -> T:
        self._wanted.set()
        self._jobs.put_nowait(job := _Job(purpose, time.monotonic(), (work, *arguments)))
        outcome: T = await job.answer
        return outcome

    async def _within(
        self,
        seconds: float,
        purpose: Purpose,
        work: Callable[[SeatView, float], tuple[T, bool]],
        view: SeatView,
    ) -> T | None:
        self._wanted.set()
        found, extent = None, "none"
        if self._ready:
            self._jobs.put_nowait(job := _Job(purpose, time.monotonic() + seconds, (work, view)))
            self._with_deadlines += 1
            try:
                with suppress(TimeoutError, Refusal):
                    found, is_short = await asyncio.wait_for(job.answer, seconds)
                    extent = "short" if is_short else "full"
            finally:
                self._with_deadlines -= 1
        SEARCHES.labels(purpose.name.lower(), extent).inc()
        return found

    async def _run_a_process(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            # Not asyncio's, which forks beside gRPC's threads.
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {searcher.__name__} as it; it.main()"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        try:
            line = _Line(*await asyncio.open_connection(sock=ours))
            with closing(line.writer):
                await self._warm_up(line)
                self._trouble.end()
                await self._serve(line)
        finally:
            process.kill()
            await asyncio.to_thread(process.wait)

    async def _warm_up(self, line: _Line) -> None:
        """Reviews wait for a process that is starting, but not for one that cannot."""
        try:
            await line.ask(searcher.warm_up)
        except Exception:
            while not self._ready and not self._jobs.empty():
                self._jobs.get_nowait().fail()
            raise

    async def _serve(self, line: _Line) -> None:
        self._ready += 1
        try:
            while True:
                if (job := await self._jobs.get()).answer.done():
                    continue
                try:
                    async with asyncio.timeout(STUCK_SECONDS):
                        outcome = await line.ask(*job.work, *self._allowance(job))
                    if not job.answer.done():
                        job.answer.set_result(outcome)
                except Refusal as refusal:
                    job.fail(refusal)
                finally:
                    job.fail()
        finally:
            self._ready -= 1

    def _allowance(self, job: _Job) -> tuple[float, ...]:
        """Its share of the time left, of which half is kept for the last round to end in."""
        if job.purpose >= Purpose.REVIEW:
            return ()
        sharers = max(self._with_deadlines / self._ready, 1)
        return ((job.due - time.monotonic()) / 2 / sharers,)
