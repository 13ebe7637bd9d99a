import asyncio
import gc
import sys
import weakref

from harness.system import eventually
from trickhall.runtime import garbage


class Knot:
    def __init__(self):
        self.itself = self


async def test_old_cycles_are_collected_once_memory_has_grown_and_not_before(monkeypatch):
    blocks, looks = 1000, []

    def allocated():
        looks.append(blocks)
        return blocks

    monkeypatch.setattr(sys, "getallocatedblocks", allocated)
    monkeypatch.setattr(garbage, "LOOK_SECONDS", 0)
    thresholds, knot = gc.get_threshold(), Knot()
    gc.collect(1)
    collecting = asyncio.create_task(garbage.collect_as_memory_grows())
    try:
        await eventually(lambda: looks)
        alive, knot, blocks = weakref.ref(knot), None, 1400
        await eventually(lambda: looks.count(1400) > 2)
        assert alive()
        blocks = 1600
        await eventually(lambda: not alive())
    finally:
        collecting.cancel()
        gc.set_threshold(*thresholds)
