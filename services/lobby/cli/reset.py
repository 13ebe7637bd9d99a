"""`trickhall admin reset`."""

import argparse

from trickhall.api.lobby.v1.admin_pb2 import IssueResetRequest

from .operator import add_player_arguments, described, lobby_admin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_player_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    async with lobby_admin(args) as (lobby, player_id):
        reset = await lobby.IssueReset(IssueResetRequest(player_id=player_id))
    print(f"the reset code of {described(reset.profile)} is {reset.code}")
    if reset.url:
        print(f"  in a browser:  {reset.url}")
    print(f"  in a terminal: trickhall profile sign-in --code {reset.code}")
    print(f"It works once, within {reset.lifetime.ToTimedelta().days} days, for whoever has it.")
    print("Using it signs out every device and removes every way in, so that they add their own.")
