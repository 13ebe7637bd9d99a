"""Keeps banned and deleted players out, though their tokens have not expired.

A service keeps the lobby's verdicts in its own schema and each replica holds them in memory, so
a call costs one look-up, a stream costs nothing, and the lobby may be away for any time.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC

import structlog
from grpc import StatusCode

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch, AccountEntry
from trickhall.wire.refusal import Refusal

from .database import DATABASE_DOWN, Connection, Pool
from .feeds import Feed
from .projector import Projector

BANS_FEED = Feed("bans", AccountBatch)
"""The accounts feed under a position of its own, read by asking the lobby and not over NATS."""

POLL_SECONDS = 1.0

_REFUSALS = {
    "banned": (StatusCode.PERMISSION_DENIED, "BANNED", "this account is banned"),
    "deleted": (StatusCode.UNAUTHENTICATED, "ACCOUNT_DELETED", "this account has been deleted"),
}

log = structlog.get_logger()


def barred(standing: str) -> Refusal:
    """What a player is told who is "banned" or "deleted"."""
    return Refusal(*_REFUSALS[standing])


class Standings:
    """The projection."""

    async def apply(self, connection: Connection, entries: Sequence[AccountEntry]) -> None:
        await connection.executemany(
            """INSERT INTO player_standings VALUES ($1, $2, $3, $4) ON CONFLICT (player_id)
               DO UPDATE SET standing = $2, since = $3, sequence = $4""",
            [
                (entry.player_id, standing, entry.at.ToDatetime(UTC), entry.sequence)
                for entry in entries
                if (standing := _standing_after(entry))
            ],
        )

    async def reset(self, connection: Connection) -> None:
        await connection.execute("DELETE FROM player_standings")


def _standing_after(entry: AccountEntry) -> str | None:
    if entry.HasField("ban"):
        return "banned" if entry.ban.banned else "good"
    return "deleted" if entry.HasField("deleted") else None


class Bans:
    def __init__(self) -> None:
        self._barred: dict[str, str] = {}
        self._streams: defaultdict[str, set[asyncio.Timeout]] = defaultdict(set)
        self._epoch = self._sequence = 0

    def check(self, player_id: str, *, even_if_banned: bool = False) -> None:
        standing = self._barred.get(player_id)
        if standing and not (even_if_banned and standing == "banned"):
            raise barred(standing)

    @asynccontextmanager
    async def until_barred(self, player_id: str) -> AsyncIterator[None]:
        """Interrupts its body with a `Refusal` as soon as the player is banned or deleted."""
        stream = asyncio.timeout(None)
        self._streams[player_id].add(stream)
        try:
            async with stream:
                yield
        except TimeoutError:
            if not stream.expired():
                raise
            raise barred(self._barred.get(player_id, "banned")) from None
        finally:
            self._streams[player_id].remove(stream)
            if not self._streams[player_id]:
                del self._streams[player_id]

    async def follow(self, projector: Projector[AccountBatch], pool: Pool) -> None:
        following = True
        while True:
            try:
                await projector.catch_up()
                following = True
            except (Refusal, *DATABASE_DOWN) as error:
                if following:
                    log.warning("cannot hear of new bans", cause=repr(error))
                following = False
            with suppress(*DATABASE_DOWN):
                await self.load(pool)
            await asyncio.sleep(POLL_SECONDS)

    async def load(self, pool: Pool) -> None:
        """Takes in what any replica has stored since the last time."""
        row = await pool.fetchrow(
            # No token outlives its account by a week.
            """SELECT epoch, sequence, ARRAY(
                   SELECT (player_id::text, standing) FROM player_standings AS player
                   WHERE player.sequence > CASE WHEN feed.epoch = $2 THEN $3::bigint ELSE 0 END
                     AND (standing <> 'deleted' OR since > now() - interval '7 days'))
               FROM feed_positions AS feed WHERE name = $1""",
            *(BANS_FEED.name, self._epoch, self._sequence),
        )
        epoch, sequence, changes = row or (0, 0, [])
        if epoch != self._epoch:
            self._barred.clear()
        self._epoch, self._sequence = epoch, sequence
        for player_id, standing in changes:
            if standing == "good":
                self._barred.pop(player_id, None)
                continue
            self._barred[player_id] = standing
            for stream in self._streams.get(player_id, ()):
                if not stream.expired():
                    stream.reschedule(0)
