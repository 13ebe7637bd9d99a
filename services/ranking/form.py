"""All that a player's next rated match on a ladder depends on, and what a rank needs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any

from .skill import FIRST_MU, FIRST_SIGMA, rating_of

MATCHES_TO_ESTABLISH = 8
PEOPLE_TO_ESTABLISH = 5
SECONDS_TO_ESTABLISH = 3 * 24 * 3600
MATCHES_FOR_A_RANK = 10
OPPONENTS_FOR_A_RANK = 5
MATCHES_FROM_ONE_OPPONENT = 5


@dataclass(slots=True)
class Rivalry:
    """One player's dealings with one opponent."""

    taken: float = 0.0
    """The points gained from them, less those lost to them since."""
    run: int = 0
    """Wins over them in a row."""
    played: bool = False
    """They are among the player's `people_played`."""
    met: bool = False
    """They have been taken off `opponents_needed`."""
    counted: int = 0
    """How many matches against them have been taken off `matches_needed`."""


@dataclass(slots=True)
class Form:
    """Each count stops once it is enough."""

    mu: float = FIRST_MU
    sigma: float = FIRST_SIGMA
    from_newcomers: float = 0.0
    """As `Rivalry.taken`, for all who were not established, together."""
    new_until: int | None = None
    """In Unix time, from the first match on."""
    matches_played: int = 0
    people_played: int = 0
    matches_needed: int = MATCHES_FOR_A_RANK
    opponents_needed: int = OPPONENTS_FOR_A_RANK
    rivalries: defaultdict[str, Rivalry] = field(default_factory=lambda: defaultdict(Rivalry))
    """By opponent. Only those in use are read from the database."""

    @property
    def rating(self) -> int:
        return rating_of(self.mu, self.sigma)

    def arrive(self, now: int, ladder_opened_at: int) -> None:
        """Accounts can play each other at any speed, but cannot hurry the clock.

        Nobody waits longer than the ladder had been open, so its founders hardly wait at all.
        """
        if self.new_until is None:
            self.new_until = now + min(now - ladder_opened_at, SECONDS_TO_ESTABLISH)

    def is_established(self, now: int) -> bool:
        return (
            self.new_until is not None
            and now >= self.new_until
            and self.matches_played >= MATCHES_TO_ESTABLISH
            and self.people_played >= PEOPLE_TO_ESTABLISH
        )

    def note_played(self, opponents: Sequence[str]) -> None:
        """Counts a match that the player and these opponents all played out."""
        if opponents and self.matches_played < MATCHES_TO_ESTABLISH:
            self.matches_played += 1
        for opponent in opponents:
            if self.people_played < PEOPLE_TO_ESTABLISH and not self.rivalries[opponent].played:
                self.rivalries[opponent].played = True
                self.people_played += 1

    def note_established(self, sides: Sequence[Sequence[str]]) -> None:
        """Counts a match against these established sides towards a rank."""
        if not sides:
            return
        rivalries = [[self.rivalries[opponent] for opponent in side] for side in sides]
        for rivalry in (each for side in rivalries for each in side):
            if self.opponents_needed and not rivalry.met:
                rivalry.met = True
                self.opponents_needed -= 1
        if self.matches_needed:
            freshest = min(rivalries, key=_most_counted)
            if _most_counted(freshest) < MATCHES_FROM_ONE_OPPONENT:
                self.matches_needed -= 1
                for rivalry in freshest:
                    rivalry.counted += 1

    def snapshot(self, opponents: Iterable[str]) -> Any:
        """As much as a match against these opponents depends on, in what JSON can hold."""
        return form_figures(self), [rivalry_figures(self.rivalries[each]) for each in opponents]


def form_from(snapshot: Any, opponents: Iterable[str]) -> Form:
    figures, rivalries = snapshot
    form = Form(*figures)
    form.rivalries.update(zip(opponents, (Rivalry(*each) for each in rivalries), strict=True))
    return form


def _most_counted(side: Iterable[Rivalry]) -> int:
    return max(rivalry.counted for rivalry in side)


FORM_FIGURES = [each.name for each in fields(Form) if each.name != "rivalries"]
RIVALRY_FIGURES = [each.name for each in fields(Rivalry)]
form_figures, rivalry_figures = attrgetter(*FORM_FIGURES), attrgetter(*RIVALRY_FIGURES)
