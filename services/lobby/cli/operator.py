"""What the operator's commands about one player share."""

import argparse
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.profile_pb2 import Profile
from trickhall.cli.players import find_player
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.cli.text import printable

if TYPE_CHECKING:
    from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceAsyncStub


def add_player_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("player", type=printable, help="a name or a player id")
    add_address_argument(parser)


@asynccontextmanager
async def lobby_admin(
    args: argparse.Namespace,
) -> AsyncIterator[tuple["LobbyAdminServiceAsyncStub", str]]:
    """Gives the stub, and the id of the player whom the command names."""
    async with staff_connection(args) as connection:
        player = await find_player(connection, args.player)
        yield LobbyAdminServiceStub(connection.channel), player.player_id


def described(profile: Profile) -> str:
    return f"{printable(profile.name)} ({profile.player_id})"
