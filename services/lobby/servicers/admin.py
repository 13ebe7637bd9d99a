"""`LobbyAdminService`."""

from functools import partial
from uuid import UUID

from trickhall.api.game.v1.match_pb2 import MODE_PRIVATE, MODE_SOLO, MatchSetup, Occupant
from trickhall.api.lobby.v1 import admin_pb2 as pb
from trickhall.api.lobby.v1.profile_pb2 import Profile
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id, parse_id
from trickhall.wire.refusal import Refusal, bad_request
from trickhall.wire.setup import checked_rules, checked_setup

from ..accounts import codes
from ..feed import AccountsFeed
from ..lobby import Lobby
from ..moderation.orders import MAX_REASON
from ..players.players import Player
from ..refusals import not_now, player_not_found
from ..requests import request_key
from ..seating.matches import Match

OPERATORS = UUID(int=0)
"""Stands for the caller in the key of an operator's request."""


class AdminServicer:
    def __init__(self, lobby: Lobby, feed: AccountsFeed) -> None:
        self._feed = feed
        self._lobby = lobby

    @rpc(Role.OPERATOR)
    async def ban(self, request: pb.BanRequest, _: Call) -> pb.BanResponse:
        if len(request.reason) > MAX_REASON:
            raise bad_request(f"reason has at most {MAX_REASON} characters")
        player = await self._find(request.player_id)
        await self._lobby.removals.set_ban(player.id, request.reason.strip())
        return pb.BanResponse(profile=player.profile())

    @rpc(Role.OPERATOR)
    async def unban(self, request: pb.UnbanRequest, _: Call) -> pb.UnbanResponse:
        if await self._lobby.removals.lift_ban_of_deleted(parse_id(request.player_id, "player_id")):
            return pb.UnbanResponse(profile=Profile(player_id=request.player_id, deleted=True))
        player = await self._find(request.player_id)
        await self._lobby.removals.set_ban(player.id, None)
        return pb.UnbanResponse(profile=player.profile())

    @rpc(Role.OPERATOR)
    async def rename(self, request: pb.RenameRequest, _: Call) -> pb.RenameResponse:
        player = await self._find(request.player_id)
        player = await self._lobby.players.take_name_away(player.id, request.name)
        return pb.RenameResponse(profile=player.profile())

    @rpc(Role.OPERATOR)
    async def issue_reset(self, request: pb.IssueResetRequest, _: Call) -> pb.IssueResetResponse:
        player, accounts = await self._find(request.player_id), self._lobby.accounts
        code = await accounts.issue_reset(player.id, request.request_id)
        return pb.IssueResetResponse(
            profile=player.profile(),
            code=code,
            lifetime=codes.lifetime_of(codes.Kind.RESET),
            url=accounts.public_url and codes.address_of(accounts.public_url, code),
        )

    @rpc(Role.OPERATOR)
    async def stage_match(self, request: pb.StageMatchRequest, _: Call) -> pb.StageMatchResponse:
        rules, matches = checked_rules(request.rules), self._lobby.matches
        if len(request.player_ids) != rules.seats:
            raise bad_request(f"player_ids must list {rules.seats} seats")
        if not request.staged_deals:
            raise bad_request("staged_deals must hold at least one deal")
        seats = [
            await self._seated(player) if player else Occupant(bot=request.bot_level)
            for player in request.player_ids
        ]
        setup = checked_setup(
            MatchSetup(
                match_id=str(new_id()),
                rules=rules,
                settings=request.settings,
                mode=MODE_PRIVATE if sum(map(bool, request.player_ids)) > 1 else MODE_SOLO,
                seats=seats,
                first_dealer=request.first_dealer,
            )
        )
        setup.staged_deals = len(request.staged_deals)
        match = Match(setup)
        if await self._lobby.contacts.any_block_among(match.people):
            raise not_now("BLOCKED", "one of those players has blocked another")
        staging = StartMatchRequest(
            staged_deals=request.staged_deals, staged_moves=request.staged_moves
        )
        store = partial(matches.store, match, request_key(OPERATORS, request.request_id), staging)
        match = await self._lobby.timed_seats.taking(store)
        return pb.StageMatchResponse(setup=(await matches.start(match)).setup)

    @rpc(Role.OPERATOR)
    async def rotate_keys(self, request: pb.RotateKeysRequest, _: Call) -> pb.RotateKeysResponse:
        asked = request_key(OPERATORS, request.request_id)
        key_id = await self._lobby.keys.rotate(asked, revoke=request.revoke)
        return pb.RotateKeysResponse(key_id=key_id)

    @rpc(Role.OPERATOR)
    async def begin_epoch(self, request: pb.BeginEpochRequest, _: Call) -> pb.BeginEpochResponse:
        await self._feed.begin_epoch()
        await self._lobby.tournaments.shuffle_anew()
        await self._lobby.daily.entries.draw_anew()
        return pb.BeginEpochResponse()

    async def _seated(self, player_id: str) -> Occupant:
        try:
            return Occupant(player_id=str((await self._find(player_id)).unless_banned().id))
        except Refusal as refusal:
            raise Refusal(refusal.code, refusal.reason, f"{player_id}: {refusal}") from None

    async def _find(self, player_id: str) -> Player:
        if (player := await self._lobby.players.with_id(parse_id(player_id, "player_id"))) is None:
            raise player_not_found()
        return player
