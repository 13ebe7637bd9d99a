"""`trickhall admin rebuild replay`."""

import argparse

from trickhall.api.replay.v1.admin_pb2 import RebuildRequest
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        admin = ReplayAdminServiceStub(connection.channel)
        rebuilt = await admin.Rebuild(RebuildRequest(), timeout=None)
    print(f"Rebuilt the archive from {rebuilt.entries:,} entries of the log.")
