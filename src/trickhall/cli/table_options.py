"""The flags that choose a game and its house rules, made from the games' own description."""

import argparse
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from trickhall.errors import TrickhallError
from trickhall.games.catalog import DEFAULT_GAME, OPTIONS, TERMS, Game, Rules
from trickhall.games.options import SEAT_COUNTS, Option, Value

from .options import flag_of, game_named

RULES_OPTIONS = ("game", "seats", "preset", *OPTIONS)

_SYNONYMS = {"single": "one", "off": "no", "none": "no", "and": "", "then": "", "the": ""}


def add_rules_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the game").add_argument
    add("--game", type=game_named, help=f"{' or '.join(Game)} (default: {DEFAULT_GAME})")
    add("--seats", type=int, choices=SEAT_COUNTS, help="how many play (default: 4)")
    presets = {name: name for terms in TERMS.values() for name in terms.presets}
    listed = "; ".join(f"{', '.join(terms.presets)} for {terms.title}" for terms in TERMS.values())
    summary = f"a set of house rules, which other flags may change: {listed}"
    add("--preset", type=partial(_choice_named, presets), metavar="NAME", help=summary)
    for terms in TERMS.values():
        add = parser.add_argument_group(f"{terms.title}'s house rules").add_argument
        for option in terms.options:
            add(flag_of(option.name), **_flag(option))


def chosen_rules(args: argparse.Namespace) -> Rules:
    """With no game named, it is the one that has the house rules or the preset."""
    given = {name: value for name in OPTIONS if (value := getattr(args, name)) is not None}
    owners = {option.name: game for game, terms in TERMS.items() for option in terms.options}
    with_preset = [game for game in (DEFAULT_GAME, *Game) if args.preset in TERMS[game].presets]
    implied = [*(owners[name] for name in given), *with_preset, DEFAULT_GAME]
    game: Game = args.game or implied[0]
    title, presets = TERMS[game].title, TERMS[game].presets
    for name in given:
        if owners[name] is not game:
            other = TERMS[owners[name]].title
            raise TrickhallError(f"{flag_of(name)} is a rule of {other}, not of {title}")
    if args.preset and args.preset not in presets:
        raise TrickhallError(f"{title}'s presets are {', '.join(presets)}, not {args.preset}")
    chosen: dict[str, Any] = {**presets.get(args.preset, {}), **given}
    return Rules(game, args.seats or 4, **chosen)


def _flag(option: Option) -> dict[str, Any]:
    what = option.explanation[0].lower() + option.explanation[1:].removesuffix(".")
    if option.kind is bool:
        summary = f"{what} (default: {'on' if option.default else 'off'})"
        return {"action": argparse.BooleanOptionalAction, "help": summary}
    # A number that its label does not repeat stands for something else.
    codes = [
        f"; {value} is {label}"
        for value, label in option.choices.items()
        if isinstance(value, int) and str(value) not in label
    ]
    return {
        "type": partial(_choice_named, option.choices),
        "metavar": f"{{{','.join(map(str, option.choices))}}}",
        "help": f"{what} (default: {option.default}){''.join(codes)}",
    }


def _choice_named(choices: Mapping[Any, str], text: str) -> Value:
    """Reads a choice or its label, however it is spelled, or the first words of just one."""
    typed = _plain(text)
    names = {value: (_plain(str(value)), _plain(label)) for value, label in choices.items()}
    found = [value for value, its in names.items() if typed in its]
    if not found and typed.isalpha():
        found = [value for value, its in names.items() if any(n.startswith(typed) for n in its)]
    if len(found) != 1:
        *others, last = map(str, choices)
        raise argparse.ArgumentTypeError(f"needs {', '.join(others)} or {last}, not {text!r}")
    value: Value = found[0]
    return value


def _plain(text: str) -> str:
    words = re.split(r"[\s_,/]+|(?<=\w)[-–]", text.casefold())
    return "".join(_SYNONYMS.get(word, word) for word in words)
