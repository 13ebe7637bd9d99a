"""`trickhall admin status`."""

import argparse
import asyncio

from trickhall.api.operations.v1.admin_pb2 import FeedStatus, GetStatusRequest, GetStatusResponse
from trickhall.api.table.v1 import admin_pb2 as table_pb2
from trickhall.cli.printing import as_dict, print_columns
from trickhall.cli.text import print_json
from trickhall.wire.refusal import Refusal

from . import common

LAGGING_SECONDS = 30
LOG_FEEDS = ("log", "results")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 1 if anything needs attention."
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> int:
    answers = await asyncio.gather(*(_ask(service, args) for service in common.AUDITED_SERVICES))
    services = dict(zip(common.AUDITED_SERVICES, answers, strict=True))
    table = None
    if not isinstance(services["table"], Refusal):
        async with common.table_admin(args) as admin:
            table = await admin.GetStatus(table_pb2.GetStatusRequest())

    if args.json:
        each = {
            name: {"error": str(answer)} if isinstance(answer, Refusal) else as_dict(answer)
            for name, answer in services.items()
        }
        print_json({"services": each, "table": table and as_dict(table)})
    else:
        rows = [
            (name, _trouble(answer) or "ready", _feeds(answer, table))
            for name, answer in services.items()
        ]
        print_columns([("Service", "State", "Lag"), *rows])
        if table is not None:
            _print_replicas(table)
    return int(table is None or table.unowned_shards > 0 or any(map(_trouble, answers)))


async def _ask(service: str, args: argparse.Namespace) -> GetStatusResponse | Refusal:
    async with common.operations_of(service, args) as operations:
        try:
            return await operations.GetStatus(GetStatusRequest(service=service))
        except Refusal as refusal:
            if common.is_about_the_token(refusal):
                raise
            return refusal


def _trouble(answer: GetStatusResponse | Refusal) -> str:
    if isinstance(answer, Refusal):
        return str(answer)
    if answer.restoring:
        return "closed to players until a restore is finished"
    if answer.missing:
        return f"cannot reach {' or '.join(answer.missing)}"
    return "lagging" if any(feed.lag_seconds > LAGGING_SECONDS for feed in answer.feeds) else ""


def _feeds(answer: GetStatusResponse | Refusal, table: table_pb2.GetStatusResponse | None) -> str:
    def lag(feed: FeedStatus) -> str:
        behind = table.log_sequence - feed.sequence if table and feed.name in LOG_FEEDS else 0
        entries = f" ({behind:,} behind)" if behind > 0 else ""
        return f"{feed.name} {feed.lag_seconds:.0f} s{entries}"

    return "" if isinstance(answer, Refusal) else ", ".join(map(lag, answer.feeds))


def _print_replicas(table: table_pb2.GetStatusResponse) -> None:
    load = table.answering

    def note(replica: table_pb2.ReplicaStatus) -> str:
        if replica.leaving:
            return "leaving, or cut off from NATS"
        mine = (
            f"answered: {load.matches:,} matches, {load.streams:,} streams, {load.lag_ms} ms late"
        )
        return mine if replica.name == load.name else ""

    rows = [(replica.name, replica.shards, note(replica)) for replica in table.replicas]
    if table.unowned_shards:
        rows.append(("nobody", table.unowned_shards, ""))
    print()
    print_columns([("Table replica", "Shards", ""), *rows])
    print(f"\nThe log is at entry {table.log_sequence:,} of epoch {table.log_epoch}.")
