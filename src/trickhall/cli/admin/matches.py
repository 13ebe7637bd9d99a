"""`trickhall admin matches`."""

import argparse
import sys

from trickhall.api.table.v1.admin_pb2 import ListOpenMatchesRequest, OpenMatch
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.cli.players import player_id_of
from trickhall.cli.printing import as_dict, print_columns
from trickhall.cli.server import staff_connection
from trickhall.cli.text import print_json, printable

from . import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--player", type=printable, metavar="NAME_OR_ID", help="only those where they have a seat"
    )
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    request, rows = ListOpenMatchesRequest(), []
    async with staff_connection(args) as connection:
        admin = TableAdminServiceStub(connection.channel)
        player = args.player and await player_id_of(connection, args.player)
        while page := (await admin.ListOpenMatches(request)).matches:
            request.after_match_id = page[-1].setup.match_id
            for match in page:
                if player and all(seat.player_id != player for seat in match.setup.seats):
                    continue
                if args.json:
                    print_json(as_dict(match))
                else:
                    rows.append(_row(match))
    if rows:
        heading = ("Match", "Game", "Mode", "People", "Started (UTC)", "Last change")
        print_columns([heading, *rows])
    elif not args.json:
        print("No match is in progress.", file=sys.stderr)


def _row(match: OpenMatch) -> tuple[str, ...]:
    setup = match.setup
    people = f"{sum(bool(seat.player_id) for seat in setup.seats)} of {len(setup.seats)}"
    times = map(common.moment, (match.started_at, match.changed_at))
    return (setup.match_id, *common.game_and_mode(setup), people, *times)
