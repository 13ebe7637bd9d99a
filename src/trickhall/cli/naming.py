"""What commands call a table, its seats and its sides."""

from collections.abc import Sequence

from trickhall.cli.text import printable
from trickhall.rules import Game, Rules, State
from trickhall.rules.records import Judged

_NAME_WIDTH = 24


def title_of(rules: Rules) -> str:
    """For where the seats are not on show."""
    if rules.game is Game.TRICK_CALL:
        return f"Trick Call, {rules.seats} seats"
    length = f"to {rules.target}" if rules.target else "one deal"
    return f"Deberc, {rules.seats} seats, {length}"


def describe_rules(rules: Rules) -> str:
    """The game and its house rules."""
    if rules.game is Game.TRICK_CALL:
        return "Trick Call"
    parts = [f"Deberc to {rules.target}" if rules.target else "Deberc, one deal"]
    parts += ["no partners"] * (rules.seats == 4 and not rules.partners)
    parts += ["forced dealer"] * rules.forced_dealer
    parts += ["always overtrump"] * rules.always_overtrump
    return ", ".join(parts)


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
