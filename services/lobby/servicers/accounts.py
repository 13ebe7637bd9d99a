"""`AccountService`."""

import secrets

from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1.sign_in_pb2 import Credential, NameAndPassword, SignInWithRequest
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role

from ..accounts import sign_in_names
from ..accounts.evidence import Evidence
from ..accounts.refusals import while_signed_in
from ..accounts.ways_in import owner_of, refuse_if_held
from ..lobby import Lobby
from ..players.avatars import checked_avatar
from ..players.players import Player
from ..seating.matches import MAX_LISTED, MAX_UNFINISHED


class AccountServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._accounts = lobby.accounts
        self._credentials = lobby.accounts.credentials
        self._logins = lobby.accounts.logins
        self._ways_in = lobby.accounts.ways_in
        self._players = lobby.players
        self._limits = lobby.limits

    @rpc(Role.OPERATOR, anonymous=True)
    async def sign_in_as_guest(
        self, request: pb.SignInAsGuestRequest, call: Call
    ) -> pb.SignInAsGuestResponse:
        by_operator = call.caller is not None
        if not by_operator:
            self._limits.guests_by_address.count(self._limits.address_of(call))
        player = await self._players.create(request.name, unlimited=by_operator)
        login = await self._logins.open_first(player.id, request.device_name)
        return pb.SignInAsGuestResponse(login=login, account=player.account())

    @rpc(anonymous=True)
    async def sign_in(self, request: pb.SignInRequest, call: Call) -> pb.SignInResponse:
        password = NameAndPassword(name=request.name, password=request.password)
        general = SignInWithRequest(
            credential=Credential(password=password),
            device_name=request.device_name,
            even_if_banned=request.even_if_banned,
        )
        answer = await self._accounts.sign_in(general, call)
        return pb.SignInResponse(login=answer.login, account=answer.account)

    @rpc(Role.PLAYER, anonymous=True)
    async def sign_in_with_game_center(
        self, request: pb.SignInWithGameCenterRequest, call: Call
    ) -> pb.SignInWithGameCenterResponse:
        accounts, secret, recovery_code = self._accounts, secrets.token_bytes(32), ""
        self._limits.sign_ins_by_address.count(self._limits.address_of(call))
        identity = await self._credentials.identify(Credential(game_center=request))
        if await owner_of(accounts.pool, identity) is None:
            if call.caller is None:
                await refuse_if_held(accounts.pool, identity)
                player = await self._players.create(game_center_id=identity.subject)
                changing = self._logins.locked(player.id)
            else:
                player, changing = await self._players.caller(call), accounts.changing(call)
            async with changing as connection:
                await accounts.link(connection, player.id, identity)
                recovery_code = await self._ways_in.ensure_recovery_code(
                    connection, player.id, secret
                )
        evidence = await self._ways_in.evidence_of(identity)
        answer = await accounts.admit(evidence, secret, request.device_name, request.even_if_banned)
        return pb.SignInWithGameCenterResponse(
            login=answer.login, account=answer.account, recovery_code=recovery_code
        )

    @rpc(anonymous=True)
    async def refresh(self, request: pb.RefreshRequest, _: Call) -> pb.RefreshResponse:
        return await self._logins.refresh(request)

    @rpc(anonymous=True)
    async def sign_out(self, request: pb.SignOutRequest, _: Call) -> pb.SignOutResponse:
        await self._logins.sign_out(request.refresh_token)
        return pb.SignOutResponse()

    @rpc(Role.PLAYER)
    async def get_account(self, _: pb.GetAccountRequest, call: Call) -> pb.GetAccountResponse:
        player = await self._players.caller_even_if_banned(call)
        return pb.GetAccountResponse(account=await self._ways_in.describe(player))

    @rpc(Role.PLAYER)
    async def update_profile(
        self, request: pb.UpdateProfileRequest, call: Call
    ) -> pb.UpdateProfileResponse:
        player = await self._players.caller(call)
        player.spend(self._limits.account_changes)
        name = request.name if request.HasField("name") else None
        avatar = checked_avatar(request.avatar) if request.HasField("avatar") else None
        player = await self._players.update(player.id, name, avatar)
        return pb.UpdateProfileResponse(account=await self._ways_in.describe(player))

    @rpc(Role.PLAYER)
    async def set_password(
        self, request: pb.SetPasswordRequest, call: Call
    ) -> pb.SetPasswordResponse:
        player, accounts = await self._players.caller(call), self._accounts
        player.spend(self._limits.account_changes)
        assert call.caller is not None
        own, current = call.caller.login_id, request.current_password
        # Only a repeat of this very change gives the same hash, and so is known for a retry.
        salt = accounts.keys.derive(player.id.bytes, str(own).encode(), current.encode())
        hashed = await self._credentials.passwords.hash(request.password, salt[:16])
        is_retry = bool(current) and hashed == player.password_hash
        evidence = await self._password_proof(
            player, request.password if is_retry else current, call
        )
        kept = [own, await self._logins.id_of(request.keep_refresh_token)]

        async with accounts.changing(call, evidence) as connection:
            if request.sign_in_name:
                await sign_in_names.choose(connection, player.id, request.sign_in_name)
            await sign_in_names.choose_default(connection, player)
            if await self._ways_in.set_password(connection, player.id, hashed) or evidence:
                await self._logins.end(connection, player.id, but=kept)
            secret = accounts.own_secret(call, request.request_id)
            code = await self._ways_in.ensure_recovery_code(connection, player.id, secret)
        account = await accounts.describe(player.id)
        return pb.SetPasswordResponse(account=account, recovery_code=code)

    @rpc(Role.PLAYER)
    async def list_rulings(self, _: pb.ListRulingsRequest, call: Call) -> pb.ListRulingsResponse:
        player = await self._players.caller_even_if_banned(call)
        return pb.ListRulingsResponse(rulings=await self._lobby.rulings.of(player.id))

    @rpc(Role.PLAYER)
    async def mark_rulings_seen(
        self, request: pb.MarkRulingsSeenRequest, call: Call
    ) -> pb.MarkRulingsSeenResponse:
        player = await self._players.caller_even_if_banned(call)
        await self._lobby.rulings.mark_seen(player.id, list(request.numbers))
        return pb.MarkRulingsSeenResponse()

    @rpc(Role.PLAYER)
    async def export_account(
        self, _: pb.ExportAccountRequest, call: Call
    ) -> pb.ExportAccountResponse:
        player, lobby = await self._players.caller_even_if_banned(call), self._lobby
        player.spend(self._limits.account_changes)
        # None is marked as the caller's, so that every device gets the same document.
        devices = await self._logins.devices(player.id, asking=None)
        export = pb.ExportAccountResponse(
            account=await self._ways_in.describe(player),
            game_center_player_id=player.game_center_id or "",
            ban_reason=player.ban_reason or "",
            rulings=await lobby.rulings.of(player.id, limit=None),
            former_names=await lobby.players.names.former(player.id),
            devices=devices,
            sessions=[
                pb.SessionTimes(signed_in_at=device.signed_in_at, refreshed_at=device.used_at)
                for device in devices
            ],
            contacts=await lobby.contacts.of(player.id),
            invitations=await lobby.invitations.of(player.id),
            room=next((room.message() for room in await lobby.rooms.of(player.id)), None),
            queue=await lobby.bookings.status(player.id),
            tournaments=await lobby.tournaments.export(player.id),
            trophies=await lobby.tournaments.trophies(player.id, viewer=player.id, most=None),
            matches=await lobby.matches.in_progress(player.id, MAX_UNFINISHED + MAX_LISTED),
            daily_records=await lobby.daily.pages.records(player.id),
            challenges=await lobby.daily.challenges.of(player.id),
        )
        export.queue.ClearField("assignment")
        for assignment in export.matches:
            assignment.ClearField("ticket")
        return export

    @rpc(Role.PLAYER)
    async def delete_account(
        self, request: pb.DeleteAccountRequest, call: Call
    ) -> pb.DeleteAccountResponse:
        if player := await self._players.with_id(call.player_id):
            evidence = await self._password_proof(player, request.password, call)
            await self._accounts.require_proof(call, evidence)
        await self._lobby.removals.delete(call.player_id)
        return pb.DeleteAccountResponse()

    async def _password_proof(self, player: Player, password: str, call: Call) -> Evidence | None:
        if not password or player.password_hash is None:
            return None
        with while_signed_in():
            return await self._credentials.check_own_password(player, password, call)
