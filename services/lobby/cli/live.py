"""`trickhall live`."""

import argparse
import sys

from trickhall.api.game.v1.game_pb2 import GAME_UNSPECIFIED
from trickhall.api.lobby.v1.play_pb2 import ListLiveMatchesRequest, LiveMatch
from trickhall.api.lobby.v1.play_pb2_grpc import PlayServiceStub
from trickhall.cli.login import add_login_arguments, connected
from trickhall.cli.naming import describe_rules
from trickhall.cli.options import game_named
from trickhall.cli.players import names_of
from trickhall.cli.printing import as_dict, print_columns
from trickhall.cli.text import print_json
from trickhall.wire.paging import pages
from trickhall.wire.values import GAMES, decode_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=game_named, help="trick_call or deberc")
    parser.add_argument("--json", action="store_true", help="print JSON lines")
    add_login_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    request = ListLiveMatchesRequest(game=GAMES.get(args.game, GAME_UNSPECIFIED))
    async with connected(args) as connection:
        listed = pages(PlayServiceStub(connection.channel).ListLiveMatches, request)
        matches = [live async for page in listed for live in page.matches]
        people = (who.player_id for live in matches for who in live.setup.seats if who.player_id)
        names = {} if args.json else await names_of(connection, people)
    if args.json:
        for live in matches:
            print_json(as_dict(live))
    elif matches:
        print_columns([("Match", "Game", "Players"), *(_row(live, names) for live in matches)])
        print("To watch one: trickhall play --watch MATCH", file=sys.stderr)
    else:
        print("No match is open to spectators just now.", file=sys.stderr)


def _row(live: LiveMatch, names: dict[str, str]) -> tuple[str, str, str]:
    players = ", ".join(names.get(who.player_id, "a bot") for who in live.setup.seats)
    return live.setup.match_id, describe_rules(decode_rules(live.setup.rules)), players
