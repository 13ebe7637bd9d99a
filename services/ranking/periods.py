"""Weeks and seasons, each named by its first day in UTC."""

from datetime import date, timedelta
from functools import lru_cache


@lru_cache(maxsize=16)
def week_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


@lru_cache(maxsize=16)
def season_of(day: date) -> date:
    return date(day.year, day.month - (day.month - 1) % 3, 1)


def week_after(week: date) -> date:
    return week + timedelta(weeks=1)


def season_after(season: date) -> date:
    return season_of(season + timedelta(days=100))


def season_before(season: date) -> date:
    return season_of(season - timedelta(days=1))
