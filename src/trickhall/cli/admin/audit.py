"""`trickhall admin audit`."""

import argparse
import asyncio
import sys

from trickhall.api.operations.v1.admin_pb2 import AuditRecord, ListAuditRequest
from trickhall.cli.options import number
from trickhall.cli.printing import as_dict, print_columns
from trickhall.cli.text import print_json
from trickhall.wire.refusal import Refusal

from . import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--limit", type=number(int, 1), default=50, metavar="N", help="the latest N (default: 50)")
    add("--all", action="store_true", help="list the calls that only read, too")
    add("--service", type=str.lower, choices=common.AUDITED_SERVICES, help="only this service's")
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> int:
    services = [args.service] if args.service else common.AUDITED_SERVICES
    trails = await asyncio.gather(*(_trail(service, args) for service in services))
    latest = sorted(
        (
            (name, call)
            for name, trail in zip(services, trails, strict=True)
            for call in trail or ()
        ),
        key=lambda pair: pair[1].at.ToMicroseconds(),
    )[-args.limit :]
    if args.json:
        for service, call in latest:
            print_json({"service": service} | as_dict(call))
    elif latest:
        rows = [
            (common.moment(c.at), c.operator, service, c.action, c.outcome or "unknown", c.request)
            for service, c in latest
        ]
        heading = ("Time (UTC)", "Operator", "Service", "Action", "Outcome", "Request")
        print_columns([heading, *rows])
    else:
        print("Nothing is recorded.", file=sys.stderr)
    return int(None in trails)


async def _trail(service: str, args: argparse.Namespace) -> list[AuditRecord] | None:
    records: list[AuditRecord] = []
    request = ListAuditRequest(service=service, with_reads=args.all)
    async with common.operations_of(service, args) as operations:
        try:
            while (
                len(records) < args.limit and (page := await operations.ListAudit(request)).records
            ):
                records += page.records
                request.before_number = records[-1].number
        except Refusal as refusal:
            if common.is_about_the_token(refusal):
                raise
            print(f"trickhall: the trail of {service} is missing: {refusal}", file=sys.stderr)
            return None
    return records
