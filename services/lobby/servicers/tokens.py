"""`TokenService` and `TokenAdminService`."""

import re
from uuid import UUID

from trickhall.api.lobby.v1 import token_pb2 as pb
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry, TokenRevoked
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import LONGEST_HOLDER, Role
from trickhall.wire.refusal import bad_request

from ..feed import AccountsFeed
from ..players.players import Players

NOBODY = UUID(int=0)


class TokenServicer:
    def __init__(self, players: Players, feed: AccountsFeed) -> None:
        self._players = players
        self._feed = feed

    @rpc(Role.PLAYER, Role.ANALYST, Role.OPERATOR)
    async def check_token(self, _: pb.CheckTokenRequest, call: Call) -> pb.CheckTokenResponse:
        assert call.caller is not None
        if call.caller.role is Role.PLAYER:
            await self._players.caller(call)
        return pb.CheckTokenResponse()

    @rpc(Role.OPERATOR)
    async def revoke_token(self, request: pb.RevokeTokenRequest, _: Call) -> pb.RevokeTokenResponse:
        if 0 < len(request.holder) <= LONGEST_HOLDER:
            revoked = TokenRevoked(holder=request.holder)
        elif re.fullmatch("[0-9a-f]{16}", token_id := request.token_id.strip().lower()):
            revoked = TokenRevoked(token_id=token_id)
        else:
            raise bad_request(
                f"give a token_id of 16 hexadecimal digits, or a holder of up to {LONGEST_HOLDER} "
                "characters"
            )
        async with self._feed.transaction() as connection:
            entry = AccountEntry(player_id=str(NOBODY), token_revoked=revoked)
            await self._feed.append(connection, entry)
        return pb.RevokeTokenResponse()
