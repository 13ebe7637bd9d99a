"""Tells a person what came of a match record."""

import sys

from rich import get_console

from trickhall.cli.sheet import plain_score_sheet, score_sheet, side_names
from trickhall.cli.text import printable
from trickhall.rules import Game, Rules
from trickhall.rules.records import Judged, MalformedRecord


def print_verdict(verdict: Judged | MalformedRecord) -> None:
    if isinstance(verdict, MalformedRecord):
        print(f"Malformed: {printable(str(verdict))}\n", flush=True)
        return
    rules, names = verdict.state.rules, player_names(verdict)
    label = verdict.raw.get("id")
    label = f" ({printable(str(label))})" if isinstance(label, str | int) else ""
    print(f"Line {verdict.line}{label}: {title_of(rules)}")
    if sheet := verdict.state.sheet:
        if sys.stdout.isatty():
            get_console().print(score_sheet(rules, sheet, names))
        else:
            print(plain_score_sheet(rules, sheet, names))
    print(f"{_conclusion(verdict, names)}\n", flush=True)


def player_names(judged: Judged) -> list[str]:
    """The record's `players` if it names every seat; otherwise the seats' numbers."""
    players, seats = judged.raw.get("players"), judged.state.rules.seats
    if isinstance(players, list) and [type(name) for name in players] == [str] * seats:
        return [printable(name) for name in players]
    return [f"Seat {seat}" for seat in range(seats)]


def title_of(rules: Rules) -> str:
    if rules.game is Game.TRICK_CALL:
        return f"Trick Call, {rules.seats} seats"
    length = f"to {rules.target}" if rules.target else "one deal"
    return f"Deberc, {rules.seats} seats, {length}"


def _conclusion(judged: Judged, names: list[str]) -> str:
    rules = judged.state.rules
    legal = ", ".join(map(str, judged.legal))
    if bad := judged.bad_move:
        fault = (
            f"Illegal: deal {bad.deal + 1}, move {bad.position + 1}, {bad.move}: "
            f"{bad.reason.value} ({bad.reason.name})."
        )
        return fault if judged.turn is None else f"{fault}\n{names[judged.turn]} could: {legal}"
    if judged.winners:
        sides = side_names(rules, names)
        winners = " and ".join(sides[seat] for seat in judged.winners if seat < rules.sides)
        return f"Finished: won by {winners}."
    if judged.turn is None:
        return f"In progress: deal {len(judged.state.sheet) + 1} is next."
    return f"In progress: {names[judged.turn]} is to move: {legal}"
