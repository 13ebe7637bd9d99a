"""Options that several commands share."""

import argparse
import math
import re
from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from google.protobuf.duration_pb2 import Duration

from trickhall.errors import TrickhallError
from trickhall.rules import Game, Rules
from trickhall.rules.state import SEAT_COUNTS, TARGETS

Number = TypeVar("Number", int, float)


def game_named(text: str) -> Game:
    """Reads `deberc` or `trick_call`, however it is cased, spaced or hyphenated."""
    for game in Game:
        if re.sub(r"[\s_-]", "", text.lower()) == game.replace("_", ""):
            return game
    raise argparse.ArgumentTypeError(f"the games are {' and '.join(Game)}, not {text!r}")


def number(kind: type[Number], least: float, greatest: float = math.inf) -> Callable[[str], Number]:
    """An option's `type` that takes a finite number within limits."""

    def read(text: str) -> Number:
        try:
            value = kind(text)
            if least <= value <= greatest and math.isfinite(value):
                return value
        except (ValueError, OverflowError):
            pass
        limits = (
            f"from {least:g} to {greatest:g}" if greatest < math.inf else f"of at least {least:g}"
        )
        what = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"needs {what} {limits}, not {text!r}")

    return read


def duration(seconds: float) -> Duration:
    message = Duration()
    message.FromMilliseconds(round(seconds * 1000))
    return message


def add_rules_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game", type=game_named, default=Game.TRICK_CALL, help="trick_call (default) or deberc"
    )
    parser.add_argument("--seats", type=int, choices=SEAT_COUNTS, default=4, help="(default: 4)")
    house = parser.add_argument_group("Deberc's house rules")
    house.add_argument(
        "--target", type=int, choices=TARGETS, default=501, help="0 is one deal (default: 501)"
    )
    house.add_argument("--no-partners", action="store_true", help="four seats are four sides")
    house.add_argument("--forced-dealer", action="store_true", help="the dealer must name a trump")
    house.add_argument("--always-overtrump", action="store_true", help="also on a plain lead")


def chosen_rules(args: argparse.Namespace) -> Rules:
    house = args.target, not args.no_partners, args.forced_dealer, args.always_overtrump
    rules = Rules(args.game, args.seats, *house)
    if rules.game is not Game.DEBERC and rules != Rules(rules.game, rules.seats):
        raise TrickhallError("house rules are Deberc's: add --game deberc")
    return rules


def as_id(text: str) -> str | None:
    try:
        return str(UUID(text.strip()))
    except ValueError:
        return None
