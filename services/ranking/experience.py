"""What a match is worth in experience, and the levels that it leads to."""

from math import isqrt

FOR_A_MATCH = 20
FOR_A_DEAL = 10
MOST_DEALS = 20
USUAL_DEALS = 6
"""What a sealed match counts as, if its real length would tell of its cards."""
DAILY_CAP = 1000
"""For matches in which no person really played on another side."""
LEVEL_STEP = 100
"""Level 2 takes this much, and each level takes this much more than the one before."""


def experience_for(deals: int, won: bool, trifle: bool = False) -> int:
    """Before the daily cap. A win is worth half as much again."""
    earned = (0 if trifle else FOR_A_MATCH) + FOR_A_DEAL * min(deals, MOST_DEALS)
    return earned + earned // 2 if won else earned


def experience_at(level: int) -> int:
    return LEVEL_STEP * level * (level - 1) // 2


def level_at(experience: int) -> int:
    return (1 + isqrt(1 + 8 * (experience // LEVEL_STEP))) // 2
