"""`trickhall leaderboard`: one line for each entry of a game's lists."""

import argparse
import json
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager

from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.cli.login import add_login_arguments, signed_in
from trickhall.cli.match_report import describe_needs
from trickhall.cli.options import game_named, number
from trickhall.cli.server import server_address, service_routes
from trickhall.cli.text import printable
from trickhall.client import Client
from trickhall.games.options import SEAT_COUNTS
from trickhall.wire.values import GAMES

PERIODS = {"all": pb.PERIOD_ALL_TIME, "season": pb.PERIOD_SEASON, "week": pb.PERIOD_WEEK}
# The name comes last, so that no script or width of it can push the figures out of line.
COLUMNS = "{:>5}  {:>7}  {:>7}  {:>7}  {:>6}  {}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=game_named, required=True, help="trick_call or deberc")
    parser.add_argument(
        "--seats", type=int, choices=SEAT_COUNTS, help="one table size (default: each in turn)"
    )
    when = parser.add_mutually_exclusive_group()
    when.add_argument(
        "--period",
        type=str.lower,
        choices=PERIODS,
        default="all",
        help="list those with a rated match ever (the default), this season or this week",
    )
    when.add_argument("--season", help="a season's final list, such as 2026-Q4, or `last`")
    view = parser.add_mutually_exclusive_group()
    for flag, value, text in (
        ("--around-me", pb.VIEW_AROUND_ME, "the players just above and below you"),
        ("--friends", pb.VIEW_FRIENDS, "you and your friends"),
    ):
        view.add_argument(flag, dest="view", action="store_const", const=value, help=text)
    parser.add_argument(
        "--limit",
        type=number(int, 1),
        metavar="N",
        help="the most entries of each list (default: 100, or 11 around you)",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each entry")
    add_login_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    printed, yours = 0, []
    async with _client(args) as client:
        for seats in [args.seats] if args.seats else sorted(SEAT_COUNTS, reverse=True):
            async for entry in _entries(client, args, seats):
                if args.json:
                    print(_as_json(entry, args, seats))
                else:
                    if not printed and sys.stdout.isatty():
                        print(COLUMNS.format("Seats", "Rank", "Rating ", "Matches", "Wins", "Name"))
                    print(_as_text(entry, seats))
                    if (
                        args.view
                        and entry.HasField("needs")
                        and entry.player_id == client.player_id
                    ):
                        yours.append(f"at {seats} seats needs {describe_needs(entry.needs)}")
                printed += 1
    for need in yours:
        print(f"Your rank {need}.", file=sys.stderr)
    if not printed:
        who = "you are not" if args.view == pb.VIEW_AROUND_ME else "nobody is"
        hint = "; `trickhall seasons` lists those that are over"
        more = hint if args.season else " yet; `trickhall play --ranked` is the way on"
        print(f"{who} on this list{more}", file=sys.stderr)


def _client(args: argparse.Namespace) -> AbstractAsyncContextManager[Client]:
    return signed_in(args) if args.view else Client(server_address(args), routes=service_routes())


async def _entries(
    client: Client, args: argparse.Namespace, seats: int
) -> AsyncIterator[pb.LeaderboardEntry]:
    wanted = args.limit or (11 if args.view == pb.VIEW_AROUND_ME else 100)
    request = pb.GetLeaderboardRequest(
        ladder=pb.Ladder(game=GAMES[args.game], seats=seats),
        period=pb.PERIOD_SEASON if args.season else PERIODS[args.period],
        season=args.season,
        view=args.view,
    )
    while wanted:
        request.page_size = min(wanted, 2**31)
        page = await client.ranking.GetLeaderboard(request)
        for entry in page.entries:
            yield entry
        wanted = wanted - len(page.entries) if page.next_page_token else 0
        request.page_token = page.next_page_token


def _as_text(entry: pb.LeaderboardEntry, seats: int) -> str:
    rating = f"{entry.rating}{'?' if entry.provisional else ' '}"
    figures = (entry.rank or "-", rating, entry.matches, entry.wins)
    return COLUMNS.format(seats, *figures, name_in(entry))


def name_in(entry: pb.LeaderboardEntry) -> str:
    return printable(entry.display_name) or entry.player_id or "Former player"


def _needs(entry: pb.LeaderboardEntry) -> dict[str, int] | None:
    fields = pb.RankNeeds.DESCRIPTOR.fields_by_name
    needs = {name: getattr(entry.needs, name) for name in fields}
    return needs if entry.HasField("needs") else None


def _as_json(entry: pb.LeaderboardEntry, args: argparse.Namespace, seats: int) -> str:
    return json.dumps(
        {
            "game": args.game,
            "seats": seats,
            "rank": entry.rank or None,
            "player_id": entry.player_id or None,
            "name": entry.display_name,
            "rating": entry.rating,
            "provisional": entry.provisional,
            "matches": entry.matches,
            "wins": entry.wins,
            "needs": _needs(entry),
        }
    )
