"""`ReplayAdminService`: the operator's controls."""

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch
from trickhall.api.replay.v1 import admin_pb2 as pb
from trickhall.runtime.projector import Projector
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role

from .archive import Archive


class AdminServicer:
    def __init__(
        self, archive: Archive, matches: Projector[LogBatch], accounts: Projector[AccountBatch]
    ) -> None:
        self._archive = archive
        self._matches = matches
        self._accounts = accounts

    @rpc(Role.OPERATOR)
    async def rebuild(self, _request: pb.RebuildRequest, _call: Call) -> pb.RebuildResponse:
        # Deletions first, so that nobody who is gone comes back even for a moment.
        await self._accounts.rebuild()
        return pb.RebuildResponse(entries=await self._matches.rebuild())

    @rpc(Role.OPERATOR)
    async def get_status(self, _request: pb.GetStatusRequest, _call: Call) -> pb.GetStatusResponse:
        return pb.GetStatusResponse(
            log_sequence=await self._matches.position(),
            accounts_sequence=await self._accounts.position(),
            unreadable_matches=await self._archive.count_unreadable(),
        )
