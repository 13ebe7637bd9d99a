import asyncio
import subprocess
import sys
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

import pytest
import structlog
import uvloop

from harness.proxy import Proxy, by_way_of
from harness.small_disk import SmallDisk
from harness.system import ROOT, eventually, sent_to_nats
from trickhall.cli.local.nats import Nats
from trickhall.runtime import bus as buses
from trickhall.runtime import publisher
from trickhall.runtime.bus import BUS_DOWN, Bus
from trickhall.runtime.feeds import LOG_FEED
from trickhall.runtime.settings import BusSettings


async def publish_before_a_loss_is_noticed(url):
    bus, heard = Bus("test", BusSettings(nats_url=url)), asyncio.Queue()
    running = asyncio.create_task(bus.run())
    await bus.wait_until_first_connected()
    await bus.subscribe("echo", heard.put)

    # The reader would notice within a turn of the loop, which leaves little time for the race.
    await sent_to_nats(bus.nats)
    bus.nats._reading_task.cancel()
    await asyncio.sleep(0.01)
    bus.nats._transport._io_writer.transport.abort()
    for _ in range(3):
        await asyncio.sleep(0.01)
        with suppress(*BUS_DOWN):
            await bus.nats.publish("nobody")

    await eventually(lambda: bus.reconnections)
    await bus.nats.publish("echo", b"back")
    message = await heard.get()
    running.cancel()
    return message.data


async def test_a_write_to_a_lost_connection_is_only_an_outage(own_system):
    # It needs uvloop, which is kept out of the process that the other tests share.
    command = [sys.executable, "-m", "tests.runtime.test_bus", own_system.nats.url]
    run = await asyncio.to_thread(
        subprocess.run, command, cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert run.stdout.endswith("heard: back\n"), run.stderr


async def answer(message):
    await message.respond(b"done")


@asynccontextmanager
async def bus_on(url):
    bus = Bus("test", BusSettings(nats_url=url))
    running = asyncio.create_task(bus.run())
    await bus.wait_until_first_connected()
    try:
        yield bus
    finally:
        running.cancel()
        await asyncio.wait([running])


async def test_a_cancellation_that_comes_with_the_reply_is_not_swallowed(system):
    async with bus_on(system.nats.url) as bus:
        await bus.subscribe("ask", answer)
        asking = asyncio.create_task(bus.nats.request("ask", timeout=30))
        while not bus.nats._resp_map:
            await asyncio.sleep(0)
        (reply,) = bus.nats._resp_map.values()
        reply.add_done_callback(lambda _: asking.cancel())

        with pytest.raises(asyncio.CancelledError):
            await asking


async def test_a_replica_that_fell_silent_comes_back_and_no_request_goes_to_its_old_self(
    system, monkeypatch
):
    monkeypatch.setattr(buses, "GROUP_SECONDS", 1)
    async with (
        Proxy(system.nats.address) as way,
        bus_on(by_way_of(system.nats.url, way.address)) as worker,
        bus_on(system.nats.url) as asker,
    ):
        await worker.subscribe("work", answer, queue="workers")
        await sent_to_nats(worker.nats)

        way.silence()

        async def all_are_answered():
            with suppress(*BUS_DOWN):
                return [await asker.nats.request("work") for _ in range(20)]

        assert await eventually(all_are_answered)
        assert worker.reconnections


async def test_too_little_room_for_a_stream_is_named_once(own_system, monkeypatch):
    monkeypatch.setattr(publisher, "RETENTION_BYTES", 1 << 60)
    monkeypatch.setattr(publisher, "IDLE_SECONDS", 0)
    async with bus_on(own_system.nats.url) as bus:
        with structlog.testing.capture_logs() as logs:
            running = asyncio.create_task(publisher.Publisher(LOG_FEED, None, None, bus).run())
            await eventually(lambda: bus.nats.stats["in_msgs"] > 3)
            running.cancel()

    (entry,) = [entry for entry in logs if entry["event"] == "could not publish"]
    assert "NATS has no room" in entry["cause"]


@pytest.mark.skipif(sys.platform != "linux", reason="it mounts a file system")
async def test_a_stream_outlives_a_full_disk(tmp_path):
    async with SmallDisk(tmp_path / "disk", 1 << 30) as disk:
        nats = Nats(disk.path / "nats")
        await nats.start()
        try:
            async with bus_on(nats.url) as bus:
                await publisher.Publisher(LOG_FEED, None, None, bus)._create_stream()
                stream = bus.nats.jetstream()
                reader = await stream.pull_subscribe(LOG_FEED.subject, "reader", LOG_FEED.stream)
                for change in (disk.fill, disk.free):
                    await change()
                    await stream.publish(LOG_FEED.subject, bytes(9000))
                    assert len((await reader.fetch(1))[0].data) == 9000
        finally:
            await nats.stop()


async def test_a_stream_that_the_last_release_made_is_used(own_system):
    async with bus_on(own_system.nats.url) as bus:
        await bus.nats.jetstream().add_stream(name=LOG_FEED.stream, subjects=[LOG_FEED.subject])

        assert await publisher.Publisher(LOG_FEED, None, None, bus)._create_stream()


async def test_feeds_have_a_connection_of_their_own(own_system):
    sent = defaultdict(bytes)

    class Tap(Proxy):
        def pass_request(self, data, caller):
            sent[caller] += data
            super().pass_request(data, caller)

    def carrying(*subjects):
        return {end for end, data in sent.items() if any(each in data for each in subjects)}

    async with Tap(own_system.nats.address) as way:
        await own_system.start(
            "table", "lobby", nats_url=by_way_of(own_system.nats.url, way.address)
        )
        wanted = (b"trickhall.relay", b"STREAM.CREATE.TRICKHALL_LOG", b"CONSUMER.")
        await eventually(lambda: all(map(carrying, wanted)))

        assert carrying(b"trickhall.relay").isdisjoint(carrying(b"$JS.", b"trickhall.feed"))


if __name__ == "__main__":
    print("heard:", uvloop.run(publish_before_a_loss_is_noticed(sys.argv[1])).decode())
