"""`trickhall replay list`."""

import argparse
import asyncio
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest, ListMatchesResponse, MatchFilter
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.cli.login import connected
from trickhall.cli.options import number
from trickhall.cli.results import leavers_in, places_in
from trickhall.cli.text import print_json, printable
from trickhall.cli.times import parse_time
from trickhall.errors import TrickhallError
from trickhall.rules.records import MalformedRecord, judge_record

from ..formats.records import Record, heading_of
from .options import add_filter_arguments, chosen_player, match_filter, seat_test
from .sources import Found, read_file

LATEST = 20
PAGE = 200
_ENDINGS = {"forfeit": "forfeit", "not_joined": "called off", "time_limit": "time up"}
_LINE = "{:36}  {:16}  {:10}  {:9}  {}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="an export; left out, the server")
    parser.add_argument(
        "--limit",
        type=number(int, 1),
        metavar="N",
        help=f"(default: the server's latest {LATEST}, or all of a file)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per match")
    add_filter_arguments(parser)


def run(args: argparse.Namespace) -> None:
    wanted = match_filter(args, datetime.now(UTC))
    limit = args.limit or (None if args.file else LATEST)
    headings = _in_file(args, wanted) if args.file else _on_server(args, wanted)
    listed = 0
    for heading in headings:
        if listed == limit:
            print("There are more: raise --limit, or narrow the search.", file=sys.stderr)
            return
        if not listed and not args.json:
            print(_LINE.format("Match", "Ended (UTC)", "Game", "Mode", "Totals by seat"))
        if args.json:
            print_json(heading)
        else:
            print(_line(heading))
        listed += 1
    if not listed:
        print("No matches.", file=sys.stderr)


def _on_server(args: argparse.Namespace, wanted: MatchFilter) -> Iterator[Record]:
    request = ListMatchesRequest(filter=wanted, page_size=min((args.limit or LATEST) + 1, PAGE))

    async def next_page() -> ListMatchesResponse:
        async with connected(args) as connection:
            return await ReplayServiceStub(connection.channel).ListMatches(request)

    with asyncio.Runner() as runner:
        request.filter.player_id = runner.run(chosen_player(args))
        while True:
            page = runner.run(next_page())
            yield from map(heading_of, page.matches)
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token


def _in_file(args: argparse.Namespace, wanted: MatchFilter) -> Iterator[Record]:
    has_a_seat = seat_test(args)
    for found in read_file(args.file):
        heading = _heading(found)
        if (
            args.game in (None, heading.get("game"))
            and args.mode in (None, heading.get("mode"))
            and has_a_seat(heading.get("players"))
            and _is_in_time(_ended_at(heading), wanted)
        ):
            yield heading


def _heading(found: Found) -> Record:
    """A typed record has no official result, so the rules supply one."""
    heading = {name: value for name, value in found.record.items() if name != "deals"}
    if not isinstance(heading.get("totals"), list):
        try:
            judged = judge_record(found.record)
        except MalformedRecord as error:
            raise TrickhallError(printable(f"{found.label}: {error}")) from None
        heading |= {
            "game": judged.state.rules.game,
            "totals": list(judged.state.totals),
            "ending": judged.status,
        }
    return {"id": found.place} | heading


def _ended_at(heading: Record) -> datetime | None:
    with suppress(TrickhallError):
        return parse_time(str(heading.get("ended_at")), datetime.now(UTC))
    return None


def _is_in_time(ended_at: datetime | None, wanted: MatchFilter) -> bool:
    if wanted.HasField("since") and not (ended_at and ended_at >= wanted.since.ToDatetime(UTC)):
        return False
    return not wanted.HasField("until") or bool(
        ended_at and ended_at < wanted.until.ToDatetime(UTC)
    )


def _line(heading: Record) -> str:
    ended_at = _ended_at(heading)
    notes = [flag for flag in ("voided", "unreadable", "sealed") if heading.get(flag)]
    seats = len(heading["totals"])
    if leavers := leavers_in(heading, seats):
        notes[:0] = [f"seat {seat} {left['fate']}" for seat, left in leavers.items()]
        if places := places_in(heading, seats):
            notes.insert(0, f"places {' '.join(map(str, places))}")
    if heading.get("ending") not in (None, "finished"):
        reason = _ENDINGS.get(str(heading.get("reason")))
        notes.insert(0, reason or str(heading["ending"]))
    totals = " ".join(f"{total!s:>4}" for total in heading["totals"])
    return printable(
        _LINE.format(
            str(heading["id"]),
            f"{ended_at:%Y-%m-%d %H:%M}" if ended_at else "-",
            str(heading.get("game")),
            str(heading.get("mode") or "-"),
            "  ".join([totals, *notes]).replace("_", " "),
        )
    )
