"""`LobbyAdminService`."""

from uuid import UUID

from trickhall.api.lobby.v1 import admin_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import bad_request

from ..feed import AccountsFeed
from ..lobby import Lobby
from ..players import Player
from ..refusals import player_not_found

MAX_REASON = 200


class AdminServicer:
    def __init__(self, lobby: Lobby, feed: AccountsFeed) -> None:
        self._feed = feed
        self._lobby = lobby

    @rpc(Role.OPERATOR)
    async def ban(self, request: pb.BanRequest, _: Call) -> pb.BanResponse:
        if len(request.reason) > MAX_REASON:
            raise bad_request(f"reason has at most {MAX_REASON} characters")
        player = await self._find(request.player)
        await self._lobby.standing.set_ban(player.id, request.reason.strip())
        return pb.BanResponse(profile=player.profile())

    @rpc(Role.OPERATOR)
    async def unban(self, request: pb.UnbanRequest, _: Call) -> pb.UnbanResponse:
        player = await self._find(request.player)
        await self._lobby.standing.set_ban(player.id, None)
        return pb.UnbanResponse(profile=player.profile())

    @rpc(Role.OPERATOR)
    async def rename(self, request: pb.RenameRequest, _: Call) -> pb.RenameResponse:
        player = await self._find(request.player)
        player = await self._lobby.players.update(player.id, request.name, None)
        return pb.RenameResponse(profile=player.profile())

    @rpc(Role.OPERATOR)
    async def begin_epoch(self, request: pb.BeginEpochRequest, _: Call) -> pb.BeginEpochResponse:
        await self._feed.begin_epoch()
        return pb.BeginEpochResponse()

    async def _find(self, id_or_name: str) -> Player:
        try:
            finding = self._lobby.players.with_id(UUID(id_or_name.strip()))
        except ValueError:
            finding = self._lobby.players.with_name(id_or_name)
        if (player := await finding) is None:
            raise player_not_found()
        return player
