"""Numbers the features. Each is a small table, of which a position picks one cell."""

from collections.abc import MutableSequence
from typing import TypeAlias

Rows: TypeAlias = MutableSequence[int]
"""The rows picked so far, from index 1. Index 0 holds their count."""

Feature: TypeAlias = tuple[int, int, int, int]
"""A feature's first row, and the three sizes of its table."""

MOST_ROWS = 64
"""No position or move picks more."""


class Numbering:
    """Gives each feature the next rows, so the order of the calls is part of the weights."""

    def __init__(self, taken: int = 0) -> None:
        self.count = taken

    def __call__(self, first: int, second: int = 1, third: int = 1) -> Feature:
        start = self.count
        self.count += first * second * third
        return start, first, second, third


def pick(rows: Rows, table: Feature, first: int, second: int, third: int) -> None:
    """Picks a cell. An index beyond either edge of the table counts as that edge."""
    start, firsts, seconds, thirds = table
    cell = min(max(first, 0), firsts - 1) * seconds + min(max(second, 0), seconds - 1)
    rows[0] += 1
    rows[rows[0]] = start + cell * thirds + min(max(third, 0), thirds - 1)
