"""The matches that this replica owns: loading them, running their clocks, and letting them go."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from grpc import StatusCode

from trickhall.api.table.v1.relay_pb2 import Attach
from trickhall.runtime.database import DATABASE_DOWN
from trickhall.runtime.limits import Limit
from trickhall.wire.refusal import Refusal, try_again

from ..bot_seats import BotSeats
from ..front_door import FrontDoor
from ..log.reading import read_history
from ..log.store import Store
from ..log.writer import Writer
from ..match.signals import Recovered
from ..settings import TableSettings
from ..shell import LiveMatch, Surroundings
from .links import Link, Listener


def shard_of(match_id: UUID) -> int:
    """The same as the SQL function of this name: the id's last byte."""
    return match_id.int & 0xFF


def _is_passing(error: Exception) -> bool:
    return not isinstance(error, Refusal) or error.code is StatusCode.UNAVAILABLE


class Owner:
    def __init__(
        self,
        store: Store,
        writer: Writer,
        bots: BotSeats,
        settings: TableSettings,
        is_healthy: Callable[[], bool],
    ) -> None:
        self.matches: dict[UUID, LiveMatch] = {}
        self.door, self.lobby = FrontDoor(), FrontDoor()
        self._store = store
        # Reading a log or replaying it costs as much as a hundred moves.
        self._rereads = Limit("requests for a match's past", burst=60, per_second=1)
        self._around = Surroundings(
            writer, bots, settings, is_healthy, self.door, self.lobby, self._forget
        )
        self._lease_id = 0
        self._tenures: dict[int, object] = {}
        """The shards owned, each with a token that a shard lost and regained does not share."""
        self._loading: dict[UUID, asyncio.Task[LiveMatch]] = {}
        self._unwoken_shards: set[int] = set()
        self._wake_wanted = asyncio.Event()

    @property
    def shard_count(self) -> int:
        return len(self._tenures)

    def owns(self, match_id: UUID) -> bool:
        return shard_of(match_id) in self._tenures

    def hold(self, lease_id: int, shards: Collection[int]) -> None:
        """Makes these the owned shards, dropping the matches of all others."""
        if lease_id == self._lease_id and self._tenures.keys() == shards:
            return
        kept = self._tenures if lease_id == self._lease_id else {}
        self._lease_id = lease_id
        self._tenures = {shard: kept.get(shard) or object() for shard in shards}
        for match in list(self.matches.values()):
            if shard_of(match.id) not in kept or not self.owns(match.id):
                match.evict("the match is moving to another replica")
        self._wake(self._tenures.keys() - kept.keys())

    async def attach(self, attach: Attach, listener: Listener) -> Link:
        match_id, after_version = UUID(attach.match_id), attach.after_version
        match = self.matches.get(match_id)
        # A turn's id is a version too. Only the log can say that one beyond ours is no turn at all.
        latest_seen = max([after_version, *(command.turn_id for command in attach.commands)])
        if (
            match is None
            or latest_seen > match.state.version
            or (after_version and not match.machine.history.remembers(after_version))
        ):
            with self._charged(attach.player_id):
                match = await self._match_reaching(match_id, latest_seen)
        return match.attach(attach, listener)

    def tick(self, healthy_at: float | None) -> None:
        """Runs out clocks, sends heartbeats and unloads idle matches; a few times a second."""
        self._around.writer.pace_for(len(self.matches))
        now = time.monotonic()
        for match in [match for match in self.matches.values() if match.quiet_until <= now]:
            if match.needs_tick(now):
                match.tick(healthy_at)

    def has_overdue(self, moment: float) -> bool:
        matches = self.matches.values()
        return any(match.quiet_until <= moment and match.needs_tick(moment) for match in matches)

    def restart_clocks(self) -> None:
        for match in list(self.matches.values()):
            match.feed(Recovered())

    async def wake_matches(self) -> None:
        """Loads the matches whose clocks must run even if none of their players comes back."""
        while True:
            await self._wake_wanted.wait()
            self._wake_wanted.clear()
            shards, self._unwoken_shards = self._unwoken_shards, set()
            try:
                for match_id in await self._store.matches_on_the_clock(shards):
                    try:
                        await self._match(match_id)
                    except Refusal as refusal:
                        # We may have joined a load that began before the shard left and came back.
                        if _is_passing(refusal) and self.owns(match_id):
                            self._wake([shard_of(match_id)])
            except DATABASE_DOWN:
                self._wake(shards)
            await asyncio.sleep(0.25)

    def _wake(self, shards: Collection[int]) -> None:
        if shards:
            self._unwoken_shards.update(shards)
            self._wake_wanted.set()

    @contextmanager
    def _charged(self, player_id: str) -> Iterator[None]:
        """Counts a reread against a player, unless an outage makes them ask again."""
        bucket = self._rereads.count(player_id) if player_id else None
        try:
            yield
        except (Refusal, *DATABASE_DOWN) as error:
            if bucket and _is_passing(error):
                bucket.give_back()
            raise

    async def _match_reaching(self, match_id: UUID, version: int) -> LiveMatch:
        match = await self._match(match_id)
        # A caller ahead of us has seen a commit that landed after we read the match.
        if version > match.state.version and not match.state.ending:
            if len(await self._store.load(match_id)) > match.state.version:
                match.evict()
            match = await self._match(match_id)
        return match

    async def _match(self, match_id: UUID) -> LiveMatch:
        while (match := self.matches.get(match_id)) is None:
            if match_id not in self._loading:
                loading = self._loading[match_id] = asyncio.create_task(self._load(match_id))
                # Every caller may have hung up by the time that it fails.
                loading.add_done_callback(lambda task: task.cancelled() or task.exception())
            match = await asyncio.shield(self._loading[match_id])
            if match.state.ending:
                break
        return match

    async def _load(self, match_id: UUID) -> LiveMatch:
        shard = shard_of(match_id)
        tenure = self._tenures.get(shard)
        try:
            bodies = await self._store.load(match_id) if tenure else []
        finally:
            del self._loading[match_id]
        if tenure is None or tenure is not self._tenures.get(shard):
            raise try_again("another replica owns the match")
        history = read_history(match_id, bodies)
        match = LiveMatch(match_id, self._lease_id, history, self._around)
        if not history.state.ending:
            self.matches[match_id] = match
            match.tick(None)
        return match

    def _forget(self, match: LiveMatch) -> None:
        if self.matches.get(match.id) is match:
            del self.matches[match.id]
            if match.machine.clock.runs and not match.state.ending and self.owns(match.id):
                self._wake([shard_of(match.id)])
