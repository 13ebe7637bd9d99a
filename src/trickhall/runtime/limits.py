"""Rate limits kept in one process's memory."""

import time


class TokenBucket:
    """Allows `burst` actions at once, and `per_second` in the long run."""

    __slots__ = ("_allowance", "_burst", "_counted_at", "_per_second")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._allowance = burst
        self._counted_at = time.monotonic()

    def take(self) -> float:
        """Counts one action and returns 0, or returns the seconds to wait and counts nothing."""
        now = time.monotonic()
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
