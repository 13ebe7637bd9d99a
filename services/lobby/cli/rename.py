"""`trickhall admin rename`."""

import argparse

from trickhall.api.lobby.v1.admin_pb2 import RenameRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.moderation_pb2 import Measure
from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_RENAME
from trickhall.cli.admin.sanctions import add_reason_argument, add_uphold_argument, impose
from trickhall.cli.players import find_player
from trickhall.cli.server import staff_connection
from trickhall.cli.text import printable
from trickhall.errors import TrickhallError

from .operator import add_player_arguments, described


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_player_arguments(parser)
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "name", nargs="?", type=printable, help="a name to give; without one, theirs is taken away"
    )
    add_reason_argument(either)
    add_uphold_argument(parser)


async def run(args: argparse.Namespace) -> None:
    if args.name and args.uphold:
        raise TrickhallError("--uphold goes with taking a name away, not with giving one")
    async with staff_connection(args) as connection:
        player_id = (await find_player(connection, args.player)).player_id
        if args.name:
            request = RenameRequest(player_id=player_id, name=args.name)
            renamed = (await LobbyAdminServiceStub(connection.channel).Rename(request)).profile
        else:
            rename = Measure(kind=SANCTION_KIND_RENAME)
            await impose(connection, player_id, rename, args.reason, args.uphold)
            renamed = await find_player(connection, player_id)
    print(f"renamed to {described(renamed)}")
