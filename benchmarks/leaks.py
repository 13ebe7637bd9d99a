"""What table holds after 10,000 finished or abandoned matches, against a warm baseline."""

import asyncio

import psutil

from harness.census import take_census
from harness.churn import churn


async def measure(bench):
    async with bench.system() as system:
        server = system.add("table", "ai")
        server.program = ["harness.census"]
        await server.start()
        for name, matches in (("After 2,000 matches", 2000), ("After 10,000 more", 10_000)):
            await churn(system, matches)
            await asyncio.sleep(2)
            for kind, count in (await take_census(server)).items():
                bench.report(f"{name}: {kind} objects", count)
            bench.report(
                f"{name}: memory", psutil.Process(server.pid).memory_info().rss / 1e6, "MB"
            )
