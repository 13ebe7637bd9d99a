"""The list of games, and the rules of one table. A game's package has its name."""

from dataclasses import dataclass, field
from enum import StrEnum
from reprlib import repr as shown

from trickhall.errors import TrickhallError

from .deberc import options as deberc
from .options import SEAT_COUNTS, Option, Terms, Value
from .trick_call import options as trick_call


class Game(StrEnum):
    TRICK_CALL = "trick_call"
    DEBERC = "deberc"


TERMS: dict[Game, Terms] = {Game.TRICK_CALL: trick_call.TERMS, Game.DEBERC: deberc.TERMS}
DEFAULT_GAME = Game.TRICK_CALL
OPTIONS = {option.name: option for terms in TERMS.values() for option in terms.options}
"""Every game's house rules. No two have the same name."""
FIRST_CHOICES: dict[str, tuple[Value, ...]] = {
    "target": (501, 1001, 0),
    "partners": (True, False),
    "forced_dealer": (False, True),
    "always_overtrump": (False, True),
}
"""What release 0.1 knows. Records and messages spell these out, and its logs hold no others."""


class RulesError(TrickhallError, ValueError):
    """A table that the rules do not provide for."""


@dataclass(frozen=True)
class _Table:
    game: Game
    seats: int = 4


@dataclass(frozen=True, repr=False)
class Rules(trick_call.HouseRules, deberc.HouseRules, _Table):
    """The game, the number of seats, and the house rules. A game ignores those of another."""

    sides: int = field(init=False, compare=False)
    """How many sides there are. A seat belongs to side `seat % sides`."""

    def __post_init__(self) -> None:
        if self.game not in tuple(Game):
            raise RulesError(f"the game is {' or '.join(Game)}, not {shown(self.game)}")
        object.__setattr__(self, "game", Game(self.game))
        if self.seats not in SEAT_COUNTS:
            raise RulesError(f"a table has 2, 3 or 4 seats, not {self.seats}")
        for option in self.terms.options:
            if (value := getattr(self, option.name)) not in tuple(option.choices):
                *others, last = option.choices
                choices = f"{', '.join(map(str, others))} or {last}"
                raise RulesError(f"`{option.name}` is {choices}, not {shown(value)}")
        object.__setattr__(self, "sides", self.terms.sides(self, self.seats))

    def __repr__(self) -> str:
        chosen = [f", {option.name}={value!r}" for option, value in self.unusual()]
        return f"Rules({self.game.value!r}, {self.seats}{''.join(chosen)})"

    @property
    def terms(self) -> Terms:
        return TERMS[self.game]

    @property
    def is_rated(self) -> bool:
        """Whether matchmaking may seat such a table."""
        return self.has_rated_choices and self.seats in self.terms.rated_seats

    @property
    def has_rated_choices(self) -> bool:
        return all(value in option.rated for option, value in self.unusual())

    def number(self, name: str) -> int:
        """A house rule as kernels take it: a word becomes its place among the choices."""
        value = getattr(self, name)
        return list(OPTIONS[name].choices).index(value) if isinstance(value, str) else int(value)

    def later_choices(self) -> list[str]:
        """The names of the house rules in force that release 0.1 would not follow."""
        chosen = {option.name: value for option, value in self.unusual()}
        return [name for name, value in chosen.items() if value not in FIRST_CHOICES.get(name, ())]

    def unusual(self) -> list[tuple[Option, Value]]:
        """The house rules that make this table play differently from the usual one."""
        return [
            (option, value)
            for option in self.terms.options
            if (value := getattr(self, option.name)) != option.default
            and self.seats in option.seats
        ]

    def stated(self) -> dict[str, Value]:
        """The house rules to write down."""
        chosen = {option.name: getattr(self, option.name) for option in self.terms.options}
        return {name: value for name, value in chosen.items() if is_stated(name, value)}


def is_stated(name: str, value: Value) -> bool:
    """Leaving out a later house rule that is as usual lets earlier releases read the rest."""
    return name in FIRST_CHOICES or value != OPTIONS[name].default
