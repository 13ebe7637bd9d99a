"""Times and spans of time, as people type them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from trickhall.errors import TrickhallError

_SPAN = re.compile(r"(\d+(?:\.\d+)?) ?([a-z]+)")
_UNITS = {
    **dict.fromkeys(("s", "sec", "second", "seconds"), "seconds"),
    **dict.fromkeys(("m", "min", "minute", "minutes"), "minutes"),
    **dict.fromkeys(("h", "hour", "hours"), "hours"),
    **dict.fromkeys(("d", "day", "days"), "days"),
    **dict.fromkeys(("w", "week", "weeks"), "weeks"),
}
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}


def parse_span(text: str) -> timedelta | None:
    """Reads `24h`, `90 min` or `7 days`."""
    if (span := _SPAN.fullmatch(" ".join(text.lower().split()))) and span[2] in _UNITS:
        with suppress(OverflowError):
            return timedelta(**{_UNITS[span[2]]: float(span[1])})
    return None


def parse_time(text: str, now: datetime) -> datetime:
    """A span counts back from `now`. Days, and times with no offset, are UTC's."""
    plain, now = " ".join(text.lower().split()), now.astimezone(UTC)
    if plain == "now":
        return now
    if plain in _DAYS_AHEAD:
        midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
        return midnight + timedelta(days=_DAYS_AHEAD[plain])
    try:
        if (span := parse_span(plain.removesuffix(" ago"))) is not None:
            return now - span
        moment = datetime.fromisoformat(plain.removesuffix("utc").strip().upper())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        examples = "2027-01-02, 2027-01-02T15:04+02:00, 24h or yesterday"
        raise TrickhallError(f"cannot read the time {text!r}; write it like {examples}") from None
