"""Keeps the lobby's revocations in a service's own schema, from where each replica takes them."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch, AccountEntry
from trickhall.files import DamagedFile
from trickhall.wire.refusal import Refusal

from .database import DATABASE_DOWN, Connection, Pool
from .feeds import Feed
from .projector import Projector
from .revocations import Reason, Revocation, Revocations, revocations_in
from .trouble import Trouble

REVOCATIONS_FEED = Feed("revocations", AccountBatch)
"""The accounts feed under a position of its own, read by asking the lobby and not over NATS."""

POLL_SECONDS = 0.5
ROWS_AT_ONCE = 1000


class RevocationStore:
    """It is also the projection."""

    def __init__(
        self, revocations: Revocations, pool: Pool, answered: Callable[[float], object]
    ) -> None:
        self._revocations = revocations
        self._pool = pool
        self._answered = answered
        self._epoch = self._sequence = 0

    async def apply(self, connection: Connection, entries: Sequence[AccountEntry]) -> None:
        await connection.executemany(
            """INSERT INTO revocations AS old
                   (name, reason, at, until, spares_later_tokens, sequence)
               VALUES ($1, $2, to_timestamp($3), to_timestamp($4), $5, $6)
               ON CONFLICT (name) DO UPDATE
               SET reason = $2, at = excluded.at, until = excluded.until, sequence = $6
               WHERE old.sequence < $6""",
            [(*each, entry.sequence) for entry in entries for each in revocations_in(entry)],
        )
        # A lifted ban stays, for any replica that has yet to see it.
        await connection.execute(
            "DELETE FROM revocations WHERE reason <> 'BANNED' AND until < now() - interval '1 day'"
        )

    async def reset(self, connection: Connection) -> None:
        await connection.execute("DELETE FROM revocations")

    async def follow(self, projector: Projector[AccountBatch]) -> None:
        """Two loops, since a key may be revoked in the folder while the lobby is silent."""
        await asyncio.gather(self._ask_lobby(projector), self._tidy())

    async def load(self) -> None:
        """Takes in what any replica has stored since the last time."""
        query = "SELECT epoch, sequence FROM feed_positions WHERE name = $1"
        epoch, sequence = await self._pool.fetchrow(query, REVOCATIONS_FEED.name) or (0, 0)
        if (epoch, sequence) == (self._epoch, self._sequence):
            return
        goes_on = epoch == self._epoch and sequence > self._sequence
        undone_by_restore = set() if goes_on else self._revocations.names()
        async with self._pool.acquire() as connection, connection.transaction():
            async for name, reason, *rest in connection.cursor(
                """SELECT name, reason, extract(epoch FROM at)::float8,
                       extract(epoch FROM until)::float8, spares_later_tokens
                   FROM revocations WHERE sequence > $1 ORDER BY sequence""",
                self._sequence if goes_on else 0,
                prefetch=ROWS_AT_ONCE,
            ):
                self._revocations.learn(Revocation(name, Reason(reason), *rest))
                undone_by_restore.discard(name)
        for name in undone_by_restore:
            self._revocations.forget(name)
        self._epoch, self._sequence = epoch, sequence

    async def _ask_lobby(self, projector: Projector[AccountBatch]) -> None:
        trouble = Trouble("cannot hear of bans and ended logins")
        while True:
            try:
                await projector.catch_up()
                trouble.end()
                self._answered(time.monotonic())
            except (Refusal, *DATABASE_DOWN) as error:
                trouble.report(error)
            with suppress(*DATABASE_DOWN):
                await self.load()
            await asyncio.sleep(POLL_SECONDS)

    async def _tidy(self) -> None:
        while True:
            # A key file that cannot be read fails calls, and must not stop the matches too.
            with suppress(OSError, DamagedFile):
                self._revocations.end_streams_of_revoked_keys()
            self._revocations.forget_lapsed()
            await asyncio.sleep(POLL_SECONDS)
