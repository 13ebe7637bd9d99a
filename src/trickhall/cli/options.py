"""Options that several commands share."""

import argparse
import math
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar
from uuid import UUID

from google.protobuf.duration_pb2 import Duration

from trickhall.games.catalog import Game

Number = TypeVar("Number", int, float)


def game_named(text: str) -> Game:
    """Reads a game's name, however it is cased, spaced or hyphenated."""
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


def given_options(args: argparse.Namespace, names: Iterable[str]) -> list[str]:
    """Those that were typed, of options that have no default. A typed 0 counts."""
    values = {name: getattr(args, name) for name in names}
    return [name for name, value in values.items() if value is not None and value is not False]


def flag_of(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def as_id(text: str) -> str | None:
    try:
        return str(UUID(text.strip()))
    except ValueError:
        return None


def match_id_in(source: str) -> str | None:
    """The id that an ID_OR_FILE argument gives, unless a file has that name."""
    match_id = as_id(source)
    return match_id if match_id and not Path(source).exists() else None
