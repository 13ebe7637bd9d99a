"""`TournamentInternalService`."""

from datetime import UTC

from trickhall.api.lobby.v1 import tournament_internal_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id

from ..tournaments.course import FINISHED
from ..tournaments.views import Views

PAGE = 200


class TournamentInternalServicer:
    def __init__(self, pool: Pool, views: Views) -> None:
        self._pool = pool
        self._views = views

    @rpc(Role.REPLAY)
    async def list_finished(
        self, request: pb.ListFinishedRequest, _: Call
    ) -> pb.ListFinishedResponse:
        rows = await self._pool.fetch(
            """SELECT id::text AS tournament_id, next_at AS at FROM tournaments
               WHERE state = $1 AND next_at > $2 ORDER BY next_at LIMIT $3""",
            *(FINISHED, request.after.ToDatetime(UTC), PAGE),
        )
        finished = [pb.ListFinishedResponse.Finished(**row) for row in rows]
        return pb.ListFinishedResponse(tournaments=finished)

    @rpc(Role.REPLAY)
    async def get_final(self, request: pb.GetFinalRequest, _: Call) -> pb.GetFinalResponse:
        view = await self._views.of(parse_id(request.tournament_id, "tournament_id"))
        final = pb.FinishedTournament(
            heading=view.field.tournament.heading(), standings=view.all_standings()
        )
        final.heading.ClearField("code")
        return pb.GetFinalResponse(tournament=final)
