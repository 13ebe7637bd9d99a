"""`RankingAdminService`: an operator's view of the two projections."""

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch
from trickhall.api.ranking.v1 import admin_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.projector import Projector
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import MODERATORS, Role

from .preview import preview


class AdminServicer:
    def __init__(
        self, pool: Pool, results: Projector[LogBatch], accounts: Projector[AccountBatch]
    ) -> None:
        self._pool = pool
        self._results = results
        self._accounts = accounts

    @rpc(Role.OPERATOR)
    async def rebuild(self, request: pb.RebuildRequest, _: Call) -> pb.RebuildResponse:
        return pb.RebuildResponse(entries=await self._results.rebuild())

    @rpc(*MODERATORS, Role.LOBBY)
    async def inspect_voiding(
        self, request: pb.InspectVoidingRequest, _: Call
    ) -> pb.InspectVoidingResponse:
        await self._results.wait_until_current()
        return await preview(self._pool, request)

    @rpc(Role.OPERATOR)
    async def get_status(self, request: pb.GetStatusRequest, _: Call) -> pb.GetStatusResponse:
        return pb.GetStatusResponse(
            results_sequence=await self._results.position(),
            accounts_sequence=await self._accounts.position(),
        )
