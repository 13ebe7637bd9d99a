"""`trickhall admin unban`."""

import argparse

from trickhall.api.lobby.v1.admin_pb2 import UnbanRequest

from .operator import add_player_arguments, described, lobby_admin

add_arguments = add_player_arguments


async def run(args: argparse.Namespace) -> None:
    async with lobby_admin(args) as (lobby, player_id):
        answer = await lobby.Unban(UnbanRequest(player_id=player_id))
    print(f"unbanned {described(answer.profile)}")
