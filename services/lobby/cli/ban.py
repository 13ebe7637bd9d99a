"""`trickhall admin ban`."""

import argparse

from trickhall.api.lobby.v1.moderation_pb2 import Measure
from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_BAN
from trickhall.cli.admin.sanctions import add_reason_argument, add_uphold_argument, impose
from trickhall.cli.players import find_player
from trickhall.cli.server import staff_connection

from .operator import add_player_arguments, described


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_player_arguments(parser)
    add_reason_argument(parser)
    add_uphold_argument(parser)


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        player = await find_player(connection, args.player)
        ban = Measure(kind=SANCTION_KIND_BAN)
        await impose(connection, player.player_id, ban, args.reason, args.uphold)
    print(f"banned {described(player)}")
