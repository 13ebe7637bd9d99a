"""`trickhall admin rebuild ranking`."""

import argparse
import time

from trickhall.api.ranking.v1.admin_pb2 import RebuildRequest
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    began = time.monotonic()
    async with staff_connection(args) as connection:
        ranking = RankingAdminServiceStub(connection.channel)
        entries = (await ranking.Rebuild(RebuildRequest(), timeout=None)).entries
    read = "1 log entry" if entries == 1 else f"{entries:,} log entries"
    print(f"rebuilt ranking from {read} in {time.monotonic() - began:.1f} s")
