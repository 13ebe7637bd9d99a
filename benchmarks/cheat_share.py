"""The share of a core that the search for cheats takes, with more matches than it can study."""

import asyncio
import time

from harness.past_matches import append_to_log, past_match
from harness.system import eventually
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.bots import Level
from trickhall.rules import Game, Rules
from trickhall.wire.ids import new_id

from .under_load import cpu_seconds

MATCHES, WARM_UP = 100, 5
SECONDS = 60


async def measure(bench):
    async with bench.system() as system:
        server = await system.start()

        async def share_of_a_core():
            pids = (server.pid, system.postgres.pid)
            before = sum(map(cpu_seconds, pids))
            await asyncio.sleep(SECONDS)
            return 100 * (sum(map(cpu_seconds, pids)) - before) / SECONDS

        async def studied():
            return len(await system.sql("replay", "SELECT FROM examined"))

        async def is_warm():
            return await studied() >= WARM_UP

        idle = await share_of_a_core()
        await append_to_log(system, matches_among_regulars())
        await eventually(is_warm, 600)
        before, busy = await studied(), await share_of_a_core()
        bench.report("an idle server, with PostgreSQL", idle, "% of a core")
        bench.report("the search, beyond that", busy - idle, "% of a core")
        bench.report("matches studied", (await studied() - before) * 3600 / SECONDS, "an hour")


def matches_among_regulars():
    """The costliest kind: the same four people, one of them strong."""
    people, now = [str(new_id()) for _ in range(4)], time.time_ns() // 1_000_000
    terms = {"mode": MODE_MATCHMADE, "first_seat": Level.EXPERT, "ended_ms": now}
    return [past_match(Rules(Game.TRICK_CALL), people, number=n, **terms) for n in range(MATCHES)]
