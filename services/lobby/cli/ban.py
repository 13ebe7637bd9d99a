"""`trickhall admin ban`."""

import argparse

from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.cli.text import printable

from .operator import add_player_arguments, described, lobby_admin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_player_arguments(parser)
    parser.add_argument("--reason", default="", type=printable, help="what the player is told")


async def run(args: argparse.Namespace) -> None:
    async with lobby_admin(args) as (lobby, player_id):
        answer = await lobby.Ban(BanRequest(player_id=player_id, reason=args.reason))
    print(f"banned {described(answer.profile)}")
