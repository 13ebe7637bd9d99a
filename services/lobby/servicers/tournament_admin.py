"""`TournamentAdminService`."""

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.lobby.v1 import tournament_admin_pb2 as pb
from trickhall.runtime.projector import Projector
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id

from ..requests import request_key
from ..tournaments.series import Schedule
from ..tournaments.tournaments import Tournaments
from .admin import OPERATORS

operators = rpc(Role.OPERATOR)


class TournamentAdminServicer:
    def __init__(
        self, tournaments: Tournaments, schedule: Schedule, results: Projector[LogBatch]
    ) -> None:
        self._tournaments = tournaments
        self._schedule = schedule
        self._results = results

    @operators
    async def schedule_series(
        self, request: pb.ScheduleSeriesRequest, _: Call
    ) -> pb.ScheduleSeriesResponse:
        asked = request_key(OPERATORS, request.request_id)
        return pb.ScheduleSeriesResponse(series=await self._schedule.add(request.series, asked))

    @operators
    async def list_series(self, _request: pb.ListSeriesRequest, _: Call) -> pb.ListSeriesResponse:
        return pb.ListSeriesResponse(
            series=await self._schedule.listed(), tournaments=await self._tournaments.under_way()
        )

    @operators
    async def end_series(self, request: pb.EndSeriesRequest, _: Call) -> pb.EndSeriesResponse:
        ended = await self._schedule.end(parse_id(request.series_id, "series_id"))
        return pb.EndSeriesResponse(ended=ended)

    @operators
    async def moderate_tournament(
        self, request: pb.ModerateTournamentRequest, _: Call
    ) -> pb.ModerateTournamentResponse:
        tournaments = self._tournaments
        tournament_id = await tournaments.find(request.tournament, player_id=None)
        if request.remove_player_id:
            unwanted = parse_id(request.remove_player_id, "remove_player_id")
            await tournaments.remove(tournament_id, unwanted, by=None)
        if request.clear_name:
            await tournaments.clear_name(tournament_id)
        if request.cancel:
            await tournaments.cancel(tournament_id, by=None)
        return pb.ModerateTournamentResponse(heading=await tournaments.heading(tournament_id))

    @operators
    async def rebuild_tournaments(
        self, _request: pb.RebuildTournamentsRequest, _: Call
    ) -> pb.RebuildTournamentsResponse:
        return pb.RebuildTournamentsResponse(entries=await self._results.rebuild())
