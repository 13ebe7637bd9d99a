"""Takes banned and deleted players out of their matches, however long table is away."""

import asyncio
from uuid import UUID

import structlog

from trickhall.api.table.v1.internal_pb2 import ReleaseSeatRequest
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import Refusal

from .timed_seats import TimedSeats

AT_ONCE = 50

log = structlog.get_logger()


async def evict(connection: Connection, *player_ids: UUID, timed_only: bool = False) -> None:
    """For the transaction that bans or deletes them. `Evictions` does the rest.

    `timed_only` spares their matches against bots, for a ban that may be lifted.
    """
    await connection.execute(
        """INSERT INTO evictions
           SELECT id, person FROM unnest($1::uuid[]) person JOIN matches ON people @> ARRAY[person]
           WHERE cardinality(people) > 1 OR in_tournament OR NOT $2
           FOR KEY SHARE OF matches ON CONFLICT DO NOTHING""",
        *(player_ids, timed_only),
    )


class Evictions:
    def __init__(self, pool: Pool, seats: TimedSeats) -> None:
        self._pool = pool
        self._seats = seats

    async def carry_out(self) -> None:
        while due := await self._pool.fetch(
            """UPDATE evictions SET retry_at = now() + interval '5 seconds'
               WHERE (match_id, player_id) IN (
                   SELECT match_id, player_id FROM evictions JOIN matches ON id = match_id
                   WHERE started AND evictions.retry_at <= now()
                   ORDER BY evictions.retry_at LIMIT $1 FOR UPDATE OF evictions SKIP LOCKED)
               RETURNING match_id, player_id""",
            AT_ONCE,
        ):
            if not all(await asyncio.gather(*(self._evict(*each) for each in due))):
                return

    async def _evict(self, match_id: UUID, player_id: UUID) -> bool:
        try:
            done = await self._seats.release(match_id, player_id, ReleaseSeatRequest.WHEN_ALWAYS)
        except Refusal as refusal:
            log.warning("a seat is not given up yet", match=str(match_id), cause=str(refusal))
            return False
        if done:
            query = "DELETE FROM evictions WHERE match_id = $1 AND player_id = $2"
            await self._pool.execute(query, match_id, player_id)
        return done
