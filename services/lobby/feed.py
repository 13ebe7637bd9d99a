"""The accounts feed, by which the other services learn of bans, ended logins and the like."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from uuid import UUID

from google.protobuf.duration_pb2 import Duration

from trickhall.api.lobby.v1 import accounts_feed_pb2 as pb
from trickhall.runtime.bus import Bus
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.feeds import ACCOUNTS_FEED, NEXT_EPOCH
from trickhall.runtime.publisher import Publisher
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role

MAX_ENTRIES = 1000
LAST_SEQUENCE = 2**63 - 1


class AccountsFeed:
    def __init__(self, pool: Pool, bus: Bus) -> None:
        self._pool = pool
        self.publisher = Publisher(ACCOUNTS_FEED, self.read, pool, bus)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        """For a change that `append` will tell of."""
        async with self._pool.acquire() as connection, connection.transaction():
            yield connection
        self.publisher.wake()

    async def append(self, connection: Connection, entry: pb.AccountEntry) -> None:
        """An entry that is repeated after a restore keeps its time."""
        entry.sequence = await connection.fetchval(
            "UPDATE accounts_feed_head SET sequence = sequence + 1 RETURNING sequence"
        )
        if not entry.HasField("at"):
            entry.at.GetCurrentTime()
        await connection.execute(
            "INSERT INTO accounts_feed VALUES ($1, $2)", entry.sequence, entry.SerializeToString()
        )

    async def end_logins(
        self,
        connection: Connection,
        player_id: UUID,
        login_ids: Collection[UUID],
        access_token_seconds: int,
    ) -> None:
        """Stops their tokens and streams in every service, once the transaction commits."""
        if login_ids:
            ended = pb.LoginsEnded(
                login_ids=map(str, login_ids),
                access_token_lifetime=Duration(seconds=access_token_seconds),
            )
            entry = pb.AccountEntry(player_id=str(player_id), logins_ended=ended)
            await self.append(connection, entry)

    async def begin_epoch(self) -> None:
        await self._pool.execute(f"UPDATE accounts_feed_head SET epoch = {NEXT_EPOCH}")

    @rpc(Role.TABLE, Role.RANKING, Role.REPLAY, Role.VOICE, Role.OPERATOR)
    async def read_accounts(
        self, request: pb.ReadAccountsRequest, _: Call
    ) -> pb.ReadAccountsResponse:
        return pb.ReadAccountsResponse(batch=await self.read(request.after_sequence))

    async def read(self, after: int) -> pb.AccountBatch:
        ((epoch, entries),) = await self._pool.fetch(
            """SELECT epoch, array(
                   SELECT entry FROM accounts_feed WHERE sequence > $1 ORDER BY sequence LIMIT $2)
               FROM accounts_feed_head""",
            *(min(after, LAST_SEQUENCE), MAX_ENTRIES),
        )
        return pb.AccountBatch(epoch=epoch, entries=map(pb.AccountEntry.FromString, entries))
