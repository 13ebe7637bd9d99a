"""The score sheet of either game, as people read it: a row a deal and a column a side."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from rich import box, get_console
from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from trickhall.cli.naming import side_names
from trickhall.games.cards import DIAMONDS, HEARTS, SUIT_SIGNS
from trickhall.games.deberc.accounts import bide_cost
from trickhall.games.state import totals_of
from trickhall.rules import Game, Outcome, Rules, ScoreLine

_Cell: TypeAlias = list[tuple[str, str]]
"""Pieces of text, each with its style."""

_GAP = "   "


def score_sheet(rules: Rules, sheet: Sequence[ScoreLine], names: Sequence[str]) -> Table:
    """For Rich to fit into any space. `names` has one name a seat."""
    grid = _grid(rules, sheet, names)
    header, *rows, footer = ([Text.assemble(*cell) for cell in row] for row in grid)
    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=True)
    for column, (name, total) in enumerate(zip(header, footer, strict=True)):
        is_notes = column > rules.sides
        table.add_column(name, total, justify="left" if is_notes else "right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def plain_score_sheet(rules: Rules, sheet: Sequence[ScoreLine], names: Sequence[str]) -> str:
    """For files and pipes: never wrapped."""
    lines, _ = _lines(_grid(rules, sheet, names), rules.sides, lambda text, _: text)
    return "\n".join(lines)


def terminal_score_sheet(rules: Rules, sheet: Sequence[ScoreLine], names: Sequence[str]) -> str:
    """What `score_sheet` prints. Rich takes ten times as long, so it lays out only one too wide."""
    (header, *rows, footer), width = _lines(_grid(rules, sheet, names), rules.sides, _styled)
    if width > get_console().width:
        return _rendered(score_sheet(rules, sheet, names)).removesuffix("\n")
    return "\n".join([header, "─" * width, *rows, "─" * width, footer])


def _lines(
    grid: list[list[_Cell]], sides: int, styled: Callable[[str, str], str]
) -> tuple[list[str], int]:
    """The rows in columns, and the width of the whole."""
    sizes = [[sum([cell_len(text) for text, _ in cell]) for cell in row] for row in grid]
    widths = [max(column) for column in zip(*sizes, strict=True)]
    lines = []
    for row, taken in zip(grid, sizes, strict=True):
        cells = ["".join([styled(*piece) for piece in cell]) for cell in row]
        for column in range(sides + 1):
            cells[column] = " " * (widths[column] - taken[column]) + cells[column]
        lines.append(_GAP.join(cells).rstrip())
    return lines, sum(widths) + len(_GAP) * (len(widths) - 1)


@lru_cache(maxsize=4096)
def _styled(text: str, style: str) -> str:
    return _rendered(Text(text, style), soft_wrap=True) if style else text


def _rendered(part: RenderableType, *, soft_wrap: bool = False) -> str:
    console = get_console()
    with console.capture() as captured:
        console.print(part, end="", soft_wrap=soft_wrap)
    return captured.get()


def _grid(rules: Rules, sheet: Sequence[ScoreLine], names: Sequence[str]) -> list[list[_Cell]]:
    """The cells from header to totals, with a last column of notes if there are any."""
    sides, totals = range(rules.sides), totals_of(tuple(sheet), rules.seats)
    header = ["Deal", *side_names(rules, names)]
    footer = ["Total", *(str(totals[side]) for side in sides)]
    rows = [[_number(rules, line), *(_cell(rules, line, side) for side in sides)] for line in sheet]
    notes = [_note(rules, line) for line in sheet]
    if any(notes):
        header.append("Notes")
        footer.append("")
        for row, note in zip(rows, notes, strict=True):
            row.append([(note, "")])
    return [[[(text, "bold")] for text in header], *rows, [[(text, "bold")] for text in footer]]


def _number(rules: Rules, line: ScoreLine) -> _Cell:
    """With the trump, where the deal's number decides it."""
    number = (str(line.number + 1), "")
    rotates = rules.game is Game.TRICK_CALL and rules.trump == "rotating"
    return [_sign(line.trump), number] if rotates and line.trump is not None else [number]


def _sign(suit: int) -> tuple[str, str]:
    return f"{SUIT_SIGNS[suit]} ", "red" if suit in (DIAMONDS, HEARTS) else ""


def _cell(rules: Rules, line: ScoreLine, side: int) -> _Cell:
    """What happened to a side, then its change of total."""
    score, cell = line.seats[side], []
    if line.outcome is Outcome.VOID:
        return [("–", "")]
    if rules.game is Game.TRICK_CALL:
        made = score.tricks == score.bid
        cell.append((f"{score.tricks} of {score.bid} ", "green" if made else "red"))
    elif line.trump is not None and line.declarer in range(side, rules.seats, rules.sides):
        cell.append(_sign(line.trump))
        if line.outcome is Outcome.BIDE:
            cell.append(("B ", "bold red"))
        elif line.outcome is Outcome.HANGING:
            cell.append(("(B) ", "yellow"))
    if score.ski:
        cell.append(("ski ", "red"))
    return [*cell, (f"{score.change:+4}" if score.change else "   0", "")]


def _note(rules: Rules, line: ScoreLine) -> str:
    if line.outcome is Outcome.DEBERC:
        return "deberc"
    notes = []
    if line.outcome is Outcome.VOID:
        notes.append("void")
    if line.outcome is Outcome.HANGING:
        notes.append("hanging bide")
    if cost := bide_cost(rules, line):
        notes.append(f"bide costs {cost}")
    if won := max(score.pot_won for score in line.seats):
        notes.append(f"pot of {won} won")
    if line.pot:
        notes.append(f"{line.pot} in the pot")
    return ", ".join(notes)
