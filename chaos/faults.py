"""The faults, and the seeded schedule that they follow."""

import asyncio
import random
import shutil
import signal
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import psutil

from harness.system import eventually
from trickhall.api.table.v1.admin_pb2 import GetStatusRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.client.connection import Connection, FixedToken
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

EXTRAS = ("ai", "lobby", "ranking", "replay")
PAST_THE_LEASE = 2.5


class Window(NamedTuple):
    """A fault whose effect on play is timed. `shards` are those of the replica that was killed."""

    began: float
    ended: float
    shards: frozenset = frozenset()


class Faults:
    def __init__(self, system, crowd, cutter, seed, *, outage_seconds, database_seconds):
        self.counts = Counter()
        self.kills = []
        self.restarts = []
        self._system = system
        self._crowd = crowd
        self._cutter = cutter
        self._chance = random.Random(f"faults {seed}")
        self._outage_seconds = outage_seconds
        self._database_seconds = database_seconds
        self.tables = [process for process in system.processes if "table" in process.services]
        self._others = [process for process in system.processes if process not in self.tables]
        self._outage = None
        self._down = set()

    async def inject(self, count, say):
        """Every kind once, in a seeded order, and then kinds at random up to the count."""
        weights = {
            self.kill_table: 6,
            self.kill_other_service: 5,
            self.freeze_table: 3,
            self.rolling_restart: 0.4,
            self.crash_postgres: 1.5,
            self.cut_commits: 5,
            self.restart_nats: 2,
            self.wipe_nats: 2,
            self.take_service_down: 1,
            self.unruly_clients: 4,
        }
        schedule = self._chance.sample(list(weights), len(weights))
        schedule += self._chance.choices(list(weights), weights.values(), k=count)
        for number, fault in enumerate(schedule[:count], 1):
            say(f"{number}/{count} {fault.__name__.replace('_', ' ')}")
            await fault()
            await self.settled()
        if self._outage:
            await self._outage

    async def settled(self):
        """Waits until every table replica sees all the others, each with its shards."""
        await eventually(self._all_agree, 60)

    async def kill_table(self):
        victim = self._chance.choice(self.tables)
        name = (await self._status(victim)).answering.name
        query = "SELECT shard FROM shards JOIN leases USING (epoch) WHERE replica = $1"
        shards = frozenset(row[0] for row in await self._system.sql("table", query, name))
        began = time.monotonic()
        await victim.kill()
        # The others must take over by themselves, with no help from a quick restart.
        await asyncio.sleep(PAST_THE_LEASE)
        self.kills.append(Window(began, time.monotonic(), shards))
        await victim.start()
        self.counts["kill -9 of table"] += 1

    async def kill_other_service(self):
        running = [process for process in self._others if process not in self._down]
        if running:
            # In turn, so that every service is killed.
            victim = running[self.counts["kill -9 of another service"] % len(running)]
            await victim.kill()
            await victim.start()
            self.counts["kill -9 of another service"] += 1

    async def freeze_table(self):
        victim = self._chance.choice(self.tables)
        victim.send_signal(signal.SIGSTOP)
        await asyncio.sleep(PAST_THE_LEASE + self._chance.uniform(0, 1))
        victim.send_signal(signal.SIGCONT)
        self.counts["table frozen past its lease"] += 1

    async def rolling_restart(self):
        for process in self._system.processes:
            if process not in self._down:
                began = time.monotonic()
                status = await process.stop()
                assert status == 0, (
                    f"{process.services} exited with {status}:\n{process.log[-2000:]}"
                )
                await process.start()
                await self.settled()
                if process in self.tables:
                    self.restarts.append(Window(began, time.monotonic()))
        self.counts["rolling restart of everything"] += 1

    async def crash_postgres(self):
        postmaster = psutil.Process(self._system.postgres.pid)
        for process in (postmaster, *postmaster.children()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        await asyncio.sleep(self._database_seconds)
        await self._system.postgres.start()
        self.counts["PostgreSQL killed"] += 1

    async def cut_commits(self):
        self._cutter.wanted = 6
        await eventually(lambda: not self._cutter.wanted, 90)
        self.counts["connections cut in mid-commit, six at a time"] += 1

    async def restart_nats(self):
        await self.without_nats(self._chance.uniform(0.2, 2.5))
        self.counts["NATS restarted"] += 1

    async def wipe_nats(self):
        await self.without_nats(self._chance.uniform(0.2, 2.5), wipe=True)
        self.counts["NATS restarted with its storage deleted"] += 1

    async def take_service_down(self):
        """All replicas of one service stay down, while other faults go on."""
        if self._outage is None or self._outage.done():
            if self._outage:
                self._outage.result()
            service = EXTRAS[self.counts["a whole service down"] % len(EXTRAS)]
            self._down = {process for process in self._others if service in process.services}
            await asyncio.gather(*(process.kill() for process in self._down))
            self._outage = asyncio.create_task(self._end_outage())
            self.counts["a whole service down"] += 1

    async def unruly_clients(self):
        self._crowd.unruly, enough = True, self._crowd.misdeeds + len(self._crowd.clients) // 4
        await eventually(lambda: self._crowd.misdeeds > enough, 90)
        self._crowd.unruly = False
        self.counts["clients that drop, stall, resend and move over"] += 1

    async def _end_outage(self):
        await asyncio.sleep(self._outage_seconds)
        await asyncio.gather(*(process.start() for process in self._down))
        self._down = set()

    async def without_nats(self, seconds, *, wipe=False):
        nats = self._system.nats
        psutil.Process(nats.pid).kill()
        await asyncio.sleep(seconds)
        if wipe:
            shutil.rmtree(nats.folder / "jetstream")
        await nats.start()

    async def _status(self, process):
        token = self._system.token(Role.OPERATOR)
        async with Connection(process.address, FixedToken(token), patience=0) as connection:
            return await TableAdminServiceStub(connection.channel).GetStatus(GetStatusRequest())

    async def _all_agree(self):
        try:
            statuses = [await self._status(process) for process in self.tables]
        except Refusal:
            return False
        names = {status.answering.name for status in statuses}
        return all(
            {replica.name for replica in status.replicas if replica.shards} == names
            and not status.unowned_shards
            for status in statuses
        )
