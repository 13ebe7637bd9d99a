"""What the operator's commands share."""

import argparse
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from google.protobuf.timestamp_pb2 import Timestamp
from grpc import StatusCode

from trickhall.api.game.v1.match_pb2 import MatchSetup, Mode
from trickhall.api.operations.v1.admin_pb2_grpc import OperationsAdminServiceStub
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_game

if TYPE_CHECKING:
    from trickhall.api.operations.v1.admin_pb2_grpc import OperationsAdminServiceAsyncStub
    from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceAsyncStub

AUDITED_SERVICES = ("table", "lobby", "ranking", "replay", "voice")
PATIENCE = 3.0


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON lines")
    add_address_argument(parser)


@asynccontextmanager
async def table_admin(args: argparse.Namespace) -> AsyncIterator["TableAdminServiceAsyncStub"]:
    async with staff_connection(args) as connection:
        yield TableAdminServiceStub(connection.channel)


@asynccontextmanager
async def operations_of(
    service: str, args: argparse.Namespace
) -> AsyncIterator["OperationsAdminServiceAsyncStub"]:
    """A service that is in trouble is soon reported, rather than waited for."""
    async with staff_connection(args, service) as connection:
        connection.patience = PATIENCE
        yield OperationsAdminServiceStub(connection.channel)


def moment(at: Timestamp) -> str:
    return f"{at.ToDatetime():%Y-%m-%d %H:%M:%S}"


def game_and_mode(setup: MatchSetup) -> tuple[str, str]:
    return decode_game(setup.rules.game).value, Mode.Name(setup.mode).removeprefix("MODE_").lower()


def is_about_the_token(refusal: Refusal) -> bool:
    return refusal.code in (StatusCode.UNAUTHENTICATED, StatusCode.PERMISSION_DENIED)
