"""The options of `trickhall play`."""

import argparse
import math
import os
import signal
import sys
from contextlib import suppress

from rich.console import Console

from trickhall.cli.login import add_login_arguments, signed_in
from trickhall.cli.options import duration, flag_of, given_options, number
from trickhall.cli.table_options import RULES_OPTIONS, add_rules_arguments, chosen_rules
from trickhall.client import TableSettings
from trickhall.errors import TrickhallError
from trickhall.games.catalog import OPTIONS
from trickhall.wire.setup import DURATIONS, checked_settings
from trickhall.wire.values import encode_rules

from .lines import LineTerminal
from .room import LEVELS
from .terminal import Quit, Terminal
from .visit import Visit, Wishes

_TABLE_OPTIONS = (*RULES_OPTIONS, "level", "pace", "clock", "spectators")
_RATED_CHOICES = [name for name, option in OPTIONS.items() if len(option.rated) > 1]
# The options that each way to a table takes.
_WAYS = {
    "open": (*_TABLE_OPTIONS, "public"),
    "join": (),
    "ranked": ("game", "seats", *_RATED_CHOICES, "no_bots"),
    "watch": (),
    "daily": ("game", "pace"),
    "challenge": ("pace",),
    "tournament": (),
    "retry": ("pace",),
    "solo": tuple(option for option in _TABLE_OPTIONS if option != "clock"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no options it resumes your match in progress, or else starts a solo one."
    add = parser.add_argument_group("which match").add_mutually_exclusive_group().add_argument
    add("--open", action="store_true", help="open a table, and get a code for your friends")
    add("--join", nargs="+", metavar="CODE", help="join a friend's table")
    add("--tournament", nargs="+", metavar="CODE", help="enter a tournament, and play its rounds")
    add("--ranked", action="store_true", help="queue for a rated table with strangers")
    add("--watch", metavar="MATCH", help="watch the match with this id")
    add("--daily", action="store_true", help="play today's contest, or go on with it")
    add("--challenge", nargs="+", metavar="CODE", help="play the cards that a friend has sent")

    add(
        "--retry",
        nargs=3,
        metavar=("MATCH", "DEAL", "MOVE"),
        help="try a move of an ended match again, against bots, as `trickhall review` numbers it",
    )

    add_rules_arguments(parser)
    add = parser.add_argument_group("the table").add_argument
    add("--level", type=str.lower, choices=LEVELS, help="the bots' level (default: normal)")
    for option, setting, what in (
        ("--pace", "bot_pace", "a bot takes"),
        ("--clock", "turn_clock", "a person has, with --open,"),
    ):
        least, default, greatest = (ms / 1000 for ms in DURATIONS[setting])
        summary = f"the seconds that {what} for a move (default: {default:g})"
        add(option, type=number(float, least, greatest), metavar="S", help=summary)
    add("--spectators", action="store_true", help="let others watch")
    add("--public", action="store_true", help="with --open, list the table for anyone to join")
    add("--no-bots", action="store_true", help="with --ranked, wait for people however long")

    parser.add_argument("--plain", action="store_true", help="play line by line, as through a pipe")
    add_login_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    wishes = _wishes(args)
    async with signed_in(args) as client:
        # The player sees that the game is reconnecting, and decides when to give up.
        client.connection.patience = math.inf
        terminal = _terminal(args)
        # Being told to end is a Ctrl-C, which restores the terminal and keeps the match.
        signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
        visit = Visit(client, terminal, wishes)
        with suppress(Quit):
            await terminal.run(visit.play())
        for part in await visit.go_home():
            Console(highlight=False).print(part)


def _terminal(args: argparse.Namespace) -> Terminal:
    is_full_screen = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if args.plain or not is_full_screen:
        return LineTerminal()
    # Imported here because prompt_toolkit is slow to load.
    from .screen import Screen

    return Screen()


def _wishes(args: argparse.Namespace) -> Wishes:
    way = next((way for way in _WAYS if getattr(args, way, None) not in (None, False)), "solo")
    given = given_options(args, (*_TABLE_OPTIONS, "public", "no_bots"))
    given += [name for name in OPTIONS if getattr(args, name) is False]
    for option in given:
        if option not in _WAYS[way]:
            other = "a solo match" if way == "solo" else f"--{way}"
            typed = "no_" * (getattr(args, option) is False) + option
            raise TrickhallError(f"{flag_of(typed)} does not go with {other}")
    settings = TableSettings(
        bot_pace=None if args.pace is None else duration(args.pace),
        turn_clock=None if args.clock is None else duration(args.clock),
        allow_spectators=args.spectators,
    )
    if way in ("solo", "daily", "challenge", "retry") and not args.spectators:
        # Here the window is only a pause: a lone player who holds the seven has no deadline.
        shortest, pace = DURATIONS["seven_window"][0], checked_settings(settings).bot_pace
        settings.seven_window.FromMilliseconds(max(shortest, pace.ToMilliseconds()))
    words = args.join or args.tournament or args.challenge
    return Wishes(
        way="resume" if way == "solo" and not given else way,
        place=" ".join(words or ()) or args.watch or (args.retry or [""])[0],
        rules=encode_rules(chosen_rules(args)),
        settings=settings,
        level=LEVELS[args.level or "normal"],
        public=args.public,
        decline_bots=args.no_bots,
        player=args.player,
        moment=_moment(*args.retry[1:]) if args.retry else (0, 0),
    )


def _moment(deal: str, move: str) -> tuple[int, int]:
    try:
        counted = number(int, 1, 9999)
        return counted(deal) - 1, counted(move) - 1
    except argparse.ArgumentTypeError:
        raise TrickhallError(
            "--retry takes a match, and a deal and a move counted from 1"
        ) from None
