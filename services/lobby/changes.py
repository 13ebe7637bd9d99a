"""Tells this replica's streams what has changed, whichever replica changed it.

The database's triggers announce topics such as `room:ID`. A stream then reads the present state,
so announcements may be merged, and after losing some it is enough to wake everyone.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from trickhall.runtime.primary import find_primary, require_writable
from trickhall.runtime.trouble import Trouble

CHANNEL = "trickhall_lobby"
PING_SECONDS = 3.0

T = TypeVar("T")


class Subscription:
    def __init__(self, topics: Iterable[str]) -> None:
        self._changed = set(topics)
        self._news = asyncio.Event()
        self._news.set()

    def tell(self, topic: str) -> None:
        self._changed.add(topic)
        self._news.set()

    async def next(self) -> set[str]:
        """The topics that changed since the last call; all of them the first time."""
        await self._news.wait()
        self._news.clear()
        changed, self._changed = self._changed, set()
        return changed


class Changes:
    def __init__(self, database_url: str) -> None:
        self._database_url = database_url
        self._subscriptions: dict[str, set[Subscription]] = {}
        self._reads: dict[str, asyncio.Future[Any]] = {}

    @contextmanager
    def subscribe(self, *topics: str) -> Iterator[Subscription]:
        """A topic with no id, such as `room`, stands for all of its kind."""
        subscription = Subscription(topics)
        for topic in topics:
            self._subscriptions.setdefault(topic, set()).add(subscription)
        try:
            yield subscription
        finally:
            for topic in topics:
                self._subscriptions[topic].discard(subscription)
                if not self._subscriptions[topic]:
                    del self._subscriptions[topic]

    async def read_together(self, topic: str, read: Callable[[], Awaitable[T]]) -> T:
        """Lets the subscribers that one announcement woke share one read."""

        def forget(done: asyncio.Future[Any]) -> None:
            if self._reads.get(topic) is done:
                del self._reads[topic]

        if topic not in self._reads:
            self._reads[topic] = asyncio.ensure_future(read())
            self._reads[topic].add_done_callback(forget)
        result: T = await asyncio.shield(self._reads[topic])
        return result

    async def listen(self) -> None:
        """Returns or raises when the connection is lost."""
        trouble = Trouble("cannot listen for changes")
        _, connection = await find_primary(
            self._database_url, "trickhall lobby listener", trouble.report
        )
        trouble.end()
        try:
            lost = asyncio.Event()
            connection.add_termination_listener(lambda _: lost.set())
            await connection.add_listener(CHANNEL, lambda *notice: self._tell(str(notice[-1])))
            for topic in self._subscriptions:
                self._tell(topic)
            while not lost.is_set():
                await require_writable(connection, PING_SECONDS)
                with suppress(TimeoutError):
                    await asyncio.wait_for(lost.wait(), PING_SECONDS)
        finally:
            connection.terminate()

    def _tell(self, topic: str) -> None:
        self._reads.pop(topic, None)
        for wanted in {topic, topic.partition(":")[0]}:
            for subscription in self._subscriptions.get(wanted, ()):
                subscription.tell(topic)
