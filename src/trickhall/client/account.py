"""The part of `Client` that signs in and looks after the account."""

from collections.abc import Iterable

from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1 import devices_pb2, sign_in_pb2, ways_in_pb2
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.lobby.v1.devices_pb2_grpc import DeviceServiceStub
from trickhall.api.lobby.v1.rulings_pb2 import Ruling
from trickhall.api.lobby.v1.sign_in_pb2 import Credential, NameAndPassword
from trickhall.api.lobby.v1.sign_in_pb2_grpc import SignInServiceStub
from trickhall.api.lobby.v1.ways_in_pb2_grpc import WaysInServiceStub
from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal

from .connection import Connection, FixedToken
from .export import export_data
from .session import LoginStore, Session


class AccountClient:
    def __init__(self, connection: Connection, store: LoginStore, device_name: str) -> None:
        self.connection = connection
        self._device_name = device_name
        without_token = connection.channel_as(FixedToken(None))
        self._without_token = AccountServiceStub(without_token)
        self._session = Session(self._without_token, store, device_name)
        connection.credentials = self._session

        self.signing_in = SignInServiceStub(without_token)
        self.accounts = AccountServiceStub(connection.channel)
        self.ways_in = WaysInServiceStub(connection.channel)
        self.devices = DeviceServiceStub(connection.channel)

    @property
    def login(self) -> pb.Login | None:
        return self._session.login

    @property
    def player_id(self) -> str:
        if self.login is None:
            raise TrickhallError("nobody is signed in")
        return self.login.player_id

    async def get_account(self) -> pb.Account:
        return (await self.accounts.GetAccount(pb.GetAccountRequest())).account

    async def sign_in_as_guest(
        self, name: str = "", *, operator_token: str | None = None
    ) -> pb.Account:
        """A guest made with an operator's token is free of rate limits."""
        accounts = AccountServiceStub(self.connection.channel_as(FixedToken(operator_token)))
        request = pb.SignInAsGuestRequest(name=name, device_name=self._device_name)
        answer = await accounts.SignInAsGuest(request)
        self._session.adopt(answer.login)
        return answer.account

    async def sign_in(
        self, name: str, password: str, *, even_if_banned: bool = False
    ) -> pb.Account:
        """With `even_if_banned`, a banned player gets in to export or delete their account."""
        request = pb.SignInRequest(
            name=name,
            password=password,
            even_if_banned=even_if_banned,
            device_name=self._device_name,
        )
        answer = await self._without_token.SignIn(request)
        await self._session.switch_to(answer.login)
        return answer.account

    async def sign_in_with(
        self, credential: Credential, *, even_if_banned: bool = False
    ) -> sign_in_pb2.SignInWithResponse:
        """By any way in. After a recovery code, show the player the answer's new one."""
        request = sign_in_pb2.SignInWithRequest(
            credential=credential, even_if_banned=even_if_banned, device_name=self._device_name
        )
        answer = await self.signing_in.SignInWith(request)
        await self._session.switch_to(answer.login)
        return answer

    async def sign_in_with_game_center(
        self, identity: pb.SignInWithGameCenterRequest
    ) -> pb.Account:
        """An identity that is new to the server is tied to whoever is signed in, if anyone is."""
        request = pb.SignInWithGameCenterRequest(device_name=self._device_name)
        request.MergeFrom(identity)
        try:
            answer = await self.accounts.SignInWithGameCenter(request)
        except Refusal as refusal:
            if refusal.reason != "SESSION_ENDED":
                raise
            answer = await self._without_token.SignInWithGameCenter(request)
        await self._session.switch_to(answer.login)
        return answer.account

    async def prove(self, credential: Credential | str) -> str:
        """Answers PROOF_NEEDED; text is the password. Gives a used recovery code's successor."""
        if isinstance(credential, str):
            credential = Credential(password=NameAndPassword(password=credential))
        request = ways_in_pb2.ProveRequest(credential=credential)
        return (await self.ways_in.Prove(request)).recovery_code

    async def set_password(
        self, password: str, current_password: str = "", *, sign_in_name: str = ""
    ) -> pb.SetPasswordResponse:
        """A change signs out every other device. Show the answer's name and recovery code."""
        request = pb.SetPasswordRequest(
            password=password,
            current_password=current_password,
            sign_in_name=sign_in_name,
            keep_refresh_token=self.login.refresh_token if self.login else "",
        )
        return await self.accounts.SetPassword(request)

    async def add_way_in(self, credential: Credential) -> ways_in_pb2.AddWayInResponse:
        return await self.ways_in.AddWayIn(ways_in_pb2.AddWayInRequest(credential=credential))

    async def remove_way_in(self, way_in_id: str) -> pb.Account:
        request = ways_in_pb2.RemoveWayInRequest(way_in_id=way_in_id)
        return (await self.ways_in.RemoveWayIn(request)).account

    async def new_recovery_code(self) -> str:
        present = (await self.get_account()).recovery_code_id
        request = ways_in_pb2.NewRecoveryCodeRequest(replaces=present)
        return (await self.ways_in.NewRecoveryCode(request)).recovery_code

    async def confirm_recovery_code(self, code: str) -> None:
        """Call once the player has been shown it. Until then their account says it has none."""
        request = ways_in_pb2.ConfirmRecoveryCodeRequest(recovery_code=code)
        await self.ways_in.ConfirmRecoveryCode(request)

    async def new_link_code(self) -> devices_pb2.NewLinkCodeResponse:
        """Another device signs in with `Credential(code=answer.code)`."""
        return await self.devices.NewLinkCode(devices_pb2.NewLinkCodeRequest())

    async def list_devices(self) -> list[pb.Device]:
        return list((await self.devices.ListDevices(devices_pb2.ListDevicesRequest())).devices)

    async def sign_out_device(self, device_id: str) -> None:
        await self.devices.SignOutDevices(devices_pb2.SignOutDevicesRequest(device_id=device_id))

    async def sign_out_others(self) -> None:
        await self.devices.SignOutDevices(devices_pb2.SignOutDevicesRequest(others=True))

    async def sign_out(self) -> None:
        async with self._session.store.locked():
            if login := self._session.latest():
                request = pb.SignOutRequest(refresh_token=login.refresh_token)
                await self._without_token.SignOut(request)
                self._session.adopt(None)

    async def rulings(self) -> list[Ruling]:
        """What the moderators have told this player, newest first. It works while banned."""
        return list((await self.accounts.ListRulings(pb.ListRulingsRequest())).rulings)

    async def mark_rulings_seen(self, rulings: Iterable[Ruling]) -> None:
        numbers = [ruling.number for ruling in rulings]
        await self.accounts.MarkRulingsSeen(pb.MarkRulingsSeenRequest(numbers=numbers))

    async def export_data(self) -> str:
        """All that the server holds about the player, as a JSON document."""
        return await export_data(self.connection)

    async def delete_account(self, password: str = "") -> None:
        await self.accounts.DeleteAccount(pb.DeleteAccountRequest(password=password))
        await self._session.switch_to(None)
