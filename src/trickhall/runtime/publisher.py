"""Sends a feed's committed entries to JetStream."""

import asyncio
from contextlib import suppress
from typing import Generic

from nats.errors import MaxPayloadError
from nats.js.api import StorageType
from nats.js.errors import APIError, NoStreamResponseError

from .bus import BUS_DOWN, Bus
from .database import DATABASE_DOWN, Pool
from .feeds import B, Feed, ReadAfter
from .limits import TokenBucket
from .trouble import Trouble

# Readers catch up from the writer's database, so the stream need only bridge a short absence.
RETENTION_SECONDS = 3600
RETENTION_BYTES = 32 << 20
GATHER_SECONDS = 0.1
# Every batch costs each reader a transaction, so a busy feed sends fewer and fuller ones.
BATCHES_PER_SECOND, BURST_OF_BATCHES = 1, 10
FULL_BATCH = 50
IDLE_SECONDS = 5.0
NO_ROOM, MADE_OTHERWISE = 10028, 10058
"""JetStream's codes for insufficient memory, and for a stream that exists with other settings."""


class Publisher(Generic[B]):
    """Any number of replicas may run one: at worst an entry is sent twice."""

    def __init__(self, feed: Feed[B], read: ReadAfter[B], pool: Pool, bus: Bus) -> None:
        self._feed = feed
        self._read = read
        self._pool = pool
        self._bus = bus
        self._position_name = f"published {feed.name}"
        self._news = asyncio.Event()
        self._batches = TokenBucket(BATCHES_PER_SECOND, BURST_OF_BATCHES)

    def wake(self) -> None:
        """Call after committing an entry."""
        self._news.set()

    async def run(self) -> None:
        await self._bus.wait_until_first_connected()
        stream_exists, trouble = False, Trouble("could not publish", feed=self._feed.name)
        while True:
            self._news.clear()
            try:
                if self._bus.connected:
                    stream_exists = stream_exists or await self._create_stream()
                    await self._publish_next()
                    trouble.end()
            except NoStreamResponseError:
                stream_exists = False
                self._news.set()
            except (*BUS_DOWN, *DATABASE_DOWN) as error:
                trouble.report(error)
            await asyncio.sleep(GATHER_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(IDLE_SECONDS):
                    await self._news.wait()

    async def _create_stream(self) -> bool:
        try:
            await self._bus.nats.jetstream().add_stream(
                name=self._feed.stream,
                subjects=[self._feed.subject],
                max_age=RETENTION_SECONDS,
                max_bytes=RETENTION_BYTES,
                # A stream in a file that has met a full disk hangs until NATS is restarted.
                storage=StorageType.MEMORY,
            )
        except APIError as error:
            if error.err_code == NO_ROOM:
                raise OSError(
                    f"NATS has no room for a stream of {RETENTION_BYTES >> 20} MiB: raise its "
                    "max_memory_store. Readers ask the writer meanwhile"
                ) from None
            if error.err_code != MADE_OTHERWISE:
                raise
        return True

    async def _publish_next(self) -> None:
        position = await self._pool.fetchval(
            "SELECT sequence FROM feed_positions WHERE name = $1", self._position_name
        )
        batch = await self._read(position or 0)
        if not batch.entries:
            return
        last = batch.entries[-1].sequence
        message_id = f"{batch.epoch}:{batch.entries[0].sequence}-{last}"
        # Readers fetch what is too large for the bus as they would any other gap.
        with suppress(MaxPayloadError):
            await self._bus.nats.jetstream().publish(
                self._feed.subject, batch.SerializeToString(), headers={"Nats-Msg-Id": message_id}
            )
        await self._pool.execute(
            """INSERT INTO feed_positions AS old (name, sequence) VALUES ($1, $2)
               ON CONFLICT (name) DO UPDATE SET sequence = greatest(old.sequence, $2)""",
            self._position_name,
            last,
        )
        self._news.set()
        while len(batch.entries) < FULL_BATCH and (wait := self._batches.take()):
            await asyncio.sleep(wait)
