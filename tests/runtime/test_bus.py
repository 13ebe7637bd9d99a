import asyncio
import subprocess
import sys
from contextlib import suppress

import uvloop

from harness.system import ROOT, eventually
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
    # It needs uvloop, which is kept out of the process that the other tests share.
    command = [sys.executable, "-m", "tests.runtime.test_bus", own_system.nats.url]
    run = await asyncio.to_thread(
        subprocess.run, command, cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert run.stdout.endswith("heard: back\n"), run.stderr


if __name__ == "__main__":
    print("heard:", uvloop.run(publish_before_a_loss_is_noticed(sys.argv[1])).decode())
