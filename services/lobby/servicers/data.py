"""`DataService`."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import TypeAlias

from trickhall.api.lobby.v1 import data_pb2 as pb
from trickhall.api.lobby.v1.account_pb2 import ExportAccountRequest, ExportAccountResponse
from trickhall.client.connection import Connection, FixedToken
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role

from ..accounts.signing import PlayerKeys
from ..players.export import document

LONGEST_EXPORT = 3600

ExportAccount: TypeAlias = Callable[[ExportAccountRequest, Call], Awaitable[ExportAccountResponse]]


class DataServicer:
    def __init__(
        self,
        keys: PlayerKeys,
        export_account: ExportAccount,
        peers: Mapping[str, Connection],
    ) -> None:
        self._keys = keys
        self._export_account = export_account
        self._peers = peers

    @rpc(Role.PLAYER, even_if_banned=True)
    async def export_data(
        self, _: pb.ExportDataRequest, call: Call
    ) -> AsyncIterator[pb.ExportDataResponse]:
        assert call.caller is not None
        in_lobby = await self._export_account(ExportAccountRequest(), call)
        # The caller's own token might expire halfway.
        token = await self._keys.access_token(call.player_id, LONGEST_EXPORT, call.caller.login_id)
        channels = {name: peer.channel_as(FixedToken(token)) for name, peer in self._peers.items()}
        async for text in document(str(call.player_id), in_lobby, channels):
            yield pb.ExportDataResponse(text=text)
