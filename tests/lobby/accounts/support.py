from tests.lobby.support import refused, unique
from trickhall.api.lobby.v1 import account_pb2, sign_in_pb2, ways_in_pb2
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.client import Credential
from trickhall.client.connection import FixedToken
from trickhall.runtime.tokens import Role

PASSWORD = "long enough"


def operator(system):
    return LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)


def accounts_with(client, token=None):
    """A stub that never refreshes by itself."""
    return AccountServiceStub(client.connection.channel_as(FixedToken(token)))


async def rename(client, name):
    request = account_pb2.UpdateProfileRequest(name=name)
    return (await client.accounts.UpdateProfile(request)).account


async def secure(client):
    """Gives the sign-in name and the recovery code."""
    answer = await client.set_password(PASSWORD, sign_in_name=unique("Ann"))
    return answer.account.sign_in_name, answer.recovery_code


async def link(client, newcomer):
    await newcomer.sign_in_with(Credential(code=(await client.new_link_code()).code))
    return newcomer


async def age_proofs(system, client):
    query = "UPDATE sessions SET proved_at = proved_at - interval '11 min' WHERE player_id = $1"
    await system.sql("lobby", query, client.player_id)


async def assert_signed_out(client):
    with refused("SESSION_ENDED"):
        await client.get_account()


async def new_passkey(client, passkey):
    begun = await client.ways_in.BeginNewPasskey(ways_in_pb2.BeginNewPasskeyRequest())
    return passkey.create(begun.options_json)


async def shown(client, passkey):
    begun = await client.signing_in.BeginPasskeySignIn(sign_in_pb2.BeginPasskeySignInRequest())
    return passkey.get(begun.options_json)
