"""Options that several of replay's commands share."""

import argparse
import asyncio
import unicodedata
from collections.abc import Callable
from datetime import datetime
from functools import cache

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.replay.v1.replay_pb2 import MatchFilter
from trickhall.cli.login import add_login_arguments, connected, saved_client
from trickhall.cli.options import as_id, game_named
from trickhall.cli.players import player_id_of
from trickhall.cli.text import printable
from trickhall.cli.times import parse_time
from trickhall.errors import TrickhallError
from trickhall.wire.values import GAMES
from trickhall.wire.words import word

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
    whose.add_argument(
        "--player", dest="whose", type=printable, metavar="NAME_OR_ID", help="this player's matches"
    )
    whose.add_argument("--mine", action="store_true", help="your own matches")
    add_login_arguments(parser)


async def chosen_player(args: argparse.Namespace) -> str:
    """The id of the player whose matches are wanted, if any. Only a name needs the server."""
    if args.mine:
        return saved_client(args).player_id
    if args.whose is None:
        return ""
    if player_id := as_id(args.whose):
        return player_id
    async with connected(args) as connection:
        return await player_id_of(connection, args.whose)


def seat_test(args: argparse.Namespace) -> Callable[[object], bool]:
    """Whether a file's `players` hold the chosen one: by id in an export, by name if typed."""
    player_id = cache(lambda: asyncio.run(chosen_player(args)))

    def has_a_seat(players: object) -> bool:
        if args.whose is None and not args.mine:
            return True
        labels = [_plain(str(each)) for each in players] if isinstance(players, list) else []
        if args.whose and _plain(args.whose) in labels:
            return True
        return any(map(as_id, labels)) and player_id() in labels

    return has_a_seat


def match_filter(args: argparse.Namespace, now: datetime, player_id: str = "") -> MatchFilter:
    since, until = (None if t is None else parse_time(t, now) for t in (args.since, args.until))
    if since and until and since >= until:
        raise TrickhallError("--since must be before --until, which is not itself included")
    wanted = MatchFilter(
        player_id=player_id,
        game=GAMES.get(args.game, game_pb2.GAME_UNSPECIFIED),
        mode=MODES.get(args.mode, match_pb2.MODE_UNSPECIFIED),
    )
    if since:
        wanted.since.FromDatetime(since)
    if until:
        wanted.until.FromDatetime(until)
    return wanted


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()
