"""`trickhall admin abort`."""

import argparse

from trickhall.api.game.v1.match_pb2 import ENDING_ABORTED
from trickhall.api.table.v1.admin_pb2 import AbortMatchRequest, InspectMatchRequest
from trickhall.cli.server import add_address_argument
from trickhall.errors import TrickhallError

from . import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help="its id")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    async with common.table_admin(args) as admin:
        await admin.AbortMatch(AbortMatchRequest(match_id=args.match))
        view = (await admin.InspectMatch(InspectMatchRequest(match_id=args.match))).view
    if view.result.ending != ENDING_ABORTED:
        raise TrickhallError(
            "the match had ended already; `trickhall admin void` strikes its result"
        )
    print(f"Aborted {view.table.setup.match_id}. It is not rated.")
