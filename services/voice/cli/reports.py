"""`trickhall admin reports`."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Mapping

from trickhall.api.voice.v1.admin_pb2 import CloseReportsRequest, ListReportsRequest, Report
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.api.voice.v1.chat_pb2 import ReportReason
from trickhall.cli.admin import common
from trickhall.cli.options import number
from trickhall.cli.players import names_of
from trickhall.cli.printing import as_dict
from trickhall.cli.server import staff_connection
from trickhall.cli.text import print_json, printable
from trickhall.client.chat import message_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--all", action="store_true", help="list the closed reports too")
    report_number = number(int, 1, 2**31 - 1)
    add("--close", type=report_number, nargs="+", metavar="N", help="mark these as dealt with")
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        voice = VoiceAdminServiceStub(connection.channel)
        if args.close:
            await voice.CloseReports(CloseReportsRequest(numbers=args.close))
            print(f"closed {', '.join(map(str, args.close))}")
            return
        request = ListReportsRequest(include_closed=args.all)
        while page := (await voice.ListReports(request)).reports:
            request.after_number = page[-1].number
            names = {} if args.json else await names_of(connection, _people_in(page))
            for report in page:
                if args.json:
                    print_json(as_dict(report))
                else:
                    _print(report, names)
        if not request.after_number:
            print(f"There are no {'' if args.all else 'open '}reports.", file=sys.stderr)


def _people_in(reports: Iterable[Report]) -> Iterator[str]:
    for report in reports:
        yield from (report.reporter_id, report.player_id)
        yield from (message.sender_id for message in report.messages)


def _print(report: Report, names: Mapping[str, str]) -> None:
    reason = ReportReason.Name(report.reason).removeprefix("REPORT_REASON_").replace("_", " ")
    lines = [
        f"Report {report.number}, {common.moment(report.made_at)} UTC" + ", closed" * report.closed,
        f"  About    {names[report.player_id]} ({report.player_id})",
        f"  From     {names[report.reporter_id]} ({report.reporter_id})",
        f"  Reason   {reason.lower() if report.reason else 'other'}",
        *[f"  Comment  {report.comment}"] * bool(report.comment),
        *[f"  Table    {report.table_id}"] * bool(report.table_id),
    ]
    for message in report.messages:
        mark = ">" if message.sender_id == report.player_id else " "
        said = f"{names[message.sender_id]}: {message_text(message)}"
        lines.append(f"  {mark} {message.sent_at.ToDatetime():%H:%M:%S} {said}")
    print(*map(printable, lines), "", sep="\n")
