"""Keeps this release's figures from being served before they have caught up with the first's.

After an upgrade they are worked out from the start of the log. After a rollback and another
upgrade, they go on from where they stopped.
"""

from collections.abc import Awaitable, Callable

from trickhall.runtime.database import DATABASE_DOWN, Pool
from trickhall.runtime.feeds import RESULTS_FEED

POSITION_NAME = f"{RESULTS_FEED.name} v2"


class Takeover:
    def __init__(self, pool: Pool, catch_up: Callable[[], Awaitable[None]]) -> None:
        self._pool = pool
        self._catch_up = catch_up
        self._goal: tuple[int, ...] | None = None
        self._done = False

    async def is_done(self) -> bool:
        if not self._done:
            # The first release may still be running, and must not be chased.
            self._goal = self._goal or await self._position(RESULTS_FEED.name)
            self._done = await self._position(POSITION_NAME) >= self._goal
        return self._done

    async def is_ready(self) -> bool:
        """`is_done` as a health check. While it fails, a rollout keeps the old replicas."""
        try:
            return await self.is_done()
        except DATABASE_DOWN:
            return False

    async def wait(self) -> None:
        """Refuses with TRY_AGAIN if it would be more than a moment."""
        if not await self.is_done():
            await self._catch_up()

    async def _position(self, name: str) -> tuple[int, ...]:
        query = "SELECT epoch, sequence FROM feed_positions WHERE name = $1"
        return tuple(await self._pool.fetchrow(query, name) or (1, 0))
