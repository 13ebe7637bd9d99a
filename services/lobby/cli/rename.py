"""`trickhall admin rename`."""

import argparse

from trickhall.api.lobby.v1.admin_pb2 import RenameRequest
from trickhall.cli.text import printable

from .operator import add_player_arguments, described, lobby_admin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_player_arguments(parser)
    parser.add_argument(
        "name", nargs="?", default="", type=printable, help="the new name (default: a guest's)"
    )


async def run(args: argparse.Namespace) -> None:
    async with lobby_admin(args) as (lobby, player_id):
        answer = await lobby.Rename(RenameRequest(player_id=player_id, name=args.name))
    print(f"renamed to {described(answer.profile)}")
