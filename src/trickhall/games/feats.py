"""What a game reads an ended match's score sheet with, for statistics and achievements."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

Tally: TypeAlias = dict[str, int]
"""How often each feat was done."""

Award: TypeAlias = tuple[str, str, str, str, int]
"""An achievement's id, title and description, and the feat that earns it when done so often."""


class Cell(Protocol):
    """A `SeatScore`, or its message, which a rebuild has no time to convert."""

    total: int
    tricks: int
    bid: int
    runs: int
    bella: bool
    pot_won: int


class Line(Protocol):
    @property
    def outcome(self) -> int: ...
    @property
    def declarer(self) -> int: ...
    @property
    def seats(self) -> Sequence[Cell]: ...


class Finish(NamedTuple):
    """Both lists hold sides, and are empty unless the match was played out."""

    winners: list[int]
    by_the_cards: list[int]
    """The winners, had nobody left."""
