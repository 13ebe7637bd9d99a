"""`WaysInService`."""

from trickhall.api.lobby.v1 import ways_in_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

from ..accounts import codes, sign_in_names
from ..accounts.accounts import login_of
from ..accounts.refusals import while_signed_in
from ..accounts.ways_in import owner_of
from ..lobby import Lobby
from ..players.players import Player
from ..refusals import not_now


class WaysInServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._accounts = lobby.accounts
        self._credentials = lobby.accounts.credentials
        self._passkeys = lobby.accounts.credentials.passkeys
        self._ways_in = lobby.accounts.ways_in
        self._players = lobby.players
        self._limits = lobby.limits

    @rpc(Role.PLAYER, even_if_banned=True)
    async def prove(self, request: pb.ProveRequest, call: Call) -> pb.ProveResponse:
        player, accounts = await self._players.caller_even_if_banned(call), self._accounts
        player.spend(self._limits.account_changes)
        secret = accounts.secret_of(
            request.request_id, login_of(call).bytes, request.credential.SerializeToString()
        )
        try:
            with while_signed_in():
                evidence = await self._credentials.check(request.credential, call, of=player)
            await accounts.require_proof(call, evidence, secret)
        except Refusal:
            # An earlier try at this call may have used the credential up.
            if not await accounts.has_proved_by(call, secret):
                raise
        return pb.ProveResponse(recovery_code=await codes.recovery_code_from(accounts.pool, secret))

    @rpc(Role.PLAYER, even_if_banned=True)
    async def begin_passkey_proof(
        self, _: pb.BeginPasskeyProofRequest, call: Call
    ) -> pb.BeginPasskeyProofResponse:
        player = await self._players.caller_even_if_banned(call)
        player.spend(self._limits.account_changes)
        options = await self._passkeys.request_options(only_of=player.id)
        return pb.BeginPasskeyProofResponse(options_json=options)

    @rpc(Role.PLAYER)
    async def begin_new_passkey(
        self, _: pb.BeginNewPasskeyRequest, call: Call
    ) -> pb.BeginNewPasskeyResponse:
        player = await self._changer(call)
        # Asked now, so that no device is left with a passkey that the server then refuses.
        await self._accounts.require_proof(call)
        options = await self._passkeys.creation_options(player)
        return pb.BeginNewPasskeyResponse(options_json=options)

    @rpc(Role.PLAYER)
    async def add_way_in(self, request: pb.AddWayInRequest, call: Call) -> pb.AddWayInResponse:
        player, accounts, passkey = await self._changer(call), self._accounts, None
        with while_signed_in():
            if request.credential.HasField("passkey_json"):
                passkey = self._passkeys.check_new(request.credential.passkey_json)
                device_name = await accounts.logins.device_name(login_of(call))
                identity = passkey.identity._replace(name=device_name)
            else:
                identity = await self._credentials.identify(request.credential)
        async with accounts.changing(call) as connection:
            if passkey and await owner_of(connection, identity) != player.id:
                with while_signed_in():
                    await self._passkeys.accept(connection, player.id, passkey)
            await accounts.link(connection, player.id, identity)
            secret = accounts.own_secret(call, request.request_id)
            code = await self._ways_in.ensure_recovery_code(connection, player.id, secret)
        return pb.AddWayInResponse(account=await accounts.describe(player.id), recovery_code=code)

    @rpc(Role.PLAYER)
    async def remove_way_in(
        self, request: pb.RemoveWayInRequest, call: Call
    ) -> pb.RemoveWayInResponse:
        player = await self._changer(call)
        async with self._accounts.changing(call) as connection:
            await self._ways_in.remove(connection, player.id, request.way_in_id.strip().lower())
        return pb.RemoveWayInResponse(account=await self._accounts.describe(player.id))

    @rpc(Role.PLAYER)
    async def set_sign_in_name(
        self, request: pb.SetSignInNameRequest, call: Call
    ) -> pb.SetSignInNameResponse:
        player = await self._changer(call)
        if player.password_hash is None:
            raise not_now("NO_PASSWORD", "a sign-in name goes with a password; add one first")
        async with self._accounts.changing(call) as connection:
            await sign_in_names.choose(connection, player.id, request.name)
        return pb.SetSignInNameResponse(account=await self._accounts.describe(player.id))

    @rpc(Role.PLAYER)
    async def new_recovery_code(
        self, request: pb.NewRecoveryCodeRequest, call: Call
    ) -> pb.NewRecoveryCodeResponse:
        player = await self._changer(call)
        secret = self._accounts.own_secret(call, request.request_id)
        async with self._accounts.changing(call) as connection:
            if not await self._ways_in.can_sign_in(connection, player.id):
                raise not_now("NOT_SECURED", "add a password or another way in first")
            replaces = request.replaces if request.HasField("replaces") else None
            code = await self._ways_in.replace_recovery_code(
                connection, player.id, secret, replaces
            )
        return pb.NewRecoveryCodeResponse(recovery_code=code)

    @rpc(Role.PLAYER, even_if_banned=True)
    async def confirm_recovery_code(
        self, request: pb.ConfirmRecoveryCodeRequest, call: Call
    ) -> pb.ConfirmRecoveryCodeResponse:
        player = await self._players.caller_even_if_banned(call)
        player.spend(self._limits.account_changes)
        await codes.note_saved(self._accounts.pool, player.id, request.recovery_code)
        return pb.ConfirmRecoveryCodeResponse(account=await self._ways_in.describe(player))

    async def _changer(self, call: Call) -> Player:
        player = await self._players.caller(call)
        player.spend(self._limits.account_changes)
        return player
