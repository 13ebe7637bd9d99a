"""Options that several commands share."""

import argparse
import math
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar
from uuid import UUID

from google.protobuf.duration_pb2 import Duration

from trickhall.errors import TrickhallError
from trickhall.rules import Game, Rules
from trickhall.rules.state import SEAT_COUNTS, TARGETS

HOUSE_RULES = ("target", "no_partners", "forced_dealer", "always_overtrump")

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
    add = parser.add_argument_group("the game").add_argument
    add("--game", type=game_named, help="trick_call (the default) or deberc")
    add("--seats", type=int, choices=SEAT_COUNTS, help="how many play (default: 4)")
    add = parser.add_argument_group("Deberc's house rules").add_argument
    add("--target", type=int, choices=TARGETS, help="points to win (default: 501); 0 is one deal")
    add("--no-partners", action="store_true", help="four seats play each for themselves")
    add("--forced-dealer", action="store_true", help="the dealer may never pass the second time")
    add("--always-overtrump", action="store_true", help="whoever trumps must overtrump if able")


def given_options(args: argparse.Namespace, names: Iterable[str]) -> list[str]:
    """Those that were typed, of options that have no default. A typed 0 counts."""
    values = {name: getattr(args, name) for name in names}
    return [name for name, value in values.items() if value is not None and value is not False]


def flag_of(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def chosen_rules(args: argparse.Namespace) -> Rules:
    """A house rule with no game named means Deberc."""
    house_rules = given_options(args, HOUSE_RULES)
    game = args.game or (Game.DEBERC if house_rules else Game.TRICK_CALL)
    if house_rules and game is not Game.DEBERC:
        raise TrickhallError(f"{flag_of(house_rules[0])} is a rule of Deberc, not of Trick Call")
    target = 501 if args.target is None else args.target
    partners = not args.no_partners
    return Rules(game, args.seats or 4, target, partners, args.forced_dealer, args.always_overtrump)


def as_id(text: str) -> str | None:
    try:
        return str(UUID(text.strip()))
    except ValueError:
        return None


def match_id_in(source: str) -> str | None:
    """The id that an ID_OR_FILE argument gives, unless a file has that name."""
    match_id = as_id(source)
    return match_id if match_id and not Path(source).exists() else None
