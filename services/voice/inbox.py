"""The bounded queue between a table and one of its streams."""

import asyncio
from collections import deque
from uuid import UUID

from trickhall.api.voice.v1.news_pb2 import News
from trickhall.wire.refusal import try_again

MAX_WAITING = 1000


class Inbox:
    """What one stream has yet to send."""

    __slots__ = ("_arrived", "_news", "broken", "player_id", "session_id")

    def __init__(self, player_id: UUID, session_id: str | None) -> None:
        self.player_id = player_id
        self.session_id = session_id
        """Set for a call's stream, and None for a chat's."""
        self.broken = False
        self._news: deque[News | None] = deque([None])
        self._arrived = asyncio.Event()

    def begin_with(self, missed: list[News]) -> None:
        """Puts what came before the inbox was opened ahead of all else but the first state."""
        self._news.extendleft([*reversed(missed), None])

    def put(self, news: News | None) -> None:
        """None says that the table's state may have changed."""
        if len(self._news) >= MAX_WAITING:
            self.broken = True
        elif news or not self._news or self._news[-1]:
            self._news.append(news)
        self._arrived.set()

    async def get(self) -> News | None:
        while not self._news:
            self._arrived.clear()
            await self._arrived.wait()
        if self.broken:
            raise try_again("the stream has fallen behind; open it again")
        return self._news.popleft()
