"""Friends, requests and blocks."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from uuid import UUID

from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry, BlockChanged
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import bad_request

from ..feed import AccountsFeed
from ..players.players import profile_of
from ..refusals import not_now, player_not_found
from ..tournaments.partners import heed_block
from .notices import tell

MAX_CONTACTS = 500
DECLINED_FOR = timedelta(days=30)


class Contacts:
    def __init__(self, pool: Pool, feed: AccountsFeed) -> None:
        self._pool = pool
        self._feed = feed

    async def of(self, player_id: UUID) -> pb.Contacts:
        rows = await self._pool.fetch(
            """SELECT id, name, avatar, mine.blocks AS i_block, theirs.blocks AS they_block,
                   EXISTS (SELECT FROM presence WHERE player_id = id) AS online
               FROM (SELECT other_id AS id, blocks FROM contacts WHERE player_id = $1) mine
               FULL JOIN (SELECT player_id AS id, blocks FROM contacts
                          WHERE other_id = $1 AND NOT blocks) theirs USING (id)
               JOIN players USING (id)
               WHERE mine.blocks IS NOT NULL OR NOT EXISTS (
                   SELECT FROM declined_requests
                   WHERE player_id = $1 AND asker_id = id AND until > now())
               ORDER BY name_key""",
            player_id,
        )
        contacts = pb.Contacts()
        for row in rows:
            if row["i_block"]:
                contacts.blocked.append(profile_of(row))
            elif row["they_block"] is None:
                contacts.requests_sent.append(profile_of(row))
            elif row["i_block"] is not None:
                contacts.friends.add(profile=profile_of(row), online=row["online"])
            elif len(contacts.requests_received) < MAX_CONTACTS:
                contacts.requests_received.append(profile_of(row))
        return contacts

    async def friend_ids(self, player_id: UUID) -> list[UUID]:
        query = "SELECT other_id FROM friends WHERE player_id = $1"
        return [row["other_id"] for row in await self._pool.fetch(query, player_id)]

    async def are_friends(self, player_id: UUID, other_id: UUID) -> bool:
        query = "SELECT true FROM friends WHERE player_id = $1 AND other_id = $2"
        return bool(await self._pool.fetchval(query, player_id, other_id))

    async def befriend(self, player_id: UUID, other_id: UUID) -> None:
        async with self._between(player_id, other_id) as (connection, blocks):
            if blocks:
                raise not_now("BLOCKED", "you have blocked that player")
            if blocks is None:
                await _require_room(connection, player_id, blocks=False)
                query = "INSERT INTO contacts VALUES ($1, $2, false)"
                await connection.execute(query, player_id, other_id)
                query = "DELETE FROM declined_requests WHERE player_id = $1 AND asker_id = $2"
                await connection.execute(query, player_id, other_id)
                await _answer(connection, player_id, other_id, pb.NOTICE_KIND_FRIEND_ACCEPTED)

    async def unfriend(self, player_id: UUID, other_id: UUID) -> None:
        """After declining a request, the player is not shown the other's next ones for a while."""
        declined = await self._pool.fetchval(
            """WITH dropped AS (
                   DELETE FROM contacts WHERE (player_id, other_id) IN (($1, $2), ($2, $1))
                   AND NOT blocks RETURNING player_id)
               INSERT INTO declined_requests (player_id, asker_id, until)
               SELECT $1, $2, now() + $3 WHERE array(TABLE dropped) = ARRAY[$2::uuid]
               ON CONFLICT (player_id, asker_id) DO UPDATE SET until = excluded.until
               RETURNING true""",
            *(player_id, other_id, DECLINED_FOR),
        )
        if declined:
            await tell(self._pool, other_id, pb.NOTICE_KIND_FRIEND_DECLINED, by=player_id)

    async def drop_lapsed_refusals(self) -> None:
        await self._pool.execute("DELETE FROM declined_requests WHERE until < now()")

    async def any_block_among(self, player_ids: list[UUID]) -> bool:
        query = """SELECT true FROM contacts
                   WHERE blocks AND player_id = ANY($1) AND other_id = ANY($1)"""
        return bool(await self._pool.fetchval(query, player_ids))

    async def set_blocked(self, player_id: UUID, other_id: UUID, blocked: bool) -> None:
        async with self._between(player_id, other_id) as (connection, blocks):
            if bool(blocks) == blocked:
                return
            if blocked:
                await _require_room(connection, player_id, blocks=True)
            if blocked and blocks is None:
                # A request that vanished without a word would give the block away.
                await _answer(connection, player_id, other_id, pb.NOTICE_KIND_FRIEND_DECLINED)
            await write_block(connection, player_id, other_id, blocked)
            change = BlockChanged(other_player_id=str(other_id), blocked=blocked)
            await self._feed.append(
                connection, AccountEntry(player_id=str(player_id), block=change)
            )

    @asynccontextmanager
    async def _between(
        self, player_id: UUID, other_id: UUID
    ) -> AsyncIterator[tuple[Connection, bool | None]]:
        """Locks both players, and tells whether the first blocks the second, asks, or neither."""
        if player_id == other_id:
            raise bad_request("that player is you")
        async with self._feed.transaction() as connection:
            both = await connection.fetch(
                "SELECT FROM players WHERE id IN ($1, $2) ORDER BY id FOR NO KEY UPDATE",
                *(player_id, other_id),
            )
            if len(both) < 2:
                raise player_not_found()
            query = "SELECT blocks FROM contacts WHERE player_id = $1 AND other_id = $2"
            yield connection, await connection.fetchval(query, player_id, other_id)


async def write_block(
    connection: Connection, player_id: UUID, other_id: UUID, blocked: bool
) -> None:
    await heed_block(connection, player_id, other_id, blocked)
    # Lifting a block also drops any request that was made unseen meanwhile.
    await connection.execute(
        """DELETE FROM contacts WHERE (player_id, other_id) = ($1, $2)
           OR (player_id, other_id, blocks) = ($2, $1, false)""",
        *(player_id, other_id),
    )
    if blocked:
        await connection.execute(
            """INSERT INTO contacts SELECT $1, $2, true
               WHERE (SELECT count(*) FROM players WHERE id IN ($1, $2)) = 2""",
            *(player_id, other_id),
        )


async def _answer(
    connection: Connection, player_id: UUID, other_id: UUID, kind: pb.NoticeKind.ValueType
) -> None:
    """Tells the other, if they have asked to be friends."""
    query = "SELECT true FROM contacts WHERE player_id = $1 AND other_id = $2 AND NOT blocks"
    if await connection.fetchval(query, other_id, player_id):
        await tell(connection, other_id, kind, by=player_id)


async def _require_room(connection: Connection, player_id: UUID, *, blocks: bool) -> None:
    query = "SELECT count(*) FROM contacts WHERE player_id = $1 AND blocks = $2"
    if await connection.fetchval(query, player_id, blocks) >= MAX_CONTACTS:
        kind = "blocks" if blocks else "friends and requests"
        raise not_now("TOO_MANY_CONTACTS", f"a player may have {MAX_CONTACTS} {kind}")
