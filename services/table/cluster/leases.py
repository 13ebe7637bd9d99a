"""Which replica owns which shard, as PostgreSQL records it.

A lease ends when it runs out, or at once if its holder's process has died. To show that it lives,
a replica holds an advisory lock on the connection by which it renews, which a busy process keeps
and a dead one does not. A replica that has never been seen with such a lock is left its full time.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from trickhall.runtime.database import Pool
from trickhall.runtime.primary import DatabaseSession

SHARDS = 256
STATEMENT_TIMEOUT = 2.0

_SIGN_OF_LIFE = "hashtextextended(replica, 0)"
_SHOWS_NO_LIFE = f"pg_try_advisory_xact_lock_shared({_SIGN_OF_LIFE})"


class Lease(NamedTuple):
    id: int
    """Never used twice. Its column is `epoch`."""
    replica: str
    wants_shards: bool


class Ownership(NamedTuple):
    """Every lease by its id, and each shard's lease, or None where it has no owner."""

    leases: dict[int, Lease]
    shards: list[int | None]

    def replica_of(self, shard: int) -> str | None:
        lease = self.leases.get(self.shards[shard] or 0)
        return lease.replica if lease else None

    def held_under(self, lease_id: int) -> set[int]:
        return {shard for shard, holder in enumerate(self.shards) if holder == lease_id}

    def intended(self) -> tuple[int, ...] | None:
        """The lease that each shard should have; None if nobody wants any."""
        willing = tuple(sorted(lease for lease in self.leases.values() if lease.wants_shards))
        return _spread(willing) if willing else None


@lru_cache(maxsize=4)
def _spread(leases: tuple[Lease, ...]) -> tuple[int, ...]:
    """Rendezvous hashing: all replicas agree, and one that comes or goes moves only its share."""

    def pull(lease: Lease, shard: int) -> bytes:
        return blake2b(f"{lease.replica} {shard}".encode(), digest_size=8).digest()

    return tuple(max((pull(lease, s), lease.id) for lease in leases)[1] for s in range(SHARDS))


class Leases:
    def __init__(self, pool: Pool, replica: str) -> None:
        self.id = 0
        self.deserted: set[int] = set()
        """The leases whose holders have died, which the next renewal ends."""
        self._pool = pool
        self._replica = replica
        self._session: DatabaseSession | None = None
        self._seen_alive: set[int] = set()

    async def renew(self, seconds: float, *, wants_shards: bool, end_others: bool) -> Ownership:
        """Extends our lease, or takes a new one if it was ended, and reads who owns what."""
        renewed = await self._fetch(
            f"""WITH ended AS (
                    DELETE FROM leases WHERE epoch IN (
                        SELECT epoch FROM leases WHERE $4 AND epoch <> $1 AND CASE
                            WHEN expires_at < now() THEN true
                            WHEN epoch = ANY($6) THEN {_SHOWS_NO_LIFE} END
                        FOR UPDATE SKIP LOCKED)
                )
                UPDATE leases SET expires_at = now() + $2 * interval '1 s', wants_shards = $3
                WHERE epoch = $1 AND replica = $5
                RETURNING epoch, pg_try_advisory_lock({_SIGN_OF_LIFE})""",
            *(self.id, seconds, wants_shards, end_others, self._replica, self.deserted),
        )
        ((self.id, _),) = renewed or await self._fetch(
            f"""INSERT INTO leases (replica, wants_shards, expires_at)
                VALUES ($1, $2, now() + $3 * interval '1 s')
                RETURNING epoch, pg_try_advisory_lock({_SIGN_OF_LIFE})""",
            *(self._replica, wants_shards, seconds),
        )
        return await self.read()

    async def read(self) -> Ownership:
        ((leases, shards, alive),) = await self._fetch(
            f"""SELECT ARRAY(SELECT (epoch, replica, wants_shards) FROM leases),
                       ARRAY(SELECT epoch FROM shards ORDER BY shard),
                       ARRAY(SELECT epoch FROM leases WHERE NOT {_SHOWS_NO_LIFE})"""
        )
        ownership = Ownership({lease[0]: Lease(*lease) for lease in leases}, shards)
        self._seen_alive = (self._seen_alive | set(alive)) & ownership.leases.keys()
        self.deserted = self._seen_alive - set(alive)
        return ownership

    async def assign(self, takers: dict[int, int]) -> None:
        """Gives shards that are ours, or nobody's, to the leases named."""
        query = "SELECT assign_shards($1, $2, $3)"
        await self._fetch(query, self.id, list(takers), list(takers.values()))

    async def surrender(self) -> None:
        query = "DELETE FROM leases WHERE epoch = $1"
        await self._pool.execute(query, self.id, timeout=STATEMENT_TIMEOUT)

    async def _fetch(self, query: str, *arguments: object) -> Sequence[Any]:
        """On a connection of our own, so that a renewal never queues for the pool."""
        if self._session is None or self._session.is_closed():
            # What cut our connection may have cut those of the living too.
            self._seen_alive, self.deserted = set(), set()
            self._session = await self._pool.primary.connect(STATEMENT_TIMEOUT)
        return await self._session.fetch(query, *arguments)
