"""A player's experience, statistics and achievements, from their own plays in order."""

from dataclasses import dataclass, field
from math import isqrt

from .achievements import BY_FEAT
from .feats import Feat, Tally
from .ladders import game_of
from .plays import Play

FOR_A_MATCH = 20
FOR_A_DEAL = 10
MOST_DEALS = 20
DAILY_CAP_AGAINST_BOTS = 1000
LEVEL_STEP = 100
"""Level 2 takes this much, and each level takes this much more than the one before."""


def experience_for(tally: Tally) -> int:
    """Before the daily cap. A win is worth half as much again."""
    if "finished" not in tally:
        return 0
    earned = FOR_A_MATCH + FOR_A_DEAL * min(tally["deals"], MOST_DEALS)
    return earned + earned // 2 if "wins" in tally else earned


def experience_at(level: int) -> int:
    return LEVEL_STEP * level * (level - 1) // 2


def level_at(experience: int) -> int:
    return (1 + isqrt(1 + 8 * (experience // LEVEL_STEP))) // 2


@dataclass(slots=True)
class Career:
    experience: int = 0
    bot_day: int = 0
    """The ordinal of the latest day with a match against bots."""
    bot_day_experience: int = 0
    streak: int = 0
    best_streak: int = 0
    tallies: dict[int, Tally] = field(default_factory=dict)
    """By game."""
    earned: dict[str, int] = field(default_factory=dict)
    """When each achievement was earned, in Unix time."""

    def add(self, play: Play) -> None:
        """Counts the player's next play, and notes on it what it gained them."""
        play.experience_gained = self._within_cap(play, experience_for(play.tally))
        play.experience_after = self.experience = self.experience + play.experience_gained
        play.achievements = []
        if not play.tally:
            return
        tally = self.tallies.setdefault(game_of(play.ladder), {})
        for feat, times in play.tally.items():
            tally[feat] = tally.get(feat, 0) + times
            if feat in BY_FEAT:
                self._award(feat, play)
        self.streak = self.streak + 1 if "wins" in play.tally else 0
        if self.streak > self.best_streak:
            self.best_streak = self.streak
            self._award("best_streak", play)
        play.achievements.sort()

    def count(self, feat: Feat) -> int:
        """In both games together."""
        if feat == "best_streak":
            return self.best_streak
        total = 0
        for tally in self.tallies.values():
            total += tally.get(feat, 0)
        return total

    def _within_cap(self, play: Play, experience: int) -> int:
        if not play.against_bots or not experience:
            return experience
        # Replicas' clocks differ, so a result may be dated just before the one that it follows.
        if (day := play.ended_at.toordinal()) > self.bot_day:
            self.bot_day, self.bot_day_experience = day, 0
        experience = min(experience, DAILY_CAP_AGAINST_BOTS - self.bot_day_experience)
        self.bot_day_experience += experience
        return experience

    def _award(self, feat: Feat, play: Play) -> None:
        for achievement in BY_FEAT[feat]:
            if achievement.id not in self.earned and self.count(feat) >= achievement.goal:
                self.earned[achievement.id] = int(play.ended_at.timestamp())
                play.achievements.append(achievement.id)
