"""`trickhall admin void`."""

import argparse
import asyncio
import sys
from datetime import UTC, datetime

from google.protobuf import text_format

from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1.moderation_pb2 import Measure
from trickhall.api.lobby.v1.rulings_pb2 import SANCTION_KIND_VOID
from trickhall.api.operations.v1.admin_pb2 import GetStatusRequest
from trickhall.api.ranking.v1.admin_pb2 import InspectVoidingRequest
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.table.v1.admin_pb2 import VoidMatchesRequest, VoidMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.cli.players import player_id_of
from trickhall.cli.printing import as_dict
from trickhall.cli.server import staff_connection
from trickhall.cli.text import count_of, print_json, printable
from trickhall.cli.times import parse_time
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError
from trickhall.runtime.audit import MATCHES_A_RECORD
from trickhall.wire.refusal import Refusal

from . import common
from .sanctions import add_uphold_argument, impose
from .void_effects import print_effects

RERATING_PATIENCE = 30.0
REASONS = {
    "unfair-play": match_pb2.VOID_REASON_UNFAIR_PLAY,
    "server-fault": match_pb2.VOID_REASON_SERVER_FAULT,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("match", nargs="?", type=printable, metavar="MATCH", help="one match's id")
    which.add_argument(
        "--player", type=printable, metavar="NAME_OR_ID", help="all this player's matches"
    )
    parser.add_argument(
        "--with",
        dest="other",
        type=printable,
        metavar="NAME_OR_ID",
        help="only those in which this player sat too",
    )
    parser.add_argument(
        "--since", metavar="TIME", help="ended at or after: 2027-01-02, 24h, yesterday; in UTC"
    )
    parser.add_argument("--until", metavar="TIME", help="ended before this time")
    parser.add_argument("--reason", type=str.lower, choices=REASONS, help="the players are told")
    parser.add_argument(
        "--sanction",
        type=printable,
        metavar="REASON",
        help="void as the console does: --player is told this, and the others their new ratings",
    )
    add_uphold_argument(parser)
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    parser.add_argument("--undo", action="store_true", help="have a void MATCH count again")
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    if args.player is None and (args.other, args.since, args.until) != (None, None, None):
        raise TrickhallError("--with, --since and --until go with --player")
    if args.sanction is not None and (args.player is None or args.reason == "server-fault"):
        raise TrickhallError("--sanction goes with --player, and is for unfair play")
    if args.uphold and args.sanction is None:
        raise TrickhallError("--uphold goes with --sanction")
    if args.undo and (args.player is not None or args.dry_run or args.reason):
        raise TrickhallError("--undo goes with a match's id alone")
    reason = REASONS.get(args.reason, match_pb2.VOID_REASON_UNSPECIFIED)
    # With --json, the standard output holds nothing else.
    notes = sys.stderr if args.json else sys.stdout
    async with staff_connection(args) as connection:
        table = TableAdminServiceStub(connection.channel)
        if args.undo:
            undone = await table.VoidMatches(VoidMatchesRequest(undo=True, match_ids=[args.match]))
            if not undone.voided:
                raise TrickhallError("no such match is void")
            print("The match counts again. Ranking is rebuilding itself with it.", file=notes)
            return
        if args.player is None and not args.dry_run:
            request = VoidMatchRequest(match_id=args.match, reason=reason)
            sequence = (await table.VoidMatch(request)).log_sequence
            print("The match is void.", file=notes, flush=True)
        else:
            selection = await _selection(connection, args)
            match_ids = await _show_effects(connection, selection, args.json)
            if not match_ids:
                print("Nothing to void: no such match has ended and still counts.", file=notes)
                return
            if args.dry_run:
                print(f"A dry run: this would void {count_of(len(match_ids))}.", file=notes)
                return
            if args.sanction is not None:
                measure = Measure(kind=SANCTION_KIND_VOID, match_ids=match_ids)
                void = await impose(
                    connection, selection.player_id, measure, args.sanction, args.uphold
                )
                done_yet = "Table has yet to void" if void.pending else "Voided"
                print(f"{done_yet} {count_of(len(void.sanction.match_ids))}.", file=notes)
                return
            how_chosen, voided = text_format.MessageToString(selection, as_one_line=True), 0
            for first in range(0, len(match_ids), MATCHES_A_RECORD):
                some = match_ids[first : first + MATCHES_A_RECORD]
                done = await table.VoidMatches(
                    VoidMatchesRequest(selection=how_chosen, reason=reason, match_ids=some)
                )
                voided, sequence = voided + done.voided, done.log_sequence
            print(f"Voided {count_of(voided)}.", file=notes, flush=True)
    try:
        await asyncio.wait_for(_rated_up_to(sequence, args), RERATING_PATIENCE)
    except (Refusal, TimeoutError):
        outlook = "Ratings will follow once ranking has caught up; see `trickhall admin status`."
    else:
        outlook = f"Ratings now leave {'it' if args.player is None else 'them'} out."
    print(outlook, file=notes)


async def _selection(connection: Connection, args: argparse.Namespace) -> InspectVoidingRequest:
    if args.player is None:
        return InspectVoidingRequest(match_id=args.match)
    now = datetime.now(UTC)
    since, until = (None if t is None else parse_time(t, now) for t in (args.since, args.until))
    if since and until and since >= until:
        raise TrickhallError("--since must be before --until, which is not itself included")
    selection = InspectVoidingRequest(player_id=await player_id_of(connection, args.player))
    if args.other is not None:
        selection.other_player_id = await player_id_of(connection, args.other)
    if selection.other_player_id == selection.player_id:
        raise TrickhallError("--with must name another player than --player")
    if since:
        selection.since.FromDatetime(since)
    if until:
        selection.until.FromDatetime(until)
    return selection


async def _show_effects(
    connection: Connection, selection: InspectVoidingRequest, as_json: bool
) -> list[str]:
    ranking = RankingAdminServiceStub(connection.channel)
    effects = await ranking.InspectVoiding(selection, timeout=None)
    if as_json:
        print_json(as_dict(effects))
    elif effects.matches:
        await print_effects(connection, effects)
    return [match.match_id for match in effects.matches]


async def _rated_up_to(sequence: int, args: argparse.Namespace) -> None:
    async with common.operations_of("ranking", args) as ranking:
        while True:
            feeds = (await ranking.GetStatus(GetStatusRequest(service="ranking"))).feeds
            if any(feed.name == "results" and feed.sequence >= sequence for feed in feeds):
                return
            await asyncio.sleep(0.5)
