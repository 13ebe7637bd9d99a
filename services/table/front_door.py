"""Knows whether players could come in, since their silence looks the same whoever is to blame."""

import asyncio
import math
import ssl
import time
from collections.abc import Callable
from pathlib import Path

import aiohttp

from trickhall.runtime.trouble import Trouble

KNOCK_SECONDS, PATIENCE = 1.0, 2.0
OUTAGE_SECONDS = 5.0
"""A longer gap between answers is an outage, after which every clock starts afresh."""
LONGEST_WAIT = 600.0
"""The fault may be on table's own way to the door, and must not stop clocks for ever."""


def _is_outage(silence: float) -> bool:
    return OUTAGE_SECONDS < silence < LONGEST_WAIT


class FrontDoor:
    def __init__(self) -> None:
        self._answered_at = self._reopened_at = -math.inf

    def open_at(self, now: float) -> float:
        """A moment at which browsers could come in. Any, if nothing is known of the door."""
        return self._answered_at if now - self._answered_at < LONGEST_WAIT else math.inf

    def shut_at(self, now: float) -> float:
        """The latest moment at which an outage was going on."""
        return now if _is_outage(now - self._answered_at) else self._reopened_at

    def answered(self, asked_at: float) -> bool:
        """Returns whether an outage is over."""
        before, self._answered_at = self._answered_at, asked_at
        if was_shut := _is_outage(asked_at - before):
            self._reopened_at = asked_at
        return was_shut

    async def watch(self, url: str, authority: Path | None, reopened: Callable[[], None]) -> None:
        trouble, tls = Trouble("browsers cannot come in", url=url), ssl.create_default_context()
        if authority:
            tls.load_verify_locations(authority)
        timeout = aiohttp.ClientTimeout(PATIENCE)
        async with aiohttp.ClientSession(url, timeout=timeout, raise_for_status=True) as http:
            while True:
                asked_at = time.monotonic()
                try:
                    async with http.get("/healthz", ssl=tls, allow_redirects=False):
                        trouble.end()
                        if self.answered(asked_at):
                            reopened()
                except (aiohttp.ClientError, TimeoutError) as error:
                    trouble.report(error)
                await asyncio.sleep(KNOCK_SECONDS)
