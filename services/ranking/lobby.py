"""What the lists need of the lobby: names, and who is whose friend."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

import grpc

from trickhall.api.lobby.v1.internal_pb2 import GetFriendIdsRequest, GetNamesRequest
from trickhall.api.lobby.v1.internal_pb2_grpc import LobbyInternalServiceStub
from trickhall.api.ranking.v1.ranking_pb2 import LeaderboardEntry
from trickhall.wire.refusal import Refusal, try_again

PATIENCE = 2.0
PATIENCE_WHILE_AWAY = 0.2


class Lobby:
    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._internal = LobbyInternalServiceStub(channel)
        self._patience = PATIENCE

    async def add_names(self, entries: Sequence[LeaderboardEntry]) -> None:
        """Leaves the entries nameless if the lobby is away. No name is ever stored here."""
        entries = [entry for entry in entries if entry.player_id]
        if not entries:
            return
        request = GetNamesRequest(player_ids=[entry.player_id for entry in entries])
        try:
            async with asyncio.timeout(self._patience):
                profiles = (await self._internal.GetNames(request)).profiles
        except (Refusal, TimeoutError):
            self._patience = PATIENCE_WHILE_AWAY
            return
        self._patience = PATIENCE
        for entry, profile in zip(entries, profiles, strict=True):
            entry.display_name, entry.avatar = profile.name, profile.avatar

    async def friends_of(self, player_id: UUID) -> Sequence[str]:
        request = GetFriendIdsRequest(player_id=str(player_id))
        try:
            async with asyncio.timeout(PATIENCE):
                return (await self._internal.GetFriendIds(request)).player_ids
        except (Refusal, TimeoutError):
            raise try_again("the lobby, which knows who your friends are, is away") from None
