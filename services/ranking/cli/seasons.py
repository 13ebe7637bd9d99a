"""`trickhall seasons`: when this season ends, and who won those before it."""

import argparse
import json
import sys

from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.cli.login import add_login_arguments
from trickhall.cli.options import game_named
from trickhall.cli.server import server_address, service_routes
from trickhall.client import Client
from trickhall.games.options import SEAT_COUNTS
from trickhall.wire.values import GAMES

from .leaderboard import name_in

COLUMNS = "{:<7}  {:<10}  {:>5}  {:>7}  {:>7}  {}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=game_named, help="trick_call or deberc (default: both)")
    parser.add_argument(
        "--seats", type=int, choices=SEAT_COUNTS, help="one table size (default: each in turn)"
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each list")
    add_login_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    lists: list[tuple[str, int, pb.PastSeason]] = []
    async with Client(server_address(args), routes=service_routes()) as client:
        for game in [args.game] if args.game else GAMES:
            for seats in [args.seats] if args.seats else sorted(SEAT_COUNTS, reverse=True):
                request = pb.ListSeasonsRequest(ladder=pb.Ladder(game=GAMES[game], seats=seats))
                answer = await client.ranking.ListSeasons(request)
                lists += [(game, seats, past) for past in answer.past]
    lists.sort(key=lambda each: each[2].season.id, reverse=True)

    if lists and not args.json and sys.stdout.isatty():
        print(COLUMNS.format("Season", "Game", "Seats", "Players", "Ranked", "Champion"))
    for each in lists:
        print((_as_json if args.json else _as_text)(*each))
    now = answer.current
    more = "`trickhall leaderboard --game GAME --season SEASON` shows a final list."
    print(
        f"Season {now.id} closes on {_day(now.ends_at)} at 00:00 UTC.",
        more if lists else "None has a final list yet.",
        file=sys.stderr,
    )


def _day(moment: Timestamp) -> str:
    return moment.ToDatetime().date().isoformat()


def _as_text(game: str, seats: int, past: pb.PastSeason) -> str:
    champions = ", ".join(map(name_in, past.champions)) or "-"
    figures = (past.total_players, past.ranked_players)
    return COLUMNS.format(past.season.id, game, seats, *figures, champions)


def _as_json(game: str, seats: int, past: pb.PastSeason) -> str:
    champions = [
        {"player_id": each.player_id or None, "name": each.display_name, "rating": each.rating}
        for each in past.champions
    ]
    return json.dumps(
        {
            "season": past.season.id,
            "game": game,
            "seats": seats,
            "players": past.total_players,
            "ranked": past.ranked_players,
            "champions": champions,
        }
    )
