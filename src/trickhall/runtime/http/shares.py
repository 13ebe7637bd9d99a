"""How much of something each client address holds at once."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from grpc import StatusCode

from trickhall.wire.refusal import Refusal

from ..addresses import household_of


class Shares:
    def __init__(self, what: str, reason: str, most: int) -> None:
        self._message = f"one address may have {most} {what}"
        self._reason = reason
        self._most = most
        self._held: Counter[str] = Counter()

    def take(self, address: str) -> None:
        holder = household_of(address)
        if self._held[holder] >= self._most:
            raise Refusal(StatusCode.RESOURCE_EXHAUSTED, self._reason, self._message, 1)
        self._held[holder] += 1

    def give_back(self, address: str) -> None:
        holder = household_of(address)
        self._held[holder] -= 1
        if not self._held[holder]:
            del self._held[holder]

    @contextmanager
    def one_for(self, address: str) -> Iterator[None]:
        self.take(address)
        try:
            yield
        finally:
            self.give_back(address)
