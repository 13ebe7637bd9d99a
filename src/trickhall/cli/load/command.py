"""The options of `trickhall load`, and what it prints."""

import argparse
import asyncio
import json
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import Any

from trickhall.cli.options import number
from trickhall.cli.server import (
    add_address_argument,
    server_address,
    service_routes,
    site_url,
    staff_token,
)
from trickhall.cli.table_options import add_rules_arguments, chosen_rules
from trickhall.client import Client
from trickhall.client.connection import CA_VARIABLE
from trickhall.errors import TrickhallError
from trickhall.files import raise_open_file_limit
from trickhall.wire.values import encode_rules

from .road import Road
from .run import Plan, Run
from .turns import turn_from_json

PATIENCE = 120.0
SPARE_FILES = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_arguments(parser)
    add = parser.add_argument
    add("--tables", type=number(int, 1), default=1, metavar="N", help="tables at once (default: 1)")
    add_length = parser.add_mutually_exclusive_group(required=True).add_argument
    add_length("--matches", type=number(int, 1), metavar="N", help="play this many matches in all")
    add_length("--seconds", type=number(float, 0.1), metavar="S", help="play for this long")
    add(
        "--think-ms",
        type=number(float, 0, 300_000),
        default=0,
        metavar="M",
        help="wait this long before each move (default: 0)",
    )
    add(
        "--stagger",
        type=number(int, 0),
        default=0,
        metavar="N",
        help="begin private tables 0 to N moves in, so that their matches end at different times",
    )
    add("--ranked", action="store_true", help="meet through matchmaking, at rated tables")
    add(
        "--via",
        choices=("grpc", "socket", "json"),
        default="grpc",
        help="gRPC, or as a browser does, with binary or JSON sockets; "
        "for those the address is the site's URL (default: grpc)",
    )
    add(
        "--sockets",
        type=number(int, 1),
        metavar="N",
        help="let players share sockets, so as to open at most N to table (default: one each)",
    )
    add("--json", action="store_true", help="print a JSON line a second, and then the summary")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> int:
    tables = min(args.tables, args.matches or args.tables)
    rules = encode_rules(chosen_rules(args))
    plan = Plan(
        rules, tables, args.matches, args.seconds, args.think_ms / 1000, args.ranked, args.stagger
    )
    async with _clients(args, tables * rules.seats) as connect:
        return await _play(Run(plan, connect, staff_token(args)), as_json=args.json)


@asynccontextmanager
async def _clients(args: argparse.Namespace, players: int) -> AsyncIterator[Callable[[], Client]]:
    if args.via == "grpc":
        routes = service_routes()
        _allow_files(players * len({routes.get(service) for service in ("lobby", "table")}))
        yield partial(Client, server_address(args), patience=PATIENCE, routes=routes)
        return
    _allow_files(min(players, args.sockets or players) * (2 if args.ranked else 1))
    url, ca_file = site_url(args), os.environ.get(CA_VARIABLE)
    road = Road(url, in_json=args.via == "json", most_sockets=args.sockets, ca_file=ca_file)
    road.decode = turn_from_json
    async with aclosing(road):
        yield partial(Client, url, patience=PATIENCE, open_channel=road.open_channel)


async def _play(load: Run, *, as_json: bool) -> int:
    reporter = asyncio.create_task(_report_progress(load, as_json=as_json))
    playing, loop = asyncio.create_task(load.play()), asyncio.get_running_loop()
    for stop in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(stop, playing.cancel)
    # Should the reader of our output go away, the run ends.
    reporter.add_done_callback(lambda _: playing.cancel())
    try:
        with suppress(asyncio.CancelledError):
            await playing
    finally:
        for stop in (signal.SIGINT, signal.SIGTERM):
            loop.remove_signal_handler(stop)
        await load.leave()
        reporter.cancel()
        await asyncio.gather(reporter, return_exceptions=True)

    summary = load.tally.summary()
    print(json.dumps(summary) if as_json else _in_words(summary))
    return int(bool(summary["errors"] or summary["lost"]))


def _allow_files(connections: int) -> None:
    needed = connections + SPARE_FILES
    if (allowed := raise_open_file_limit()) < needed:
        raise TrickhallError(
            f"so many tables need {needed} open files, and the limit (ulimit -Hn) is {allowed}"
        )


async def _report_progress(load: Run, *, as_json: bool) -> None:
    while True:
        await asyncio.sleep(1)
        reading = load.tally.reading()
        if load.stage == "playing":
            progress = f"{reading['tables']} tables: {_in_words(reading)}"
            if as_json:
                print(json.dumps(reading), flush=True)
        elif load.stage == "leaving":
            progress = "leaving the unfinished matches"
        else:
            progress = f"{load.stage}: {load.tally.players} players, {reading['tables']} tables"
        print(progress, file=sys.stderr)


def _in_words(counts: dict[str, Any]) -> str:
    return (
        "{matches} matches and {moves} moves in {seconds:.1f} s, {moves_per_s:.0f} moves/s, "
        "p50 {p50_ms:.1f} ms, p99 {p99_ms:.1f} ms, {errors} errors, {lost} lost"
    ).format_map(counts)
