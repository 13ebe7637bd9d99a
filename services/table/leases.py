"""Which replica owns which shard, as PostgreSQL records it."""

from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from trickhall.runtime.database import Pool

SHARDS = 256
STATEMENT_TIMEOUT = 2.0


class Lease(NamedTuple):
    epoch: int
    replica: str
    wants_shards: bool


class Ownership(NamedTuple):
    """Every lease by its epoch, and each shard's epoch, or None where it has no owner."""

    leases: dict[int, Lease]
    shards: list[int | None]

    def replica_of(self, shard: int) -> str | None:
        lease = self.leases.get(self.shards[shard] or 0)
        return lease.replica if lease else None

    def held_under(self, epoch: int) -> set[int]:
        return {shard for shard, holder in enumerate(self.shards) if holder == epoch}

    def intended(self) -> tuple[int, ...] | None:
        """The epoch that each shard should have; None if nobody wants any."""
        willing = tuple(sorted(lease for lease in self.leases.values() if lease.wants_shards))
        return _spread(willing) if willing else None


@lru_cache(maxsize=4)
def _spread(leases: tuple[Lease, ...]) -> tuple[int, ...]:
    """Rendezvous hashing: all replicas agree, and one that comes or goes moves only its share."""

    def pull(lease: Lease, shard: int) -> bytes:
        return blake2b(f"{lease.replica} {shard}".encode(), digest_size=8).digest()

    return tuple(max((pull(lease, s), lease.epoch) for lease in leases)[1] for s in range(SHARDS))


class Leases:
    def __init__(self, pool: Pool, replica: str, seconds: float) -> None:
        self.epoch = 0
        self._pool = pool
        self._replica = replica
        self._seconds = seconds

    async def renew(self, *, wants_shards: bool, end_expired: bool) -> Ownership:
        """Extends our lease, or takes a new one if it was ended, and reads who owns what."""
        renewed = await self._pool.fetchval(
            """WITH expired AS (
                   DELETE FROM leases WHERE epoch IN (
                       SELECT epoch FROM leases WHERE $4 AND expires_at < now() AND epoch <> $1
                       FOR UPDATE SKIP LOCKED)
               )
               UPDATE leases SET expires_at = now() + $2 * interval '1 s', wants_shards = $3
               WHERE epoch = $1 AND replica = $5 RETURNING epoch""",
            self.epoch,
            self._seconds,
            wants_shards,
            end_expired,
            self._replica,
            timeout=STATEMENT_TIMEOUT,
        )
        self.epoch = renewed or await self._pool.fetchval(
            """INSERT INTO leases (replica, wants_shards, expires_at)
               VALUES ($1, $2, now() + $3 * interval '1 s') RETURNING epoch""",
            self._replica,
            wants_shards,
            self._seconds,
            timeout=STATEMENT_TIMEOUT,
        )
        return await self.read()

    async def read(self) -> Ownership:
        ((leases, shards),) = await self._pool.fetch(
            """SELECT ARRAY(SELECT (epoch, replica, wants_shards) FROM leases),
                      ARRAY(SELECT epoch FROM shards ORDER BY shard)""",
            timeout=STATEMENT_TIMEOUT,
        )
        return Ownership({lease[0]: Lease(*lease) for lease in leases}, shards)

    async def assign(self, epochs: dict[int, int]) -> None:
        """Gives shards that are ours, or nobody's, to the leases named."""
        await self._pool.execute(
            "SELECT assign_shards($1, $2, $3)",
            self.epoch,
            list(epochs),
            list(epochs.values()),
            timeout=STATEMENT_TIMEOUT,
        )

    async def surrender(self) -> None:
        query = "DELETE FROM leases WHERE epoch = $1"
        await self._pool.execute(query, self.epoch, timeout=STATEMENT_TIMEOUT)
