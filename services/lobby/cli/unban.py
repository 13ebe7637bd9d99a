"""`trickhall admin unban`."""

import argparse

from trickhall.api.lobby.v1.admin_pb2 import UnbanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.cli.players import player_id_of
from trickhall.cli.server import staff_connection

from .operator import add_player_arguments, described

add_arguments = add_player_arguments


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        # A ban outlasts a deleted account, which then goes by its id.
        request = UnbanRequest(player_id=await player_id_of(connection, args.player))
        profile = (await LobbyAdminServiceStub(connection.channel).Unban(request)).profile
    who = f"the deleted account {profile.player_id}" if profile.deleted else described(profile)
    print(f"unbanned {who}")
