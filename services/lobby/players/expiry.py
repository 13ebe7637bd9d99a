"""Deletes the guests who never finished a match and have long been away."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

import grpc
import structlog

from trickhall.api.events.v1.events_pb2 import LogBatch, LogEntry
from trickhall.runtime.bus import Bus
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.feeds import Feed, results_reader
from trickhall.runtime.projector import Projector

from ..seating.evictions import evict
from .removals import Removals

GUEST_LIFE = timedelta(days=90)
PLAYERS_AT_ONCE = 2000

FINISHERS_FEED = Feed("finishers", LogBatch)
"""Table's results under a position of its own, so from the very first and not over NATS."""

_EXPIRED = """
    SELECT id FROM players
    WHERE id = ANY($1) AND created_at < now() - $2::interval AND ban_reason IS NULL
        AND NOT EXISTS (SELECT FROM secured_players WHERE secured_players.id = players.id)
        AND NOT EXISTS (SELECT FROM finishers WHERE player_id = players.id)
        AND NOT EXISTS (
            SELECT FROM sessions
            WHERE player_id = players.id AND refreshed_at > now() - $2::interval)"""

log = structlog.get_logger()


class Finishers:
    """The projection."""

    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        results = [entry.ended for entry in entries if entry.ended.places]
        await connection.execute(
            """INSERT INTO finishers (player_id)
               SELECT id FROM players WHERE id = ANY($1) FOR KEY SHARE ON CONFLICT DO NOTHING""",
            {seat.player_id for each in results for seat in each.setup.seats if seat.player_id},
        )

    async def reset(self, connection: Connection) -> None:
        """A match that was finished stays so: there is nothing to undo."""


class Expiry:
    def __init__(self, pool: Pool, removals: Removals, table: grpc.aio.Channel, bus: Bus) -> None:
        read = results_reader(table)
        self._pool = pool
        self._removals = removals
        self._finishers = Projector("lobby", FINISHERS_FEED, read, Finishers(), pool, bus)

    async def hear_of_finishers(self) -> None:
        await self._finishers.catch_up()

    async def expire_guests(self) -> None:
        """Nobody expires unless table has just told of every result."""
        await self.hear_of_finishers()
        after, count = UUID(int=0), 0
        while ids := await self._pool.fetchval(
            "SELECT array(SELECT id FROM players WHERE id > $1 ORDER BY id LIMIT $2)",
            *(after, PLAYERS_AT_ONCE),
        ):
            after = ids[-1]
            for (player_id,) in await self._pool.fetch(_EXPIRED, ids, GUEST_LIFE):
                count += await self._removals.expire(player_id, _is_expired)
        if count:
            log.info("guests expired", count=count)

    async def evict_the_deleted(self) -> None:
        """From a match that began as they went, or that release 0.1 left waiting for them."""
        async with self._pool.acquire() as connection:
            gone = await connection.fetchval(
                """SELECT array(SELECT DISTINCT person FROM matches, unnest(people) person
                                WHERE NOT EXISTS (SELECT FROM players WHERE id = person))"""
            )
            await evict(connection, *gone)


async def _is_expired(connection: Connection, player_id: UUID) -> bool:
    # A refresh that is under way finishes first, or else finds its login gone.
    await connection.execute("SELECT FROM sessions WHERE player_id = $1 FOR UPDATE", player_id)
    return bool(await connection.fetchval(_EXPIRED, [player_id], GUEST_LIFE))
