"""`RestoreAdminService`."""

from uuid import UUID

from trickhall.api.lobby.v1 import restore_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id

from ..accounts.ways_in import forget
from ..moderation.bench import Bench
from ..players.removals import Removals


class RestoreServicer:
    def __init__(self, removals: Removals, bench: Bench, pool: Pool) -> None:
        self._bench = bench
        self._removals = removals
        self._pool = pool

    @rpc(Role.OPERATOR)
    async def repeat_entries(
        self, request: pb.RepeatEntriesRequest, _: Call
    ) -> pb.RepeatEntriesResponse:
        for entry in request.entries:
            for named in (entry.player_id, *entry.logins_ended.login_ids):
                parse_id(named, "an entry's id")
            if entry.HasField("block"):
                parse_id(entry.block.other_player_id, "other_player_id")
            if entry.HasField("way_in_ended"):
                async with self._pool.acquire() as connection, connection.transaction():
                    await forget(connection, UUID(entry.player_id), entry.way_in_ended.way_in_id)
            if entry.HasField("sanction"):
                for named in (entry.sanction.sanction.id, *entry.sanction.sanction.match_ids):
                    parse_id(named, "a sanction's id")
                await self._bench.repeat(entry)
            else:
                await self._removals.repeat(entry)
        return pb.RepeatEntriesResponse()

    @rpc(Role.OPERATOR)
    async def end_pending_sign_ins(
        self, _request: pb.EndPendingSignInsRequest, _: Call
    ) -> pb.EndPendingSignInsResponse:
        await self._pool.execute(
            "DELETE FROM ceremonies; DELETE FROM codes WHERE kind <> 'recovery'"
        )
        return pb.EndPendingSignInsResponse()
