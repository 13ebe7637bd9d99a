"""Rows as columns, and messages as JSON, for any command that lists something."""

from collections.abc import Sequence

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.cells import cell_len

from .text import printable


def as_dict(message: Message) -> dict[str, object]:
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def print_columns(rows: Sequence[Sequence[object]]) -> None:
    """Never wrapped or cut, so that an id can be copied and a line searched for."""
    grid = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    for row in grid:
        cells = (cell + " " * (w - cell_len(cell)) for cell, w in zip(row, widths, strict=True))
        print("  ".join(cells).rstrip())
