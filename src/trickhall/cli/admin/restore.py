"""`trickhall admin restore`: makes every service agree with a database restored from a backup."""

import argparse

from trickhall.api.lobby.v1 import admin_pb2 as lobby
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.ranking.v1 import admin_pb2 as ranking
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.replay.v1 import admin_pb2 as replay
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.table.v1 import admin_pb2 as table
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.errors import TrickhallError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="abort every match in progress")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    if not args.yes:
        raise TrickhallError(
            "this aborts every match in progress, and is for just after a backup has been "
            "restored; add --yes to go ahead"
        )
    async with staff_connection(args) as connection:
        channel = connection.channel
        await LobbyAdminServiceStub(channel).BeginEpoch(lobby.BeginEpochRequest())
        log = await TableAdminServiceStub(channel).BeginEpoch(
            table.BeginEpochRequest(), timeout=None
        )
        print(f"Began log epoch {log.log_epoch}. Matches aborted, unrated: {log.aborted_matches}")
        # They would notice the new epoch by themselves. Asking lets us say when they are done.
        await RankingAdminServiceStub(channel).Rebuild(ranking.RebuildRequest(), timeout=None)
        print("Rebuilt ranking.")
        await ReplayAdminServiceStub(channel).Rebuild(replay.RebuildRequest(), timeout=None)
        print("Rebuilt replay.")
