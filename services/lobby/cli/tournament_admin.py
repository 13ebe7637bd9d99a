"""`trickhall admin tournaments`."""

import argparse
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from trickhall.api.lobby.v1 import tournament_admin_pb2 as pb
from trickhall.api.lobby.v1.tournament_admin_pb2_grpc import TournamentAdminServiceStub
from trickhall.cli import tournament_words as words
from trickhall.cli.players import player_id_of
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.cli.text import printable
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError

from .tournament_plan import add_plan_arguments, chosen_plan, span

if TYPE_CHECKING:
    from trickhall.api.lobby.v1.tournament_admin_pb2_grpc import TournamentAdminServiceAsyncStub


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_address_argument(parser)
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")

    def add(name: str, action: object, summary: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(action=action)
        added.add_argument("--address", default=argparse.SUPPRESS, help=argparse.SUPPRESS)
        return added

    add("list", _list, "list the series, and the tournaments that are not over")
    schedule = add("schedule", _schedule, "schedule an official tournament that recurs")
    schedule.add_argument(
        "--every", type=span, required=True, metavar="SPAN", help="as in 1d or 1w"
    )
    schedule.add_argument("--time-zone", default="UTC", metavar="ZONE", help="(default: UTC)")
    add_plan_arguments(schedule)
    end = add("end", _end, "end a series, and cancel what it has not begun")
    end.add_argument("series", type=printable, help="its id")
    for name, summary in (
        ("cancel", "stop a tournament and its matches"),
        ("unname", "take a tournament's name away"),
        ("remove", "remove a player for good, even after the finish"),
    ):
        moderate = add(name, _moderate, summary)
        moderate.set_defaults(measure=name)
        moderate.add_argument("code", type=printable, help="a tournament's code or id")
        if name == "remove":
            moderate.add_argument("player", type=printable, help="a name or a player id")


async def run(args: argparse.Namespace) -> None:
    async with staff_connection(args) as connection:
        await args.action(connection, args)


def _admin(connection: Connection) -> "TournamentAdminServiceAsyncStub":
    return TournamentAdminServiceStub(connection.channel)


async def _list(connection: Connection, _: argparse.Namespace) -> None:
    found = await _admin(connection).ListSeries(pb.ListSeriesRequest())
    lines = [*map(_described, found.series)]
    lines += [line for heading in found.tournaments for line in words.summary(heading)]
    print(*lines or ["no series is scheduled, and no tournament is under way"], sep="\n")


async def _schedule(connection: Connection, args: argparse.Namespace) -> None:
    try:
        zone = ZoneInfo(args.time_zone)
    except (KeyError, ValueError, OSError):
        problem = f"--time-zone needs a name such as Europe/Kyiv, not {args.time_zone!r}"
        raise TrickhallError(problem) from None
    plan = chosen_plan(args, public=True, zone=zone)
    asked = pb.Series(plan=plan, every=args.every, time_zone=args.time_zone)
    answer = await _admin(connection).ScheduleSeries(pb.ScheduleSeriesRequest(series=asked))
    print(_described(answer.series))


async def _end(connection: Connection, args: argparse.Namespace) -> None:
    if not (await _admin(connection).EndSeries(pb.EndSeriesRequest(series_id=args.series))).ended:
        raise TrickhallError("there is no such series; `trickhall admin tournaments` lists them")
    print(f"ended the series {args.series}")


async def _moderate(connection: Connection, args: argparse.Namespace) -> None:
    request = pb.ModerateTournamentRequest(
        tournament=args.code, cancel=args.measure == "cancel", clear_name=args.measure == "unname"
    )
    if args.measure == "remove":
        request.remove_player_id = await player_id_of(connection, args.player)
    print(*words.summary((await _admin(connection).ModerateTournament(request)).heading), sep="\n")


def _described(series: pb.Series) -> str:
    name, plan = printable(series.plan.name) or "Tournament", series.plan
    period = f"every {words.span(series.every)} ({series.time_zone})"
    return f"{series.series_id}  {name}: {period}, next {words.local_time(plan.starts_at)}"
