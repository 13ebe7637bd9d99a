"""Keeps the collector's pauses short in a process that holds thousands of tables."""

import asyncio
import gc
import sys

LOOK_SECONDS = 10
GROWTH = 1.5
NEVER = 2**31 - 1


async def collect_as_memory_grows() -> None:
    """Takes the full collections over from Python, whose rule counts objects long since freed.

    It would stop a full replica for over a second every few minutes, to find next to nothing.
    """
    gc.set_threshold(*gc.get_threshold()[:2], NEVER)
    least = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        least = min(least, in_use := sys.getallocatedblocks())
        if in_use > least * GROWTH:
            gc.collect()
            least = sys.getallocatedblocks()
