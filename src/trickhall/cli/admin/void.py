"""`trickhall admin void`."""

import argparse
import asyncio

from trickhall.api.operations.v1.admin_pb2 import GetStatusRequest
from trickhall.api.table.v1.admin_pb2 import VoidMatchRequest
from trickhall.cli.server import add_address_argument
from trickhall.wire.refusal import Refusal

from . import common

RERATING_PATIENCE = 30.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help="its id")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    async with common.table_admin(args) as admin:
        voided = await admin.VoidMatch(VoidMatchRequest(match_id=args.match))
    print("The match is void.", flush=True)
    try:
        await asyncio.wait_for(_rated_up_to(voided.log_sequence, args), RERATING_PATIENCE)
    except (Refusal, TimeoutError):
        print("Ratings will follow once ranking has caught up; see `trickhall admin status`.")
    else:
        print("Ratings now leave it out.")


async def _rated_up_to(sequence: int, args: argparse.Namespace) -> None:
    async with common.operations_of("ranking", args) as ranking:
        while True:
            feeds = (await ranking.GetStatus(GetStatusRequest(service="ranking"))).feeds
            if any(feed.name == "results" and feed.sequence >= sequence for feed in feeds):
                return
            await asyncio.sleep(0.5)
