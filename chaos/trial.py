"""One run: start the replicas, fill the tables, inject the faults, play out, and check."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.system import eventually
from trickhall.runtime.host import installed_services

from .faults import Faults
from .players import Crowd
from .site import Site, site_in

TABLE_REPLICAS = 3
OTHER_REPLICAS = 2

STAYS = "no takeover from a replica that is only saturated"
CALM = "no traceback in any log"


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    tables: int = 200
    think: float = 0.5
    turn_clock: float = 5
    targets: tuple = (501, 0)
    outage_seconds: float = 60
    database_seconds: float = 5.5
    """Longer than a turn, so that a clock that ran on would be caught."""
    share_processes: bool = False
    """Runs the services other than table together, which starts sooner."""
    small_disk: bool = True
    """Keeps the servers' data on a file system that `fill_disk` can fill, which needs Linux."""
    sabotage: tuple = ()


@dataclass
class Trial:
    system: object
    site: Site
    crowd: Crowd
    faults: Faults
    playing: asyncio.Task

    async def inject(self, faults):
        """Awaits the faults, unless a player fails first, and then plays every match out."""
        injecting = asyncio.ensure_future(faults)
        try:
            await asyncio.wait([injecting, self.playing], return_when=asyncio.FIRST_COMPLETED)
            if self.playing.done():
                self.playing.result()
            await injecting
        finally:
            injecting.cancel()
        self.crowd.finish()
        await asyncio.wait_for(self.playing, 300)

    def breaches_by_servers(self):
        """Those that neither players nor the log of the matches can tell of."""
        return [(STAYS, "its lease was ended")] * self.faults.false_takeovers + [
            (CALM, f"{process.services[0]}: {line[-600:]}")
            for process in self.system.processes
            for line in process.log.splitlines()
            if "Traceback" in line
        ]


@asynccontextmanager
async def running(folder: Path, plan: Plan):
    """A trial whose tables are all in play."""
    async with site_in(folder, small_disk=plan.small_disk) as site:
        await _start_services(site, plan)
        crowd = Crowd(site, plan.seed, plan.think, plan.turn_clock, plan.targets)
        faults = Faults(
            site,
            crowd,
            plan.seed,
            outage_seconds=plan.outage_seconds,
            database_seconds=plan.database_seconds,
        )
        await faults.settled()
        playing = asyncio.create_task(crowd.play(plan.tables))
        try:
            await eventually(
                lambda: playing.done() or crowd.matches_begun >= plan.tables * 0.9, 120
            )
            yield Trial(site.system, site, crowd, faults, playing)
        finally:
            playing.cancel()
            await asyncio.wait([playing])
            await crowd.close()


async def _start_services(site, plan):
    system = site.system
    for _ in range(TABLE_REPLICAS):
        sabotaged = ["chaos.sabotage", ",".join(plan.sabotage)]
        system.add("table").program = sabotaged if plan.sabotage else ["chaos.strain"]
    others = [name for name in installed_services() if name != "table"]
    for group in [others] if plan.share_processes else [[name] for name in others]:
        for _ in range(OTHER_REPLICAS):
            system.add(*group)
    await site.wire(plan.seed)
    await asyncio.gather(*(process.start() for process in system.processes))
