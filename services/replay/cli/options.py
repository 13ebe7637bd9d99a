"""Options that several of replay's commands share."""

import argparse
from datetime import datetime

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.replay.v1.replay_pb2 import MatchFilter
from trickhall.cli.login import add_login_arguments, saved_client
from trickhall.cli.options import game_named
from trickhall.errors import TrickhallError
from trickhall.wire.ids import parse_id
from trickhall.wire.values import GAMES

from ..formats.records import word
from .times import parse_time

MODES = {word(match_pb2.Mode.DESCRIPTOR, mode): mode for mode in match_pb2.Mode.values() if mode}


def add_filter_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=game_named, help="trick_call or deberc")
    parser.add_argument("--mode", type=str.lower, choices=MODES)
    parser.add_argument(
        "--since",
        metavar="TIME",
        help="ended at or after: 2027-01-02, 2027-01-02T15:04+02:00, 24h, yesterday; "
        "UTC unless it has an offset",
    )
    parser.add_argument("--until", metavar="TIME", help="ended before this time")
    whose = parser.add_mutually_exclusive_group()
    whose.add_argument("--player", dest="player_id", metavar="ID", help="this player's matches")
    whose.add_argument("--mine", action="store_true", help="your own matches")
    add_login_arguments(parser)


def match_filter(args: argparse.Namespace, now: datetime) -> MatchFilter:
    since, until = (None if t is None else parse_time(t, now) for t in (args.since, args.until))
    if since and until and since >= until:
        raise TrickhallError("--since must be before --until, which is not itself included")
    player_id = "" if args.player_id is None else str(parse_id(args.player_id, "--player"))
    wanted = MatchFilter(
        player_id=saved_client(args).player_id if args.mine else player_id,
        game=GAMES.get(args.game, game_pb2.GAME_UNSPECIFIED),
        mode=MODES.get(args.mode, match_pb2.MODE_UNSPECIFIED),
    )
    if since:
        wanted.since.FromDatetime(since)
    if until:
        wanted.until.FromDatetime(until)
    return wanted
