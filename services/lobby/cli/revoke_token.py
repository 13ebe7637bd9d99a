"""`trickhall admin revoke-token`."""

import argparse
import sys

import jwt

from trickhall.api.lobby.v1.token_pb2 import RevokeTokenRequest
from trickhall.api.lobby.v1.token_pb2_grpc import TokenAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.cli.text import printable
from trickhall.errors import TrickhallError
from trickhall.runtime.tokens import PLAYER_ROLES, unverified


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument(
        "token", nargs="?", help="the token's id, the token itself, or - to read either from input"
    )
    which.add_argument("--name", help="revoke every token issued under exactly this name so far")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    if args.name is not None:
        request = RevokeTokenRequest(holder=args.name)
        done = f"revoked every token issued to {printable(args.name)} so far"
    else:
        request, done = _of_one(sys.stdin.read() if args.token == "-" else args.token)
    async with staff_connection(args) as connection:
        await TokenAdminServiceStub(connection.channel).RevokeToken(request)
    print(done)


def _of_one(typed: str) -> tuple[RevokeTokenRequest, str]:
    given = "".join(typed.replace("\ufeff", "").split())
    if "." not in given:
        token_id = printable(given).lower()
        return RevokeTokenRequest(token_id=token_id), f"revoked token {token_id}"
    try:
        holder = unverified(given)
    except (jwt.PyJWTError, KeyError, ValueError):
        raise TrickhallError("that is neither a token nor a token's id") from None
    if holder.role in PLAYER_ROLES:
        raise TrickhallError("that is a player's token: see `trickhall admin rotate-keys --revoke`")
    if holder.expires_at is None:
        raise TrickhallError(
            "that token is the secrets folder's own: see `trickhall admin rotate-keys --root`"
        )
    done = f"revoked token {holder.token_id} of the {holder.role} {printable(holder.subject)}"
    return RevokeTokenRequest(token_id=holder.token_id), done
