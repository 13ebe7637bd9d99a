"""Tables that wait to be read again."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from itertools import islice
from uuid import UUID


class Backlog:
    """Holds each table once, in the order in which they came."""

    def __init__(self) -> None:
        self._ids: dict[UUID, None] = {}
        self._filled = asyncio.Event()

    def add(self, ids: Iterable[UUID]) -> None:
        self._ids.update(dict.fromkeys(ids))
        self._filled.set()

    @asynccontextmanager
    async def take(self, most: int) -> AsyncIterator[list[UUID]]:
        """If the work fails, they wait again."""
        while not self._ids:
            self._filled.clear()
            await self._filled.wait()
        taken = list(islice(self._ids, most))
        for table_id in taken:
            del self._ids[table_id]
        try:
            yield taken
        except Exception:
            self.add(taken)
            raise
