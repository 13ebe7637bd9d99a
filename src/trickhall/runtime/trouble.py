"""Reports a failure that repeats when it begins, now and then, and when it ends."""

import time

import structlog

REMINDER_SECONDS = 300

log = structlog.get_logger()


def cause_of(error: BaseException) -> str:
    """Not its `repr`, which for some libraries' errors is only the name of a class."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")


class Trouble:
    def __init__(self, event: str, **about: object) -> None:
        self._event = event
        self._about = about
        self._told_at: dict[type, float] = {}

    def report(self, error: BaseException) -> None:
        now = time.monotonic()
        if now > self._told_at.get(type(error), -REMINDER_SECONDS) + REMINDER_SECONDS:
            self._told_at[type(error)] = now
            log.warning(self._event, cause=cause_of(error), **self._about)

    def end(self) -> None:
        if self._told_at:
            self._told_at.clear()
            log.info("a trouble is over", trouble=self._event, **self._about)
