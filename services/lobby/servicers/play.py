"""`PlayService`."""

from trickhall.api.game.v1.match_pb2 import MODE_SOLO, MatchSetup, Occupant
from trickhall.api.lobby.v1 import play_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id
from trickhall.wire.setup import checked_rules, checked_setup
from trickhall.wire.terms import game_terms

from ..lobby import Lobby
from ..requests import request_key
from ..rooms.room import first_dealer
from ..seating.matches import Match


class PlayServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    @rpc(anonymous=True)
    async def list_games(self, _: pb.ListGamesRequest, call: Call) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(games=game_terms())

    @rpc(Role.PLAYER)
    async def play_solo(self, request: pb.PlaySoloRequest, call: Call) -> pb.PlaySoloResponse:
        player, matches = await self._lobby.players.caller(call), self._lobby.matches
        rules = checked_rules(request.rules)
        bots = [Occupant(bot=request.bot_level)] * (rules.seats - 1)
        setup = checked_setup(
            MatchSetup(
                match_id=str(new_id()),
                rules=rules,
                settings=request.settings,
                mode=MODE_SOLO,
                seats=[Occupant(player_id=str(player.id)), *bots],
                first_dealer=first_dealer(rules, opener_seat=0),
            )
        )
        player.spend(self._lobby.limits.tables)
        match = await matches.store(Match(setup), request_key(player.id, request.request_id))
        match = await matches.start(match)
        return pb.PlaySoloResponse(assignment=matches.assignment(match, player.id))

    @rpc(Role.PLAYER)
    async def list_matches(self, _: pb.ListMatchesRequest, call: Call) -> pb.ListMatchesResponse:
        player = await self._lobby.players.caller(call)
        return pb.ListMatchesResponse(assignments=await self._lobby.matches.in_progress(player.id))

    @rpc(Role.PLAYER, Role.SEAT)
    async def get_timed_seat(
        self, _: pb.GetTimedSeatRequest, call: Call
    ) -> pb.GetTimedSeatResponse:
        player = await self._lobby.players.caller(call)
        return pb.GetTimedSeatResponse(seated=await self._lobby.timed_seats.is_seated(player.id))
