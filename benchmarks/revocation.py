"""How long a signed-out login goes on working, with the lobby and table in separate processes."""

import asyncio
import random
from contextlib import suppress

from benchmarks.bench import milliseconds
from harness.figures import percentile
from trickhall.api.table.v1.table_pb2 import WatchRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.client import GAME_TRICK_CALL, Client, Refusal, Rules

LOGINS = 100
OVER_SECONDS = 10


async def measure(bench):
    async with bench.system() as system:
        await asyncio.gather(system.add("lobby").start(), system.add("table", "ai").start())
        times = await asyncio.gather(*(until_cut_off(system) for _ in range(LOGINS)))
    bench.report("from sign-out to a closed table stream, median", percentile(times, 0.5), "ms")
    bench.report(f"the longest of {LOGINS}", max(times), "ms", under=2000)


async def until_cut_off(system):
    async def sign_out_and_wait():
        await client.sign_out()
        with suppress(Refusal):
            async for _ in stream:
                pass

    async with Client(system.address, routes=system.routes()) as client:
        await client.sign_in_as_guest()
        seat = await client.play_solo(Rules(game=GAME_TRICK_CALL))
        table = TableServiceStub(system.connect(seat.ticket).channel)
        await anext(stream := table.Watch(WatchRequest(match_id=seat.match_id)))
        await asyncio.sleep(random.uniform(0, OVER_SECONDS))
        return await milliseconds(sign_out_and_wait())
