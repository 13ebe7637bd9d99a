"""This process among the table replicas: its lease, its share of the shards, and its health."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from uuid import UUID

import structlog

from trickhall.api.table.v1.relay_pb2 import Attach
from trickhall.runtime.bus import Bus
from trickhall.runtime.database import DATABASE_DOWN, Pool
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import try_again

from ..bot_seats import BotSeats
from ..log.store import Store
from ..log.writer import Writer
from ..settings import TableSettings
from .leases import SHARDS, Leases, Ownership
from .links import Link, Listener
from .owner import Owner, shard_of
from .relay import Relay

TICK_SECONDS = 0.25
SHORTEST_TICK = 0.02
GIVING_STEP, MATCHES_AT_A_STEP, SHARDS_AT_A_STEP = 0.08, 8, 6
"""Each step gives away at least this many of both, so that all go within four seconds."""
TURNS_TO_RENEW = 10
"""How many turns of the event loop to allow between two renewals, which take about four."""
STALL_SECONDS = 1.0
"""A longer wait for the database is an outage, after which every clock starts afresh."""
SWAMPED_LAG = 0.15
"""So is more lag than this, since moves then wait unread."""
CUT_OFF_SECONDS = 5.0
"""How long a replica may be without NATS before it gives its shards to those that have it."""
STRANDED_SECONDS = 15.0
"""How long one of several may be without the database before it sends its players elsewhere."""

log = structlog.get_logger()


class Replica:
    def __init__(
        self, pool: Pool, bus: Bus, store: Store, writer: Writer, settings: TableSettings
    ) -> None:
        self.name = new_id().hex
        self.owner = Owner(store, writer, BotSeats(bus), settings, self.is_healthy)
        self.relay = Relay(self.name, bus, self._attach_here)
        self.ownership = Ownership({}, [None] * SHARDS)
        self.lag = 0.0
        """How late the event loop has lately been running, in seconds."""
        self._bus = bus
        self._writer = writer
        self._leases = Leases(pool, self.name)
        self._settings = settings
        self._healthy_at = 0.0
        self._renewed_at = time.monotonic()
        self._bus_seen_at = float("-inf")
        self._spare_others_until = 0.0
        self.stopping = False
        self._has_more_to_give = False
        self._hurry = asyncio.Event()
        self._ticking = asyncio.Lock()

    @property
    def duties(self) -> list[Callable[[], Coroutine[None, None, None]]]:
        """Each is to run in a task of its own, for as long as the replica lives."""
        return [self.relay.run, self._keep_ticking, self._measure_lag, self.owner.wake_matches]

    def is_healthy(self) -> bool:
        """Whether players' moves are getting through, so that their clocks may run."""
        return time.monotonic() - self._healthy_at < STALL_SECONDS

    async def can_reach_matches(self) -> bool:
        """Without NATS a replica serves only its own shards, which it gives to any that has it."""
        return self._bus.connected or self.owner.shard_count > 0

    def is_full(self) -> bool:
        """Whether a new match would slow those that are running. Shards spread them evenly."""
        settings = self._settings
        return len(self.owner.matches) >= settings.max_matches or self.lag > settings.max_lag

    async def attach(self, attach: Attach, listener: Listener) -> Link:
        """Links a caller to a match, here or through its owner."""
        match_id = UUID(attach.match_id)
        replica = self.ownership.replica_of(shard_of(match_id))
        if self.owner.owns(match_id) or replica in (None, self.name):
            return await self._attach_here(attach, listener)
        assert replica is not None
        return self.relay.attach(replica, attach, listener)

    def hurry(self) -> None:
        """Reads who owns what without waiting for the next tick."""
        self._hurry.set()

    async def _keep_ticking(self) -> None:
        """A tick that is due begins at once, as any wait costs a saturated loop several turns."""
        while True:
            self._hurry.clear()
            began = time.monotonic()
            await self._tick()
            due = began + (GIVING_STEP if self._has_more_to_give else TICK_SECONDS)
            if (wait := due - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await self._hurry.wait()
            if (wait := began + SHORTEST_TICK - time.monotonic()) > 0:
                await asyncio.sleep(wait)

    async def _measure_lag(self) -> None:
        while True:
            due = time.monotonic() + TICK_SECONDS
            await asyncio.sleep(TICK_SECONDS)
            # Capped and smoothed, so that one pause does not pass for overload.
            self.lag += (min(time.monotonic() - due, 2 * self._settings.max_lag) - self.lag) / 4

    async def hand_over(self) -> None:
        """Gives every shard to the other replicas. Callers still here are relayed to them."""
        self.stopping = True
        await self._tick()
        while self._has_more_to_give:
            await asyncio.sleep(GIVING_STEP)
            await self._tick()

    async def resign(self) -> None:
        self.owner.hold(0, set())
        await self.relay.close()
        with suppress(*DATABASE_DOWN):
            await self._leases.surrender()

    async def _attach_here(self, attach: Attach, listener: Listener) -> Link:
        if not self.owner.owns(UUID(attach.match_id)):
            self.hurry()
            raise try_again("the match is between owners")
        return await self.owner.attach(attach, listener)

    async def _tick(self) -> None:
        async with self._ticking:
            began = time.monotonic()
            self._has_more_to_give = False
            if self._bus.connected:
                self._bus_seen_at = began
            try:
                await self._renew(began)
                self._renewed_at = began
                is_in_touch = self._bus.connected or len(self.ownership.leases) == 1
                healthy = is_in_touch and self.lag <= SWAMPED_LAG
            except DATABASE_DOWN as error:
                if self._healthy_at:
                    log.warning("clocks stopped: the database is away", cause=repr(error))
                self._spare_others_until = time.monotonic() + self._settings.lease_seconds
                healthy = False
                self._let_go_if_stranded()

            if healthy and not self.is_healthy():
                self.owner.restart_clocks()
            self._healthy_at = time.monotonic() if healthy else 0.0
            self.relay.tick({lease.replica for lease in self.ownership.leases.values()})
            self.owner.tick(None)
            # A database that renews leases may still keep moves waiting.
            if healthy and self.owner.has_overdue(began):
                self._writer.probe(partial(self._run_out_clocks, began, time.monotonic()))

    def _let_go_if_stranded(self) -> None:
        """Others may have taken its matches unknown to it, and their clocks wait only so long."""
        has_peers = any(lease.replica != self.name for lease in self.ownership.leases.values())
        if has_peers and time.monotonic() - self._renewed_at > STRANDED_SECONDS:
            self.owner.hold(self._leases.id, set())

    def _run_out_clocks(self, moment: float, probed_at: float) -> None:
        if time.monotonic() - probed_at >= STALL_SECONDS:
            self.owner.restart_clocks()
        elif self.is_healthy():
            self.owner.tick(moment)

    async def _renew(self, now: float) -> None:
        wants_shards = not self.stopping and now - self._bus_seen_at < CUT_OFF_SECONDS
        # A replica that is falling behind asks for longer: taking its matches would not help them.
        seconds = self._settings.lease_seconds + TURNS_TO_RENEW * max(0, self.lag)
        end_others = now > self._spare_others_until
        self._learn(
            await self._leases.renew(seconds, wants_shards=wants_shards, end_others=end_others)
        )
        if self._leases.deserted and end_others:
            self.hurry()

        lease_id, intended = self._leases.id, self.ownership.intended()
        if intended is None and self.stopping:
            return
        # With nobody wanting shards, as when NATS is down, they stay put and strays are taken in.
        gifts = {
            shard: taker
            for shard, holder in enumerate(self.ownership.shards)
            if holder in (None, lease_id)
            and (taker := intended[shard] if intended else lease_id) != holder
        }
        if gifts:
            first = self._first_few(gifts)
            self.owner.hold(lease_id, self.ownership.held_under(lease_id) - first.keys())
            await self._leases.assign(first)
            self._learn(await self._leases.read())
            self._has_more_to_give = len(first) < len(gifts) and all(
                self.ownership.shards[shard] != lease_id
                for shard in first
                if first[shard] != lease_id
            )

    def _first_few(self, gifts: dict[int, int]) -> dict[int, int]:
        """A taker replays each match that it gets, and players wait meanwhile."""
        live, first = Counter(map(shard_of, self.owner.matches)), {}
        matches = shards = 0
        for shard, taker in gifts.items():
            if not live[shard] or matches < MATCHES_AT_A_STEP or shards < SHARDS_AT_A_STEP:
                first[shard] = taker
                matches, shards = matches + live[shard], shards + bool(live[shard])
        return first

    def _learn(self, ownership: Ownership) -> None:
        self.ownership = ownership
        self.owner.hold(self._leases.id, ownership.held_under(self._leases.id))
