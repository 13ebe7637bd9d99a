"""`AccountService`."""

from collections.abc import Iterator
from contextlib import contextmanager

from grpc import StatusCode

from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

from ..avatars import checked_avatar
from ..game_center import GameCenter
from ..lobby import Lobby
from ..names import name_key
from ..passwords import Passwords
from ..players import Player
from ..refusals import not_now


class AccountServicer:
    def __init__(self, lobby: Lobby, passwords: Passwords, game_center: GameCenter | None) -> None:
        self._lobby = lobby
        self._players = lobby.players
        self._sessions = lobby.sessions
        self._limits = lobby.limits
        self._passwords = passwords
        self._game_center = game_center

    @rpc(Role.OPERATOR, anonymous=True)
    async def sign_in_as_guest(
        self, request: pb.SignInAsGuestRequest, call: Call
    ) -> pb.SignInAsGuestResponse:
        by_operator = call.caller is not None
        if not by_operator:
            self._limits.guests_by_address.count(self._limits.address_of(call))
        player = await self._players.create(request.name, unlimited=by_operator)
        login = await self._sessions.open(player.id)
        return pb.SignInAsGuestResponse(login=login, account=player.account())

    @rpc(anonymous=True)
    async def sign_in(self, request: pb.SignInRequest, call: Call) -> pb.SignInResponse:
        with self._guessing_password(request.name, call):
            player = await self._players.with_name(request.name)
            password_hash = player.password_hash if player else None
            if not await self._passwords.matches(password_hash, request.password) or not player:
                message = "that name and password do not match"
                raise Refusal(StatusCode.UNAUTHENTICATED, "WRONG_PASSWORD", message)
        if not request.even_if_banned:
            player.in_good_standing()
        login = await self._sessions.open(player.id, password_hash)
        return pb.SignInResponse(login=login, account=player.account())

    @rpc(Role.PLAYER, anonymous=True)
    async def sign_in_with_game_center(
        self, request: pb.SignInWithGameCenterRequest, call: Call
    ) -> pb.SignInWithGameCenterResponse:
        if self._game_center is None:
            raise not_now("GAME_CENTER_OFF", "this server does not offer Game Center sign-in")
        self._limits.sign_ins_by_address.count(self._limits.address_of(call))
        identity = await self._game_center.verify(request)
        player = await self._players.with_game_center_id(identity)
        if player is None and call.caller is not None:
            caller = await self._players.caller(call)
            player = await self._players.link_game_center(caller.id, identity)
        player = player or await self._players.create(game_center_id=identity)
        if not request.even_if_banned:
            player.in_good_standing()
        login = await self._sessions.open(player.id)
        return pb.SignInWithGameCenterResponse(login=login, account=player.account())

    @rpc(anonymous=True)
    async def refresh(self, request: pb.RefreshRequest, _: Call) -> pb.RefreshResponse:
        login = await self._sessions.refresh(request.refresh_token, request.request_id)
        return pb.RefreshResponse(login=login)

    @rpc(anonymous=True)
    async def sign_out(self, request: pb.SignOutRequest, _: Call) -> pb.SignOutResponse:
        await self._sessions.end(request.refresh_token)
        return pb.SignOutResponse()

    @rpc(Role.PLAYER)
    async def get_account(self, _: pb.GetAccountRequest, call: Call) -> pb.GetAccountResponse:
        player = await self._players.caller_even_if_banned(call)
        return pb.GetAccountResponse(account=player.account())

    @rpc(Role.PLAYER)
    async def update_profile(
        self, request: pb.UpdateProfileRequest, call: Call
    ) -> pb.UpdateProfileResponse:
        player = await self._players.caller(call)
        player.spend(self._limits.account_changes)
        name = request.name if request.HasField("name") else None
        avatar = checked_avatar(request.avatar) if request.HasField("avatar") else None
        player = await self._players.update(player.id, name, avatar)
        return pb.UpdateProfileResponse(account=player.account())

    @rpc(Role.PLAYER)
    async def set_password(
        self, request: pb.SetPasswordRequest, call: Call
    ) -> pb.SetPasswordResponse:
        player = await self._players.caller(call)
        player.spend(self._limits.account_changes)
        # A retry finds the new password in place.
        await self._require_password(player, call, request.current_password, request.password)
        password_hash = await self._passwords.hash(request.password)
        await self._sessions.set_password(player.id, password_hash, request.keep_refresh_token)
        return pb.SetPasswordResponse()

    @rpc(Role.PLAYER)
    async def export_account(
        self, _: pb.ExportAccountRequest, call: Call
    ) -> pb.ExportAccountResponse:
        player, lobby = await self._players.caller_even_if_banned(call), self._lobby
        player.spend(self._limits.account_changes)
        export = pb.ExportAccountResponse(
            account=player.account(),
            game_center_player_id=player.game_center_id or "",
            ban_reason=player.ban_reason or "",
            sessions=await self._sessions.times(player.id),
            contacts=await lobby.contacts.of(player.id),
            invitations=await lobby.invitations.of(player.id),
            room=next((room.message() for room in await lobby.rooms.of(player.id)), None),
            queue=await lobby.tickets.status(player.id),
            matches=await lobby.matches.in_progress(player.id),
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
            await self._require_password(player, call, request.password)
        await self._lobby.standing.delete(call.player_id)
        return pb.DeleteAccountResponse()

    async def _require_password(self, player: Player, call: Call, *candidates: str) -> None:
        if player.password_hash is None:
            return
        with self._guessing_password(player.name, call):
            for candidate in candidates:
                if await self._passwords.matches(player.password_hash, candidate):
                    return
            raise Refusal(StatusCode.PERMISSION_DENIED, "WRONG_PASSWORD", "the password is wrong")

    @contextmanager
    def _guessing_password(self, name: str, call: Call) -> Iterator[None]:
        """One address runs out of guesses long before it can lock the owner out elsewhere."""
        limits, key = self._limits, hash(name_key(name))
        address = limits.address_of(call)
        with (
            limits.wrong_passwords_by_name_and_address.count_refusals(
                (key, address), "WRONG_PASSWORD"
            ),
            limits.wrong_passwords_by_name.count_refusals(key, "WRONG_PASSWORD"),
        ):
            limits.sign_ins_by_address.count(address)
            yield
