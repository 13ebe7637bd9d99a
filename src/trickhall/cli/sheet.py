"""The score sheet of either game, as people read it."""

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from trickhall.cli.text import printable
from trickhall.rules import Game, Outcome, Rules, ScoreLine
from trickhall.rules.cards import DIAMONDS, HEARTS, SUIT_SIGNS
from trickhall.rules.state import totals_of

_NAME_WIDTH = 24


def score_sheet(rules: Rules, sheet: Sequence[ScoreLine], names: Sequence[str]) -> Table:
    """A row a deal and a column a side. `names` has one name a seat."""
    header, *rows, footer = _grid(rules, sheet, names)
    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=True)
    for column, (name, total) in enumerate(zip(header, footer, strict=True)):
        is_notes = column > rules.sides
        table.add_column(name, total, justify="left" if is_notes else "right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def plain_score_sheet(rules: Rules, sheet: Sequence[ScoreLine], names: Sequence[str]) -> str:
    """The same sheet for files and pipes: never wrapped, and many times quicker to lay out."""
    grid = [[cell.plain for cell in row] for row in _grid(rules, sheet, names)]
    widths = [max(cell_len(row[column]) for row in grid) for column in range(rules.sides + 1)]
    return "\n".join(
        "   ".join(
            " " * (width - cell_len(cell)) + cell
            for cell, width in zip(row, [*widths, 0], strict=False)
        ).rstrip()
        for row in grid
    )


def _grid(rules: Rules, sheet: Sequence[ScoreLine], names: Sequence[str]) -> list[list[Text]]:
    """The cells from header to totals, with a last column of notes if there are any."""
    sides, totals = range(rules.sides), totals_of(tuple(sheet), rules.seats)
    grid = [
        [Text("Deal"), *map(Text, side_names(rules, names))],
        *([Text(str(line.number + 1)), *(_cell(rules, line, s) for s in sides)] for line in sheet),
        [Text("Total"), *(Text(str(totals[side])) for side in sides)],
    ]
    notes = [_note(line) for line in sheet]
    if any(notes):
        for row, note in zip(grid, ["Notes", *notes, ""], strict=True):
            row.append(Text(note))
    return grid


def side_names(rules: Rules, names: Sequence[str]) -> list[str]:
    """Each side's name, safe to print as plain text."""
    short = [name if len(name) <= _NAME_WIDTH else name[: _NAME_WIDTH - 1] + "…" for name in names]
    return [printable(" & ".join(short[side :: rules.sides])) for side in range(rules.sides)]


def _cell(rules: Rules, line: ScoreLine, side: int) -> Text:
    """What happened to a side, then its change of total."""
    score, cell = line.seats[side], Text()
    if line.outcome is Outcome.VOID:
        return Text("–")
    if rules.game is Game.TRICK_CALL:
        made = score.tricks == score.bid
        cell.append(f"{score.tricks} of {score.bid} ", "green" if made else "red")
    elif line.trump is not None and line.declarer in range(side, rules.seats, rules.sides):
        cell.append(f"{SUIT_SIGNS[line.trump]} ", "red" if line.trump in (DIAMONDS, HEARTS) else "")
        if line.outcome is Outcome.BIDE:
            cell.append("B ", "bold red")
        elif line.outcome is Outcome.HANGING:
            cell.append("(B) ", "yellow")
    if score.ski:
        cell.append("ski ", "red")
    cell.append(f"{score.change:+4}" if score.change else "   0")
    return cell


def _note(line: ScoreLine) -> str:
    if line.outcome is Outcome.DEBERC:
        return "deberc"
    notes = []
    if line.outcome is Outcome.VOID:
        notes.append("void")
    if line.outcome is Outcome.HANGING:
        notes.append("hanging bide")
    if won := max(score.pot_won for score in line.seats):
        notes.append(f"pot of {won} won")
    if line.pot:
        notes.append(f"{line.pot} in the pot")
    return ", ".join(notes)
