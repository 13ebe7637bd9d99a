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
FIRST_OPTIONS = ("target", "partners", "forced_dealer", "always_overtrump")
"""Those that every release knows, and that records and messages have always spelled out."""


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
        usual = all(value in option.rated for option, value in self.unusual())
        return usual and self.seats in self.terms.rated_seats

    def unusual(self) -> list[tuple[Option, Value]]:
        """The house rules that make this table play differently from the usual one."""
        return [
            (option, value)
            for option in self.terms.options
            if (value := getattr(self, option.name)) != option.default
            and self.seats in option.seats
        ]

    def stated(self) -> dict[str, Value]:
        """The house rules to write down. Leaving out the rest lets earlier releases read them."""
        return {
            option.name: value
            for option in self.terms.options
            if (value := getattr(self, option.name)) != option.default
            or option.name in FIRST_OPTIONS
        }
