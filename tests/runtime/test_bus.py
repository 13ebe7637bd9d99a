import asyncio
from contextlib import suppress

import uvloop

from harness.system import eventually
from trickhall.runtime.bus import BUS_DOWN, Bus
from trickhall.runtime.settings import BusSettings


async def publish_before_a_loss_is_noticed(url):
    bus, heard = Bus("test", BusSettings(nats_url=url)), asyncio.Queue()
    running = asyncio.create_task(bus.run())
    await bus.wait_until_first_connected()
    await bus.subscribe("echo", heard.put)

    # The reader would notice within a turn of the loop, which leaves little time for the race.
    await bus.nats.flush()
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
    # On the services' own loop: asyncio's lets such a write pass.
    work = publish_before_a_loss_is_noticed(own_system.nats.url)
    assert await asyncio.to_thread(uvloop.run, work) == b"back"
