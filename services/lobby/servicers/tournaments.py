"""`TournamentService`."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime
from uuid import UUID

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id

from ..lobby import Lobby
from ..players.players import Player
from ..requests import request_key
from ..tournaments.plans import checked_plan
from ..tournaments.views import View

MAX_TROPHIES = 100
GATHERING_SECONDS = 0.1

players = rpc(Role.PLAYER)


class TournamentServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._tournaments = lobby.tournaments

    @players
    async def create_tournament(
        self, request: pb.CreateTournamentRequest, call: Call
    ) -> pb.CreateTournamentResponse:
        def make_plan(now: datetime) -> pb.TournamentPlan:
            plan = checked_plan(request.plan, now)
            if plan.name:
                self._lobby.players.names.screen(plan.name)
            player.spend(limits.tournaments)
            if not player.unlimited:
                limits.tournaments_by_address.count(limits.address_of(call))
            return plan

        player, limits = await self._lobby.players.caller(call), self._lobby.limits
        asked = request_key(player.id, request.request_id)
        tournament = await self._tournaments.create(player, asked, make_plan)
        return pb.CreateTournamentResponse(heading=tournament.heading())

    @players
    async def list_tournaments(
        self, _: pb.ListTournamentsRequest, call: Call
    ) -> pb.ListTournamentsResponse:
        return await self._tournaments.listed_for((await self._lobby.players.caller(call)).id)

    @players
    async def get_tournament(
        self, request: pb.GetTournamentRequest, call: Call
    ) -> pb.GetTournamentResponse:
        player, tournament_id = await self._find(request.tournament, call)
        view = await self._tournaments.views.of(tournament_id)
        seat = await self._seat(player.id, tournament_id)
        return pb.GetTournamentResponse(tournament=_seen(view, player.id, request.offset, seat))

    @players
    async def watch_tournament(
        self, request: pb.WatchTournamentRequest, call: Call
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        player, tournament_id = await self._find(request.tournament, call)
        matches, seat, told = f"matches:{player.id}", None, None
        with self._lobby.streams.open(call, f"tournament:{tournament_id}", matches) as next_changes:
            while changed := await next_changes():
                view = await self._tournaments.views.of(tournament_id)
                if matches in changed:
                    seat = await self._seat(player.id, tournament_id)
                if told != (latest := (view.field.tournament.version, seat and seat.match_id)):
                    told = latest
                    tournament = _seen(view, player.id, request.offset, seat)
                    yield pb.WatchTournamentResponse(tournament=tournament)
                await asyncio.sleep(GATHERING_SECONDS)

    @players
    async def enter_tournament(
        self, request: pb.EnterTournamentRequest, call: Call
    ) -> pb.EnterTournamentResponse:
        player, tournament_id = await self._find_to_change(request.tournament, call)
        partner_id = parse_id(request.partner_id, "partner_id") if request.partner_id else None
        await self._tournaments.enter(
            tournament_id, player.id, partner_id, names_partner=request.HasField("partner_id")
        )
        return pb.EnterTournamentResponse()

    @players
    async def withdraw_from_tournament(
        self, request: pb.WithdrawFromTournamentRequest, call: Call
    ) -> pb.WithdrawFromTournamentResponse:
        player, tournament_id = await self._find_to_change(request.tournament, call)
        await self._tournaments.withdraw(tournament_id, player.id)
        return pb.WithdrawFromTournamentResponse()

    @players
    async def remove_entrant(
        self, request: pb.RemoveEntrantRequest, call: Call
    ) -> pb.RemoveEntrantResponse:
        player, tournament_id = await self._find_to_change(request.tournament, call)
        unwanted = parse_id(request.player_id, "player_id")
        await self._tournaments.remove(tournament_id, unwanted, by=player.id)
        return pb.RemoveEntrantResponse()

    @players
    async def start_tournament(
        self, request: pb.StartTournamentRequest, call: Call
    ) -> pb.StartTournamentResponse:
        player, tournament_id = await self._find_to_change(request.tournament, call)
        await self._tournaments.start(tournament_id, by=player.id)
        return pb.StartTournamentResponse()

    @players
    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, call: Call
    ) -> pb.CancelTournamentResponse:
        player, tournament_id = await self._find_to_change(request.tournament, call)
        await self._tournaments.cancel(tournament_id, by=player.id)
        return pb.CancelTournamentResponse()

    @players
    async def list_trophies(
        self, request: pb.ListTrophiesRequest, call: Call
    ) -> pb.ListTrophiesResponse:
        player = await self._lobby.players.caller(call)
        holder = parse_id(request.player_id, "player_id") if request.player_id else player.id
        trophies = await self._tournaments.trophies(holder, player.id, MAX_TROPHIES)
        return pb.ListTrophiesResponse(trophies=trophies)

    async def _find(self, typed: str, call: Call) -> tuple[Player, UUID]:
        player = await self._lobby.players.caller(call)
        with self._lobby.limits.guessing_codes(call, "TOURNAMENT_NOT_FOUND", player.unlimited):
            return player, await self._tournaments.find(typed, player.id)

    async def _find_to_change(self, typed: str, call: Call) -> tuple[Player, UUID]:
        player, tournament_id = await self._find(typed, call)
        player.spend(self._lobby.limits.tournament_changes)
        return player, tournament_id

    async def _seat(self, player_id: UUID, tournament_id: UUID) -> Assignment | None:
        seats = await self._lobby.matches.in_progress(player_id)
        return next((s for s in seats if s.setup.contest.id == str(tournament_id)), None)


def _seen(view: View, player_id: UUID, offset: int, seat: Assignment | None) -> pb.Tournament:
    tournament = view.seen_by(player_id, offset)
    # The lobby may keep a seat for a moment after the tournament has its result.
    if seat and view.is_playing(UUID(seat.match_id)):
        tournament.assignment.CopyFrom(seat)
    return tournament
