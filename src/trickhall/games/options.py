"""How a game describes its house rules.

Records, the commands' flags, Parquet, the lobby and the clients' dialogs all work from this.
"""

from collections.abc import Callable, Mapping
from dataclasses import field, fields
from typing import Any, NamedTuple, TypeAlias, TypeVar

Value: TypeAlias = bool | int | str

SEAT_COUNTS = (2, 3, 4)

_V = TypeVar("_V", bound=Value)


class Option(NamedTuple):
    name: str
    default: Value
    title: str
    explanation: str
    choices: Mapping[Any, str]
    """Each value, with words for it that can stand alone."""
    rated: tuple[Value, ...]
    """The values that a rated table may have."""
    seats: tuple[int, ...]
    """The sizes of table at which it makes a difference."""

    @property
    def kind(self) -> type:
        return type(self.default)


class Terms(NamedTuple):
    """All that can be said of a game before a card is dealt."""

    title: str
    options: tuple[Option, ...]
    presets: Mapping[str, Mapping[str, Value]]
    """Named sets of house rules, the usual first."""
    rated_seats: tuple[int, ...] = SEAT_COUNTS
    headline: str | None = None
    """The option that is told with the title even when it is as usual."""
    opener_deals: bool = False
    """Whoever opened the table deals first. Otherwise the first dealer is drawn."""
    score_parts: tuple[str, ...] = ()
    """What it writes on the score sheet besides tricks, change and total."""
    sides: Callable[[Any, int], int] = lambda house_rules, seats: seats


def house_rule(
    default: _V,
    title: str,
    explanation: str,
    choices: Mapping[_V, str],
    *,
    also_rated: tuple[_V, ...] = (),
    seats: tuple[int, ...] = SEAT_COUNTS,
) -> _V:
    """A field of a game's `HouseRules`. The protobuf `Rules` needs one of the same name."""
    option = Option("", default, title, explanation, choices, (default, *also_rated), seats)
    return field(default=default, metadata={"option": option})


def options_of(house_rules: Any) -> tuple[Option, ...]:
    return tuple(each.metadata["option"]._replace(name=each.name) for each in fields(house_rules))
