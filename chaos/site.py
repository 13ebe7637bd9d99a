"""What the services stand on: two database servers, NATS, one disk, and the wires between them."""

import asyncio
import random
import shutil
from contextlib import AsyncExitStack, asynccontextmanager

import psutil

from harness import standby
from harness.gateway import Gateway
from harness.proxy import Proxy, by_way_of
from harness.small_disk import SmallDisk
from harness.system import empty_system
from trickhall.cli.local.nats import Nats
from trickhall.cli.local.postgres import Postgres

from .cutter import Cutter

DISK_BYTES = 2 << 30


class Site:
    """Every connection that a service makes passes through a proxy, and HTTP through a gateway."""

    def __init__(self, system, spare, disk, stack):
        self.system = system
        self.spare = spare
        """The database server that is not the primary. It runs only during a failover."""
        self.disk = disk
        self.cutters = {}
        """Table's way to each database server."""
        self.to_database = {}
        """The other services' way."""
        self.to_services = {}
        self._stack = stack

    async def wire(self, seed):
        """Call once all the processes are added, and before any starts."""
        system, enter = self.system, self._stack.enter_async_context
        for server in (system.postgres, self.spare):
            self.cutters[server] = await enter(Cutter(server.address, random.Random(seed)))
            self.to_database[server] = await enter(Proxy(server.address))
        self.gateway = await enter(Gateway(system, random.Random(seed)))
        self.to_nats = await enter(Proxy(system.nats.address))
        for process in system.processes:
            self.to_services[process] = await enter(Proxy(process.address))
        peers = {
            f"{service}_address": "ipv4:"
            + ",".join(way.address for p, way in self.to_services.items() if service in p.services)
            for service in system.routes()
        }
        for process in system.processes:
            ways = self.cutters if "table" in process.services else self.to_database
            process.settings |= peers | {
                "database_url": by_way_of(system.database_url, *(w.address for w in ways.values())),
                "nats_url": by_way_of(system.nats.url, self.to_nats.address),
            }

    def ways_to(self, server):
        return self.cutters[server], self.to_database[server]

    async def fail_over(self, cut_off_seconds, *, silently):
        """Kills the primary, and returns when its standby takes writes.

        The standby is cut off for a moment before, so a move confirmed without it would be lost.
        """
        system, primary, heir = self.system, self.system.postgres, self.spare
        async with Proxy(primary.address) as replication:
            await standby.follow(heir, primary, replication.address)
            for way in self.ways_to(heir):
                way.target = heir.address
                way.mend()
            replication.vanish()
            await asyncio.sleep(cut_off_seconds)
            for way in self.ways_to(primary) if silently else ():
                way.vanish()
            standby.crash(primary)
        await standby.promote(heir)
        system.postgres, self.spare = heir, primary
        system.database_url = by_way_of(system.database_url, heir.address)

    async def without_nats(self, seconds, *, wipe=False):
        nats = self.system.nats
        psutil.Process(nats.pid).kill()
        await asyncio.sleep(seconds)
        for stored in (nats.folder / "jetstream").iterdir() if wipe else ():
            shutil.rmtree(stored)
        await nats.start()


@asynccontextmanager
async def site_in(folder, *, small_disk):
    async with AsyncExitStack() as stack:
        disk, nats = None, Nats(folder / "nats")
        if small_disk:
            disk = await stack.enter_async_context(SmallDisk(folder / "disk", DISK_BYTES))
            (disk.path / "jetstream").mkdir()
            (nats.folder / "jetstream").symlink_to(disk.path / "jetstream")
        data = disk.path if disk else folder
        first = Postgres(data / "postgres-1")
        second = standby.twin_of(first, data / "postgres-2")
        for server in (first, second):
            server.log = folder / f"{server.folder.name}.log"
            stack.push_async_callback(server.stop)
        await first.start()
        await standby.configure(first, max_wal_size="64MB", min_wal_size="32MB")
        system = await stack.enter_async_context(empty_system(folder, first, nats=nats))
        yield Site(system, second, disk, stack)
