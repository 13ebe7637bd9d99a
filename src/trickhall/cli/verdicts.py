"""Tells a person what came of a match record."""

import sys

from trickhall.cli.naming import player_names, title_of, winning_sides
from trickhall.cli.results import remarks, result_told
from trickhall.cli.sheet import plain_score_sheet, terminal_score_sheet
from trickhall.cli.text import printable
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
        lay_out = terminal_score_sheet if sys.stdout.isatty() else plain_score_sheet
        print(lay_out(rules, sheet, names))
    print(_conclusion(verdict, names))
    if any(remarks(verdict.raw, names)):
        print(f"The official result: {result_told(verdict, names)}")
    print(flush=True)


def _conclusion(judged: Judged, names: list[str]) -> str:
    legal = ", ".join(map(str, judged.legal))
    if bad := judged.bad_move:
        fault = (
            f"Illegal: deal {bad.deal + 1}, move {bad.position + 1}, {bad.move}: "
            f"{bad.reason.value} ({bad.reason.name})."
        )
        return fault if judged.turn is None else f"{fault}\n{names[judged.turn]} could: {legal}"
    if judged.winners:
        return f"Finished: won by {winning_sides(judged.state, names)}."
    if judged.turn is None:
        return f"In progress: deal {len(judged.state.sheet) + 1} is next."
    return f"In progress: {names[judged.turn]} is to move: {legal}"
