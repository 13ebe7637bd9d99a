"""What commands call a table, its seats and its sides."""

from collections.abc import Sequence

from trickhall.cli.text import printable
from trickhall.games.catalog import OPTIONS
from trickhall.rules import Rules, State
from trickhall.rules.records import Judged

_NAME_WIDTH = 24


def title_of(rules: Rules) -> str:
    """For where the seats are not on show."""
    parts = [rules.terms.title, f"{rules.seats} seats", *_headline(rules), *differences(rules)]
    return ", ".join(parts)


def describe_game(rules: Rules) -> str:
    """The game, and its length if it has one."""
    return ", ".join([rules.terms.title, *_headline(rules)])


def describe_rules(rules: Rules) -> str:
    """The game and its house rules."""
    return ", ".join([describe_game(rules), *differences(rules)])


def differences(rules: Rules) -> list[str]:
    """What is not as usual, apart from what `describe_game` says."""
    headline = rules.terms.headline
    return [option.choices[value] for option, value in rules.unusual() if option.name != headline]


def _headline(rules: Rules) -> list[str]:
    name = rules.terms.headline
    return [OPTIONS[name].choices[getattr(rules, name)]] if name else []


def numbered_seats(rules: Rules) -> list[str]:
    return [f"Seat {seat}" for seat in range(rules.seats)]


def player_names(judged: Judged) -> list[str]:
    """The record's `players` if it names every seat; otherwise the seats' numbers."""
    players, rules = judged.raw.get("players"), judged.state.rules
    if isinstance(players, list) and [type(name) for name in players] == [str] * rules.seats:
        return [printable(name) for name in players]
    return numbered_seats(rules)


def side_names(rules: Rules, names: Sequence[str]) -> list[str]:
    """Each side's name, safe to print as plain text."""
    short = [name if len(name) <= _NAME_WIDTH else name[: _NAME_WIDTH - 1] + "…" for name in names]
    return [printable(" & ".join(short[side :: rules.sides])) for side in range(rules.sides)]


def winning_sides(state: State, names: Sequence[str]) -> str:
    """Empty until the match is finished."""
    sides = side_names(state.rules, names)
    return " and ".join(sides[seat] for seat in state.winners if seat < len(sides))
