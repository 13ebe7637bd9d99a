"""`trickhall admin rebuild tournaments`."""

import argparse

from trickhall.api.lobby.v1.tournament_admin_pb2 import RebuildTournamentsRequest
from trickhall.api.lobby.v1.tournament_admin_pb2_grpc import TournamentAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        rebuild = TournamentAdminServiceStub(connection.channel).RebuildTournaments
        answer = await rebuild(RebuildTournamentsRequest(), timeout=None)
    print(f"Rebuilt the tournaments' results from {answer.entries:,} entries of the log.")
