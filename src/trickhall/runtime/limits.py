"""Rate limits kept in one process's memory."""

import math
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from cachetools import LRUCache
from pydantic import Field

from trickhall.wire.refusal import Refusal, rate_limited

from .settings import Settings

REMEMBERED_KEYS = 50_000


class TokenBucket:
    """Allows `burst` actions at once, and `per_second` in the long run."""

    __slots__ = ("_allowance", "_burst", "_counted_at", "_per_second")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._allowance = burst
        self._counted_at = -math.inf

    def take(self) -> float:
        return self.take_at(time.monotonic())

    def take_at(self, now: float) -> float:
        """Counts one action and returns 0, or returns the seconds to wait and counts nothing."""
        earned = (now - self._counted_at) * self._per_second
        self._allowance = min(self._burst, self._allowance + earned)
        self._counted_at = now
        if self._allowance < 1:
            return (1 - self._allowance) / self._per_second
        self._allowance -= 1
        return 0.0

    def give_back(self) -> None:
        """Undoes a `take` whose action turned out not to count."""
        self._allowance = min(self._burst, self._allowance + 1)


class Limit:
    """A bucket for each player or address."""

    def __init__(self, what: str, burst: float, per_second: float) -> None:
        self._what = what
        self._burst = burst
        self._per_second = per_second
        self._buckets = LRUCache[Hashable, TokenBucket](REMEMBERED_KEYS)

    def count(self, key: Hashable) -> TokenBucket:
        if (bucket := self._buckets.get(key)) is None:
            bucket = self._buckets[key] = TokenBucket(self._per_second, self._burst)
        if wait := bucket.take():
            raise rate_limited(f"too many {self._what}; try again in {wait + 0.5:.0f} s", wait)
        return bucket

    @contextmanager
    def count_refusals(self, key: Hashable, reason: str) -> Iterator[None]:
        """Counts first and gives back after, so that guesses made at once all count."""
        bucket, guessed_wrong = self.count(key), False
        try:
            yield
        except Refusal as refusal:
            guessed_wrong = refusal.reason == reason
            raise
        finally:
            if not guessed_wrong:
                bucket.give_back()


class LimitSettings(Settings):
    rate_limit_factor: float = Field(
        1, gt=0, description="Multiplies the burst and the rate of each of their limits."
    )

    def limit(self, what: str, burst: float, per_second: float) -> Limit:
        factor = self.rate_limit_factor
        return Limit(what, max(1, burst * factor), per_second * factor)
