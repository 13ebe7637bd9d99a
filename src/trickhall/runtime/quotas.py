"""How many calls and streams may be open at once on one replica of one service."""

from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from grpc import StatusCode

from trickhall.wire.refusal import Refusal, rate_limited

from .tokens import PLAYER_ROLES, Caller

RETRY_SECONDS = 0.5


class Crowd(Enum):
    """Each has caps of its own, so that none can keep another out."""

    PLAYERS = auto()
    STAFF = auto()
    """Operators, analysts and the other services."""
    STRANGERS = auto()
    """Callers with no token, who are told apart by their addresses."""

    @classmethod
    def of(cls, caller: Caller | None) -> "Crowd":
        if caller is None:
            return cls.STRANGERS
        return cls.PLAYERS if caller.role in PLAYER_ROLES else cls.STAFF


class Cap(NamedTuple):
    each: int
    in_all: int


class Quota:
    def __init__(self, what: str, cap: Cap) -> None:
        self._what = what
        self._cap = cap
        self._open = Counter[str]()
        self._total = 0

    def take(self, who: str) -> None:
        if self._open[who] >= self._cap.each:
            raise self._too_many(f"you may have {self._cap.each} {self._what} open at once")
        if self._total >= self._cap.in_all:
            message = f"the server has all the {self._what} open that it can take"
            raise Refusal(StatusCode.UNAVAILABLE, "TRY_AGAIN", message, RETRY_SECONDS)
        self._open[who] += 1
        self._total += 1

    def give_back(self, who: str) -> None:
        self._total -= 1
        self._open[who] -= 1
        if not self._open[who]:
            del self._open[who]

    def _too_many(self, message: str) -> Refusal:
        return Refusal(StatusCode.RESOURCE_EXHAUSTED, "TOO_MANY_STREAMS", message)


class _CallQuota(Quota):
    def _too_many(self, message: str) -> Refusal:
        """Calls end by themselves, so the caller need only wait."""
        return rate_limited(message, RETRY_SECONDS)


class Quotas:
    def __init__(self, max_streams: int) -> None:
        self.calls: dict[Crowd, Quota] = {
            Crowd.PLAYERS: _CallQuota("calls", Cap(256, 4000)),
            Crowd.STAFF: _CallQuota("calls", Cap(2000, 4000)),
            # One address may be a whole school.
            Crowd.STRANGERS: _CallQuota("calls", Cap(2000, 4000)),
        }
        self.streams = {
            Crowd.PLAYERS: Quota("streams", Cap(32, max_streams)),
            Crowd.STAFF: Quota("streams", Cap(256, 1000)),
            Crowd.STRANGERS: Quota("streams", Cap(32, 1000)),
        }
        self.exports = {
            Crowd.PLAYERS: Quota("exports", Cap(4, 64)),
            Crowd.STAFF: Quota("exports", Cap(16, 64)),
            Crowd.STRANGERS: Quota("exports", Cap(4, 64)),
        }
        """For streams that send as fast as they are read, and so hold a large message each."""
