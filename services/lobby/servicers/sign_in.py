"""`SignInService`."""

from trickhall.api.lobby.v1 import sign_in_pb2 as pb
from trickhall.runtime.rpc import Call, rpc

from ..lobby import Lobby


class SignInServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._accounts = lobby.accounts
        self._credentials = lobby.accounts.credentials
        self._limits = lobby.limits

    @rpc(anonymous=True)
    async def get_sign_in_options(
        self, _request: pb.GetSignInOptionsRequest, _: Call
    ) -> pb.GetSignInOptionsResponse:
        providers = self._credentials.providers.by_id
        return pb.GetSignInOptionsResponse(
            public_url=self._accounts.public_url,
            passkey_domain=self._credentials.passkeys.domain,
            providers=[pb.Provider(id=key, name=each.name) for key, each in providers.items()],
            game_center=self._credentials.game_center is not None,
        )

    @rpc(anonymous=True)
    async def begin_passkey_sign_in(
        self, _: pb.BeginPasskeySignInRequest, call: Call
    ) -> pb.BeginPasskeySignInResponse:
        self._limits.ceremonies_by_address.count(self._limits.address_of(call))
        options = await self._credentials.passkeys.request_options()
        return pb.BeginPasskeySignInResponse(options_json=options)

    @rpc(anonymous=True)
    async def begin_provider_visit(
        self, request: pb.BeginProviderVisitRequest, call: Call
    ) -> pb.BeginProviderVisitResponse:
        self._limits.ceremonies_by_address.count(self._limits.address_of(call))
        return await self._credentials.providers.begin(request.provider_id)

    @rpc(anonymous=True)
    async def sign_in_with(
        self, request: pb.SignInWithRequest, call: Call
    ) -> pb.SignInWithResponse:
        return await self._accounts.sign_in(request, call)
