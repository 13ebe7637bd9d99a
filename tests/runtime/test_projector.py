import asyncio
import random
from contextlib import suppress

import pytest

from harness.system import eventually
from trickhall.api.events.v1.events_pb2 import LogBatch, LogEntry
from trickhall.runtime.bus import Bus
from trickhall.runtime.database import open_database
from trickhall.runtime.feeds import Feed
from trickhall.runtime.projector import Projector
from trickhall.runtime.settings import BusSettings, DatabaseSettings

FEED = Feed("numbers", LogBatch)


class Numbers:
    """A writer whose entries are bare sequence numbers, and a projection that lists them."""

    def __init__(self, pool, bus):
        self.pool, self.bus = pool, bus
        self.epoch, self.written = 1, 0

    def batch(self, first, last):
        entries = [LogEntry(sequence=sequence) for sequence in range(first, last + 1)]
        return LogBatch(epoch=self.epoch, entries=entries)

    async def read(self, after):
        return self.batch(after + 1, min(after + 7, self.written))

    async def apply(self, connection, entries):
        await connection.executemany(
            "INSERT INTO seen (sequence) VALUES ($1)", [(entry.sequence,) for entry in entries]
        )

    async def reset(self, connection):
        await connection.execute("DELETE FROM seen")

    async def has_each_once_in_order(self):
        rows = await self.pool.fetch("SELECT sequence FROM seen ORDER BY id")
        return [row[0] for row in rows] == list(range(1, self.written + 1))


@pytest.fixture
async def numbers(own_system):
    pool = await open_database("table", DatabaseSettings(database_url=own_system.database_url))
    await pool.execute("CREATE TABLE seen (id serial, sequence int)")
    bus = Bus("test", BusSettings(nats_url=own_system.nats.url))
    tasks = [asyncio.create_task(bus.run())]
    await bus.wait_until_first_connected()
    await bus.nats.jetstream().add_stream(name=FEED.stream, subjects=[FEED.subject])
    numbers = Numbers(pool, bus)
    for _ in range(2):
        tasks.append(
            asyncio.create_task(Projector("test", FEED, numbers.read, numbers, pool, bus).run())
        )
    yield numbers
    for task in reversed(tasks):
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
    pool.terminate()


async def test_two_replicas_apply_each_entry_once_whatever_the_bus_delivers(numbers):
    chance = random.Random(1)
    for _ in range(40):
        numbers.written += chance.randint(1, 5)
        for _ in range(chance.randint(0, 3)):
            first = chance.randint(1, numbers.written)
            batch = numbers.batch(first, chance.randint(first, numbers.written))
            await numbers.bus.nats.jetstream().publish(FEED.subject, batch.SerializeToString())

    assert await eventually(numbers.has_each_once_in_order)


async def test_a_projection_keeps_up_without_nats_and_starts_again_in_a_new_epoch(
    own_system, numbers
):
    await own_system.nats.stop()
    numbers.written = 30
    assert await eventually(numbers.has_each_once_in_order)

    numbers.epoch, numbers.written = 2, 12

    assert await eventually(numbers.has_each_once_in_order)


async def test_new_entries_take_effect_while_the_old_are_gone_over(numbers):
    numbers.written, repeated = 20, []
    await eventually(numbers.has_each_once_in_order)
    live = Projector("test", FEED, numbers.read, numbers, numbers.pool, numbers.bus)

    async def read(after):
        if after == 7:
            numbers.written = 30
            await live.wait_until_current()
        return await numbers.read(after)

    async def again(_connection, entries, is_last):
        repeated.append((entries[-1].sequence, is_last))

    going_over = Projector("test", FEED, read, numbers, numbers.pool, numbers.bus)
    assert await going_over.repeat(again) == 30
    assert repeated == [(7, False), (14, False), (21, False), (28, False), (30, True)]
    assert await numbers.has_each_once_in_order()
