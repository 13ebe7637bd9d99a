"""Where a server's pages are, for a link that a friend can open."""

from trickhall.api.lobby.v1.sign_in_pb2 import GetSignInOptionsRequest
from trickhall.api.lobby.v1.sign_in_pb2_grpc import SignInServiceStub
from trickhall.client import Client


async def site_of(client: Client) -> str:
    """Empty if the server does not know its public address."""
    sign_in = SignInServiceStub(client.connection.channel)
    return str((await sign_in.GetSignInOptions(GetSignInOptionsRequest())).public_url)
