"""`ModerationAdminService`."""

from trickhall.api.lobby.v1 import moderation_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import MODERATORS, Caller
from trickhall.wire.ids import parse_id

from ..moderation import sanctions
from ..moderation.activity import Activity
from ..moderation.bench import Bench
from ..moderation.dossiers import Dossiers
from ..moderation.flags import Flags
from ..moderation.orders import Order, checked_reason

moderators = rpc(*MODERATORS)


class ModerationServicer:
    def __init__(
        self, pool: Pool, bench: Bench, dossiers: Dossiers, flags: Flags, activity: Activity
    ) -> None:
        self._pool = pool
        self._bench = bench
        self._dossiers = dossiers
        self._flags = flags
        self._activity = activity

    @moderators
    async def list_players(self, request: pb.ListPlayersRequest, _: Call) -> pb.ListPlayersResponse:
        return pb.ListPlayersResponse(players=await self._dossiers.search(request.query))

    @moderators
    async def get_dossier(self, request: pb.GetDossierRequest, _: Call) -> pb.GetDossierResponse:
        return await self._dossiers.of(parse_id(request.player_id, "player_id"))

    @moderators
    async def list_open_flags(
        self, _request: pb.ListOpenFlagsRequest, _: Call
    ) -> pb.ListOpenFlagsResponse:
        return pb.ListOpenFlagsResponse(flags=await self._flags.open_ones())

    @moderators
    async def list_sanctions(
        self, _request: pb.ListSanctionsRequest, _: Call
    ) -> pb.ListSanctionsResponse:
        latest = await sanctions.latest(self._pool)
        return pb.ListSanctionsResponse(sanctions=[each.record() for each in latest])

    @moderators
    async def decide(self, request: pb.DecideRequest, call: Call) -> pb.DecideResponse:
        imposed = await self._bench.decide(Order.of(request, _caller_of(call)))
        return pb.DecideResponse(sanctions=[each.record() for each in imposed])

    @moderators
    async def undo(self, request: pb.UndoRequest, call: Call) -> pb.UndoResponse:
        sanction_id = parse_id(request.sanction_id, "sanction_id")
        caller = _caller_of(call)
        reason = checked_reason(request.reason, caller)
        undone = await self._bench.undo(sanction_id, caller.subject, reason)
        return pb.UndoResponse(sanction=undone.record())

    @moderators
    async def get_activity(self, request: pb.GetActivityRequest, _: Call) -> pb.GetActivityResponse:
        return await self._activity.read(request)


def _caller_of(call: Call) -> Caller:
    assert call.caller is not None
    return call.caller
