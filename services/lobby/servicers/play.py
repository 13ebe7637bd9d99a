"""`PlayService`."""

from uuid import UUID

from trickhall.api.game.v1.match_pb2 import MODE_PUBLIC, MODE_SOLO, MatchSetup, Occupant
from trickhall.api.lobby.v1 import play_pb2 as pb
from trickhall.api.table.v1.internal_pb2 import Repeat, StartMatchRequest
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id, parse_id
from trickhall.wire.setup import checked_rules, checked_setup
from trickhall.wire.terms import game_terms
from trickhall.wire.values import decode_game

from ..lobby import Lobby
from ..players.players import Player
from ..requests import request_key
from ..rooms.room import first_dealer
from ..rooms.rooms import NEWEST, PAGE_SIZE
from ..seating.guided import guided_match
from ..seating.matches import Match, made_at_ms
from ..seating.retries import setup_for_retry


class PlayServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    @rpc(anonymous=True)
    async def list_games(self, _: pb.ListGamesRequest, call: Call) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(games=game_terms())

    @rpc(Role.PLAYER)
    async def play_solo(self, request: pb.PlaySoloRequest, call: Call) -> pb.PlaySoloResponse:
        player = await self._lobby.players.caller(call)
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
        assignment = await self._seat(player, request.request_id, Match(setup))
        return pb.PlaySoloResponse(assignment=assignment)

    @rpc(Role.PLAYER)
    async def play_guided(self, request: pb.PlayGuidedRequest, call: Call) -> pb.PlayGuidedResponse:
        player = await self._lobby.players.caller(call)
        match, deals = guided_match(decode_game(request.game), player.id, request.settings)
        assignment = await self._seat(player, request.request_id, match, deals)
        return pb.PlayGuidedResponse(assignment=assignment)

    @rpc(Role.PLAYER)
    async def retry_match(self, request: pb.RetryMatchRequest, call: Call) -> pb.RetryMatchResponse:
        player = await self._lobby.players.caller(call)
        # Table replays and stores every move up to that place, beside its live matches.
        player.spend(self._lobby.limits.retries)
        summary = await self._lobby.matches.summary(parse_id(request.match_id, "match_id"))
        setup = setup_for_retry(summary.setup, player.id, request.settings)
        repeat = Repeat(match_id=summary.setup.match_id, deal=request.deal, move=request.position)
        staging = StartMatchRequest(repeat=repeat)
        assignment = await self._seat(player, request.request_id, Match(setup), staging)
        return pb.RetryMatchResponse(assignment=assignment)

    @rpc(Role.PLAYER)
    async def list_matches(
        self, request: pb.ListMatchesRequest, call: Call
    ) -> pb.ListMatchesResponse:
        player = await self._lobby.players.caller(call)
        before = parse_id(request.page_token, "page_token") if request.page_token else None
        assignments, last = await self._lobby.matches.page(player.id, before)
        return pb.ListMatchesResponse(assignments=assignments, next_page_token=str(last or ""))

    @rpc(Role.PLAYER, anonymous=True)
    async def list_live_matches(
        self, request: pb.ListLiveMatchesRequest, call: Call
    ) -> pb.ListLiveMatchesResponse:
        limits = self._lobby.limits
        limits.live_lists_by_address.count(limits.address_of(call))
        before = parse_id(request.page_token, "page_token") if request.page_token else NEWEST
        viewer = call.player_id if call.caller else None
        setups = await self._lobby.rooms.being_played(viewer, request.game, before)
        response = pb.ListLiveMatchesResponse()
        for setup in setups:
            # A room may be made public in the middle of a private match.
            if setup.mode == MODE_PUBLIC and setup.settings.allow_spectators:
                live = response.matches.add(setup=setup)
                live.started_at.FromMilliseconds(made_at_ms(UUID(setup.match_id)))
        if len(setups) == PAGE_SIZE:
            response.next_page_token = setups[-1].match_id
        return response

    @rpc(Role.PLAYER, Role.SEAT)
    async def get_timed_seat(
        self, _: pb.GetTimedSeatRequest, call: Call
    ) -> pb.GetTimedSeatResponse:
        player = await self._lobby.players.caller(call)
        return pb.GetTimedSeatResponse(seated=await self._lobby.timed_seats.is_seated(player.id))

    async def _seat(
        self, player: Player, request_id: str, match: Match, deals: StartMatchRequest | None = None
    ) -> pb.Assignment | None:
        matches = self._lobby.matches
        player.spend(self._lobby.limits.tables)
        stored = await matches.store(match, request_key(player.id, request_id), deals)
        return matches.assignment(await matches.start(stored), player.id)
