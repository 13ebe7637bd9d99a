"""`trickhall admin unban`."""

import argparse

from trickhall.api.lobby.v1.admin_pb2 import UnbanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_BAN
from trickhall.cli.admin.sanctions import add_reason_argument, lift
from trickhall.cli.players import player_id_of
from trickhall.cli.server import staff_connection

from .operator import add_player_arguments, described


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_player_arguments(parser)
    add_reason_argument(parser)


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        player_id = await player_id_of(connection, args.player)
        await lift(connection, player_id, SANCTION_KIND_BAN, args.reason)
        # A ban outlasts a deleted account, whose sanctions are gone.
        request = UnbanRequest(player_id=player_id)
        profile = (await LobbyAdminServiceStub(connection.channel).Unban(request)).profile
    who = f"the deleted account {profile.player_id}" if profile.deleted else described(profile)
    print(f"unbanned {who}")
