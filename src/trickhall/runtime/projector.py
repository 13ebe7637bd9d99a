"""The one loop by which services follow a feed: each entry takes effect once, in order."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Sequence
from contextlib import ExitStack, aclosing, suppress
from typing import Any, Generic, Protocol, runtime_checkable

import structlog
from nats.js import JetStreamContext
from nats.js.api import ConsumerConfig
from prometheus_client import Gauge

from trickhall.wire.refusal import Refusal, try_again

from . import traces
from .bus import BUS_DOWN, Bus, cancellable
from .database import DATABASE_DOWN, Connection, Pool
from .feeds import B, Feed, ReadAfter
from .trouble import Trouble

IDLE_SECONDS = 2.0
CALLERS_PATIENCE = 2.0

LAG = Gauge(
    "trickhall_projection_lag_seconds",
    "How long ago a projection was last known to be complete.",
    ["projection", "feed"],
)

log = structlog.get_logger()


class StartAgain(Exception):
    """A projection has met an entry that changes what earlier ones mean, and needs a rebuild."""


class Projection(Protocol):
    """Both methods run inside the transaction that records the position."""

    async def apply(self, connection: Connection, entries: Sequence[Any]) -> None: ...

    async def reset(self, connection: Connection) -> None:
        """Deletes what `apply` made. Not with TRUNCATE, which would block readers meanwhile."""


@runtime_checkable
class BulkProjection(Projection, Protocol):
    """A projection that rebuilds faster by keeping state in memory from batch to batch."""

    async def apply_all(
        self, connection: Connection, batches: AsyncIterable[Sequence[Any]]
    ) -> None:
        """Has the effect of `apply` on each batch. It follows `reset`."""


class Projector(Generic[B]):
    """Any number of replicas may run one: a row lock on the position makes them take turns."""

    def __init__(
        self,
        service: str,
        feed: Feed[B],
        read: ReadAfter[B],
        projection: Projection,
        pool: Pool,
        bus: Bus,
        position_name: str | None = None,
    ) -> None:
        """A projection with tables apart from the last release's names a position of its own."""
        self.service = service
        self.feed = feed
        self._position_name = position_name or feed.name
        self._read = read
        self._projection = projection
        self._pool = pool
        self._bus = bus
        self._subscription: JetStreamContext.PullSubscription | None = None
        self._catching_up = asyncio.Lock()
        self._current_at = 0.0
        self._needs_long = False
        """The last batch failed, perhaps for want of time."""
        self._complete_at = self._heard_batch_at = time.time()
        LAG.labels(service, feed.name).set_function(self.lag)

    def lag(self) -> float:
        """The seconds since the latest moment whose entries have all taken effect."""
        return max(0.0, time.time() - self._complete_at)

    async def run(self) -> None:
        batch: B | None = None
        trouble = Trouble("could not follow a feed", service=self.service, feed=self.feed.name)
        while True:
            try:
                if batch is None or not await self._apply(batch):
                    await self.catch_up()
                else:
                    self._complete_at = max(self._complete_at, self._heard_batch_at)
                trouble.end()
            except (Refusal, *DATABASE_DOWN) as error:
                trouble.report(error)
            except Exception:
                # Skipping the entry would make every later figure wrong, so it is tried again.
                log.exception("a projection failed", service=self.service, feed=self.feed.name)
            with cancellable():
                batch = await self._hear()

    async def position(self) -> int:
        """The sequence number of the last entry that has taken effect."""
        query = "SELECT sequence FROM feed_positions WHERE name = $1"
        return await self._pool.fetchval(query, self._position_name) or 0

    async def catch_up(self) -> None:
        """Applies everything that the writer has committed by now."""
        while True:
            asked_at = time.time()
            query = "SELECT epoch, sequence FROM feed_positions WHERE name = $1"
            epoch, position = await self._pool.fetchrow(query, self._position_name) or (None, 0)
            batch = await self._read(position)
            is_nothing_new = not batch.entries and epoch == batch.epoch
            if not (is_nothing_new or await self._apply(batch)):
                await self.rebuild()
            elif not batch.entries:
                self._complete_at = asked_at
                return

    async def wait_until_current(self) -> None:
        """`catch_up` for a call that is waiting: brief, and shared by the calls that come together.

        Refuses with TRY_AGAIN if the writer is away or far ahead.
        """
        asked_at = time.monotonic()
        try:
            async with asyncio.timeout(CALLERS_PATIENCE), self._catching_up:
                if self._current_at <= asked_at:
                    began_at = time.monotonic()
                    await self.catch_up()
                    self._current_at = began_at
        except (TimeoutError, Refusal):
            raise try_again(f"{self.service} has not caught up yet") from None

    async def rebuild(self) -> int:
        """Starts again from the first entry, in one transaction, and returns the last sequence.

        Readers see the old figures until it commits.
        """
        while True:
            with suppress(StartAgain):
                return await self._rebuild()

    async def repeat(
        self, apply: Callable[[Connection, Sequence[Any], bool], Awaitable[None]]
    ) -> int:
        """Goes over what has taken effect, and returns the last sequence. New entries do not wait.

        `apply` gets each batch in a short transaction of its own, and whether it is the last.
        """
        await self.catch_up()
        position, is_last = 0, False
        while not is_last:
            batch = await self._read(position)
            async with self._pool.acquire() as connection, connection.transaction():
                epoch, reached = await self._lock_position(connection)
                if reached and epoch != batch.epoch:
                    raise try_again("the feed has been restored meanwhile")
                entries = [entry for entry in batch.entries if entry.sequence <= reached]
                position = entries[-1].sequence if entries else position
                is_last = position >= reached
                await apply(connection, entries, is_last)
        return position

    async def _rebuild(self) -> int:
        epoch = position = 0

        async def read_all() -> AsyncGenerator[Sequence[Any], None]:
            nonlocal epoch, position
            reading = asyncio.ensure_future(self._read(position))
            try:
                while (batch := await reading).entries:
                    position = batch.entries[-1].sequence
                    # The writer fetches the next batch while this one is applied.
                    reading = asyncio.ensure_future(self._read(position))
                    yield batch.entries
            finally:
                reading.cancel()
            epoch = batch.epoch

        async with self._pool.dedicated() as connection, connection.transaction():
            await self._lock_position(connection)
            await self._projection.reset(connection)
            async with aclosing(read_all()) as batches:
                if isinstance(self._projection, BulkProjection):
                    await self._projection.apply_all(connection, batches)
                else:
                    async for entries in batches:
                        await self._projection.apply(connection, entries)
            await self._store_position(connection, epoch, position)
        log.info("rebuilt", service=self.service, feed=self.feed.name, entries=position)
        return position

    async def _apply(self, batch: B) -> bool:
        """Applies what is new in a batch. False if it does not join on to what came before."""
        if not batch.entries:
            query = "SELECT epoch FROM feed_positions WHERE name = $1"
            return await self._pool.fetchval(query, self._position_name) in (None, batch.epoch)
        try:
            borrow = self._pool.dedicated if self._needs_long else self._pool.acquire
            async with borrow() as connection:
                joins_on = await self._apply_on(connection, batch)
        except StartAgain:
            return False
        except DATABASE_DOWN:
            self._needs_long = True
            raise
        self._needs_long = False
        return joins_on

    async def _apply_on(self, connection: Connection, batch: B) -> bool:
        with ExitStack() as spans:
            async with connection.transaction():
                epoch, position = await self._lock_position(connection)
                if epoch != batch.epoch or batch.entries[0].sequence > position + 1:
                    return False
                if new := [entry for entry in batch.entries if entry.sequence > position]:
                    self._trace(new, spans)
                    await self._projection.apply(connection, new)
                    await self._store_position(connection, epoch, new[-1].sequence)
                return True

    def _trace(self, entries: Sequence[Any], spans: ExitStack) -> None:
        for entry in entries if traces.enabled else ():
            if span := traces.resume(f"project {self.service}", getattr(entry, "traceparent", "")):
                spans.callback(span.end)

    async def _lock_position(self, connection: Connection) -> tuple[int, int]:
        (row,) = await connection.fetch(
            """INSERT INTO feed_positions (name) VALUES ($1)
               ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING epoch, sequence""",
            self._position_name,
        )
        return row["epoch"], row["sequence"]

    async def _store_position(self, connection: Connection, epoch: int, sequence: int) -> None:
        await connection.execute(
            "UPDATE feed_positions SET epoch = $2, sequence = $3 WHERE name = $1",
            self._position_name,
            epoch,
            sequence,
        )

    async def _hear(self) -> B | None:
        """The next batch from JetStream, or None after a quiet spell or any trouble."""
        try:
            if self._bus.connected:
                self._subscription = self._subscription or await self._subscribe()
                (message,) = await self._subscription.fetch(1, IDLE_SECONDS)
                # Our own position is what counts, so the message need never come again.
                await message.ack()
                self._heard_batch_at = message.metadata.timestamp.timestamp()
                return self.feed.batch_type.FromString(message.data)
        except TimeoutError:
            # The consumer may be gone with NATS's storage, which looks just like silence.
            await self._unsubscribe()
            return None
        except BUS_DOWN:
            await self._unsubscribe()
        await asyncio.sleep(IDLE_SECONDS / 4)
        return None

    async def _subscribe(self) -> JetStreamContext.PullSubscription:
        return await self._bus.nats.jetstream(timeout=IDLE_SECONDS).pull_subscribe(
            self.feed.subject, self.service, self.feed.stream, ConsumerConfig(max_deliver=1)
        )

    async def _unsubscribe(self) -> None:
        subscription, self._subscription = self._subscription, None
        if subscription is not None:
            with suppress(*BUS_DOWN):
                await subscription.unsubscribe()
