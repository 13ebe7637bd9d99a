"""`trickhall admin rebuild daily`."""

import argparse

from trickhall.api.lobby.v1.daily_admin_pb2 import RebuildDailyRequest
from trickhall.api.lobby.v1.daily_admin_pb2_grpc import DailyAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        admin = DailyAdminServiceStub(connection.channel)
        rebuilt = await admin.RebuildDaily(RebuildDailyRequest(), timeout=None)
    print(f"Rebuilt the daily contest and challenges from {rebuilt.entries:,} entries of the log.")
