"""Weeks and seasons, each named by its first day in UTC."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from trickhall.wire.refusal import bad_request

_DAY = 24 * 3600
_SEASON_IDS = (
    re.compile(r"(?P<year>[1-9][0-9]{3})[-/ ]*q(?P<quarter>[1-4])"),
    re.compile(r"q(?P<quarter>[1-4])[-/ ]*(?P<year>[1-9][0-9]{3})"),
)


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


def season_at(unix_time: int) -> date:
    return season_of(date(1970, 1, 1) + timedelta(unix_time // _DAY))


def this_season() -> date:
    return season_of(datetime.now(UTC).date())


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def season_id(season: date) -> str:
    return f"{season.year}-Q{season.month // 3 + 1}"


def season_named(text: str, current: date) -> date:
    """One that has begun, by its id or as `last`."""
    typed = text.strip().lower()
    if typed == "last":
        return season_before(current)
    for form in _SEASON_IDS:
        if found := form.fullmatch(typed):
            season = date(int(found["year"]), 3 * int(found["quarter"]) - 2, 1)
            if season > current:
                raise bad_request(f"season {season_id(season)} has not begun")
            return season
    raise bad_request(f"season must be a year and a quarter, as in {season_id(current)}, or last")
