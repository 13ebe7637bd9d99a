"""Who is online: those with a stream open on some replica."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from uuid import UUID

from trickhall.runtime.database import DATABASE_DOWN, Connection, Pool
from trickhall.wire.ids import new_id

HEARTBEAT_SECONDS = 3.0
SILENCE_SECONDS = 10
# A replica that has missed a heartbeat may have kept its players from hearing of a match.
_IS_PUNCTUAL = f"alive_until > now() + interval '{HEARTBEAT_SECONDS} seconds'"


async def steady_since(connection: Connection) -> datetime | None:
    """Since when every replica has served without a break. None if one is not serving now."""
    since: datetime | None = await connection.fetchval(
        f"SELECT max(steady_since) FROM replicas HAVING bool_and({_IS_PUNCTUAL})"
    )
    return since


class Presence:
    """Counts streams in memory, and stores the changes in batches."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._replica_id = new_id()
        self._streams: Counter[UUID] = Counter()
        self._unsaved: set[UUID] = set()
        self._next_heartbeat = 0.0

    @contextmanager
    def online(self, player_id: UUID) -> Iterator[None]:
        self._streams[player_id] += 1
        self._unsaved.add(player_id)
        try:
            yield
        finally:
            self._streams[player_id] -= 1
            if not self._streams[player_id]:
                del self._streams[player_id]
                self._unsaved.add(player_id)

    async def save(self) -> None:
        if time.monotonic() > self._next_heartbeat:
            await self._heartbeat()
        changed, self._unsaved = self._unsaved, set()
        if not changed:
            return
        here = changed & self._streams.keys()
        try:
            # A browser has a stream for as long as its tab is open, so its last call is no sign.
            await self._pool.execute(
                """WITH gone AS (
                       DELETE FROM presence WHERE replica_id = $1 AND player_id = ANY($2)
                   ), closed AS (
                       UPDATE tickets SET asked_at = '-infinity' WHERE player_id = ANY(array(
                           SELECT player_id FROM tickets WHERE player_id = ANY($2) AND via_web
                           FOR UPDATE SKIP LOCKED)))
                   INSERT INTO presence
                   SELECT unnest($3::uuid[]), id FROM replicas WHERE id = $1
                   ON CONFLICT DO NOTHING""",
                *(self._replica_id, changed - here, here),
            )
        except DATABASE_DOWN:
            self._unsaved |= changed
            raise

    async def resign(self) -> None:
        with suppress(*DATABASE_DOWN):
            query = "DELETE FROM replicas WHERE id = $1"
            await self._pool.execute(query, self._replica_id, timeout=1)

    async def _heartbeat(self) -> None:
        is_known = await self._pool.fetchval(
            f"""UPDATE replicas SET alive_until = now() + make_interval(secs => $2),
                    steady_since = CASE WHEN {_IS_PUNCTUAL} THEN steady_since ELSE now() END
                WHERE id = $1 RETURNING true""",
            *(self._replica_id, SILENCE_SECONDS),
        )
        if not is_known:
            # We are new, or the others took us for dead and dropped our players.
            self._unsaved |= self._streams.keys()
            await self._pool.execute(
                "INSERT INTO replicas VALUES ($1, now() + make_interval(secs => $2))",
                *(self._replica_id, SILENCE_SECONDS),
            )
        await self._pool.execute(
            """WITH dead AS (
                   DELETE FROM replicas WHERE alive_until < now() AND id <> $1 RETURNING id)
               UPDATE replicas SET steady_since = now() WHERE id = $1 AND EXISTS (TABLE dead)""",
            self._replica_id,
        )
        self._next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
