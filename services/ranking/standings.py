"""A player's position on one ladder, from their own rated plays in order."""

from dataclasses import dataclass, field
from datetime import date

from .form import Form
from .ladders import Ladder
from .periods import season_of, week_of
from .plays import Play


@dataclass(slots=True)
class Standing:
    player_id: str
    ladder: Ladder
    listed: bool
    matches: int = 0
    wins: int = 0
    season: date = date.min
    season_matches: int = 0
    season_wins: int = 0
    week: date = date.min
    week_matches: int = 0
    week_wins: int = 0
    form: Form = field(default_factory=Form)

    def add(self, play: Play) -> None:
        day, won = play.ended_at.date(), play.place == 1
        season, week = season_of(day), week_of(day)
        if season > self.season:
            self.season, self.season_matches, self.season_wins = season, 0, 0
        if week > self.week:
            self.week, self.week_matches, self.week_wins = week, 0, 0
        self.matches += 1
        self.wins += won
        if season == self.season:
            self.season_matches += 1
            self.season_wins += won
        if week == self.week:
            self.week_matches += 1
            self.week_wins += won
