"""A player's experience, statistics and achievements, from their own plays in order."""

from dataclasses import dataclass, field

from trickhall.games.feats import Tally

from .achievements import BY_FEAT
from .experience import DAILY_CAP
from .ladders import game_of
from .plays import Play


@dataclass(slots=True)
class Career:
    experience: int = 0
    bot_day: int = 0
    """The ordinal of the latest day with a match that the daily cap applies to."""
    bot_day_experience: int = 0
    streak: int = 0
    best_streak: int = 0
    tallies: dict[int, Tally] = field(default_factory=dict)
    """By game."""
    earned: dict[str, int] = field(default_factory=dict)
    """When each achievement was earned, in Unix time."""

    @property
    def has_begun(self) -> bool:
        return bool(self.tallies or self.experience)

    def add(self, play: Play) -> None:
        """Counts the player's next play, and notes on it what it gained them."""
        play.experience_gained = self._within_cap(play)
        play.experience_after = self.experience = self.experience + play.experience_gained
        play.achievements = []
        if not play.tally:
            return
        tally = self.tallies.setdefault(game_of(play.ladder), {})
        for feat, times in play.tally.items():
            tally[feat] = tally.get(feat, 0) + times
        feats = [*play.tally]
        if "walkovers" not in play.tally:
            self.streak = self.streak + 1 if "wins" in play.tally else 0
        if self.streak > self.best_streak:
            self.best_streak = self.streak
            feats.append("best_streak")
        for feat in feats:
            for achievement in BY_FEAT.get(feat, ()):
                if achievement.id not in self.earned and self.count(feat) >= achievement.goal:
                    self.earned[achievement.id] = int(play.ended_at.timestamp())
                    play.achievements.append(achievement.id)
        play.achievements.sort()

    def count(self, feat: str) -> int:
        """In all games together, as achievements count it."""
        if feat == "best_streak":
            return self.best_streak
        total = 0
        for tally in self.tallies.values():
            total += tally.get(feat, 0)
        return total - self.count("walkovers") if feat == "wins" else total

    def _within_cap(self, play: Play) -> int:
        if not play.experience_limit or not play.experience_due:
            return play.experience_due
        # Replicas' clocks differ, so a result may be dated just before the one that it follows.
        if (day := play.ended_at.toordinal()) > self.bot_day:
            self.bot_day, self.bot_day_experience = day, 0
        experience = min(play.experience_due, DAILY_CAP - self.bot_day_experience)
        self.bot_day_experience += experience
        return experience
