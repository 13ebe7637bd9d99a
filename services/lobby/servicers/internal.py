"""`LobbyInternalService`."""

from trickhall.api.lobby.v1 import internal_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id

from ..lobby import Lobby


class InternalServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    @rpc(Role.RANKING, Role.OPERATOR)
    async def get_friend_ids(
        self, request: pb.GetFriendIdsRequest, _: Call
    ) -> pb.GetFriendIdsResponse:
        friends = await self._lobby.contacts.friend_ids(parse_id(request.player_id, "player_id"))
        return pb.GetFriendIdsResponse(player_ids=map(str, friends))

    @rpc(Role.RANKING, Role.OPERATOR)
    async def get_names(self, request: pb.GetNamesRequest, _: Call) -> pb.GetNamesResponse:
        ids = [parse_id(text, "player_ids") for text in request.player_ids]
        return pb.GetNamesResponse(profiles=await self._lobby.players.profiles(ids))

    @rpc(Role.TABLE, Role.RANKING, Role.REPLAY, Role.VOICE, Role.OPERATOR)
    async def list_keys(self, request: pb.ListKeysRequest, _: Call) -> pb.ListKeysResponse:
        return await self._lobby.keys.catch_up()
