"""The faults, and the seeded schedule that they follow."""

import asyncio
import random
import signal
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import asyncpg

from harness import standby
from harness.system import eventually
from trickhall.api.table.v1.admin_pb2 import GetStatusRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.client.connection import Connection, FixedToken
from trickhall.runtime.database import DATABASE_DOWN, schema_of
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

from . import strain
from .recovery import seconds_to_recover

EXTRAS = ("ai", "lobby", "ranking", "replay")
PAST_THE_LEASE = 2.5
STAYS_DEAD_SECONDS = 1.2
FULL_DISK_SECONDS = 3
LANDING_SECONDS = 0.5
NO_SPACE = "No space left on device"

WEIGHTS = {
    "kill_table": 6,
    "kill_other_service": 5,
    "freeze_table": 2.5,
    "saturate_table": 0.5,
    "rolling_restart": 0.25,
    "crash_postgres": 1,
    "fail_over": 0.8,
    "cut_commits": 6,
    "silence_postgres": 0.8,
    "silence_nats": 0.5,
    "silence_services": 0.3,
    "fill_disk": 0.3,
    "restart_nats": 2,
    "wipe_nats": 2,
    "take_service_down": 1,
    "unruly_clients": 4,
}


class Window(NamedTuple):
    """A fault whose effect on play is timed. `shards` are those of the replica that was killed."""

    began: float
    ended: float
    shards: frozenset = frozenset()


class Outage(NamedTuple):
    """From `over` on, nothing keeps the services from working but their own state."""

    cause: str
    over: float
    recovered: float
    slowest: str
    is_of_database: bool


class Faults:
    def __init__(self, site, crowd, seed, *, outage_seconds, database_seconds):
        self.counts = Counter()
        self.kills = []
        self.restarts = []
        self.outages = []
        self.false_takeovers = 0
        self._site = site
        self._system = system = site.system
        self._crowd = crowd
        self._chance = random.Random(f"faults {seed}")
        self._outage_seconds = outage_seconds
        self._database_seconds = database_seconds
        self.tables = [process for process in system.processes if "table" in process.services]
        self._others = [process for process in system.processes if process not in self.tables]
        self._outage = None
        self._down = set()

    async def inject(self, count, say, kinds=()):
        """Every kind, or those named, once in a seeded order, then at random up to the count."""
        weights = {getattr(self, kind): WEIGHTS[kind] for kind in kinds or WEIGHTS}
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
        settings = {"search_path": schema_of("table")}
        database = await asyncpg.connect(self._system.database_url, server_settings=settings)
        query = "SELECT shard FROM shards JOIN leases USING (epoch) WHERE replica = $1"
        shards = frozenset(row[0] for row in await database.fetch(query, name))
        began = leased_at = time.monotonic()
        victim.send_signal(signal.SIGKILL)
        while (asked_at := time.monotonic()) and await database.fetchval(query, name) is not None:
            assert asked_at < began + 60, "nobody has ended the dead replica's lease"
            leased_at = asked_at
            await asyncio.sleep(0.01)
        await database.close()
        self.kills.append(Window(began, leased_at, shards))
        # The others must take over by themselves, with no help from a quick restart.
        await asyncio.sleep(STAYS_DEAD_SECONDS)
        await victim.kill()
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

    async def saturate_table(self):
        victim, query = self._chance.choice(self.tables), "SELECT epoch FROM leases ORDER BY epoch"
        before = await self._system.sql("table", query)
        victim.send_signal(signal.SIGUSR1)
        await asyncio.sleep(strain.SECONDS)
        self.false_takeovers += await self._system.sql("table", query) != before
        self.counts["table saturated"] += 1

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
        standby.crash(self._system.postgres)
        await asyncio.sleep(self._database_seconds)
        await self._system.postgres.start()
        await self._recover_from("a crash of PostgreSQL")

    async def fail_over(self):
        """Every other time the primary's machine is lost with it, and so resets nothing."""
        silently = self.counts["a failover from a silent machine"] <= self.counts["a failover"]
        await self._site.fail_over(self._chance.uniform(0.3, 2.5), silently=silently)
        await self._recover_from("a failover from a silent machine" if silently else "a failover")

    async def silence_postgres(self):
        for way in self._site.ways_to(self._system.postgres):
            way.silence()
        await self._recover_from("silence on connections to PostgreSQL")
        for way in self._site.ways_to(self._system.postgres):
            way.mend()

    async def silence_nats(self):
        self._site.to_nats.silence()
        await self._recover_from("silence on connections to NATS", of_database=False)
        self._site.to_nats.mend()

    async def silence_services(self):
        for way in self._site.to_services.values():
            way.silence()
        await self._recover_from("silence between services", of_database=False)
        for way in self._site.to_services.values():
            way.mend()

    async def fill_disk(self):
        """PostgreSQL refuses writes, or dies if it cannot extend its log. NATS stops storing."""
        postgres = self._system.postgres
        refusals, patience = postgres.log.read_text().count(NO_SPACE), time.monotonic() + 3

        async def has_met_it():
            if time.monotonic() > patience:
                # Play fits in the room that the files have, so use up what the log has left.
                try:
                    await standby.ask(postgres, "SELECT pg_switch_wal()")
                except (asyncpg.PostgresError, *DATABASE_DOWN):
                    return True
            return postgres.log.read_text().count(NO_SPACE) > refusals

        await self._site.disk.fill()
        await eventually(has_met_it, 60)
        await asyncio.sleep(FULL_DISK_SECONDS)
        await self._site.disk.free()
        await eventually(self._takes_writes, 60)
        await self._recover_from("a full disk")

    async def cut_commits(self):
        cutter = self._site.cutters[self._system.postgres]
        cutter.wanted = 6
        await eventually(lambda: not cutter.wanted, 90)
        self.counts["connections cut in mid-commit, six at a time"] += 1

    async def restart_nats(self):
        await self._site.without_nats(self._chance.uniform(0.2, 2.5))
        self.counts["NATS restarted"] += 1

    async def wipe_nats(self):
        await self._site.without_nats(self._chance.uniform(0.2, 2.5), wipe=True)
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
        self._site.gateway.cut(0.25)
        self._crowd.unruly, enough = True, self._crowd.misdeeds + len(self._crowd.clients) // 4
        await eventually(lambda: self._crowd.misdeeds > enough, 90)
        self._crowd.unruly = False
        self.counts["clients that drop, stall, resend and move over"] += 1

    async def _end_outage(self):
        await asyncio.sleep(self._outage_seconds)
        await asyncio.gather(*(process.start() for process in self._down))
        self._down = set()

    async def _recover_from(self, cause, *, of_database=True):
        over = time.monotonic()
        running = [process for process in self._system.processes if process not in self._down]
        waited, slowest = await seconds_to_recover(self._system, self._crowd, running, over)
        self.outages.append(Outage(cause, over, over + waited, slowest, of_database))
        self.counts[cause] += 1
        # The moves now on their way are timed for this outage, and must not meet the next fault.
        await asyncio.sleep(LANDING_SECONDS)

    async def _takes_writes(self):
        if not self._system.postgres.running:
            await self._system.postgres.start()
        with suppress(asyncpg.PostgresError, *DATABASE_DOWN):
            return await standby.ask(self._system.postgres, "SELECT NOT pg_is_in_recovery()")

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
