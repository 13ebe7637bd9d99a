"""What every stream of the lobby does: it shows its player as online, and ends with their right."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from grpc import StatusCode

from trickhall.runtime.rpc import Call
from trickhall.wire.refusal import Refusal

from .changes import Changes
from .players.players import Players
from .social.presence import Presence


class Streams:
    def __init__(self, changes: Changes, presence: Presence, players: Players) -> None:
        self.changes = changes
        self._presence = presence
        self._players = players

    @contextmanager
    def open(self, call: Call, *topics: str) -> Iterator[Callable[[], Awaitable[set[str]]]]:
        """Gives a function that waits for the next changed topics; the first time, for none."""
        assert call.caller is not None
        account, expires_at = f"account:{call.player_id}", call.caller.expires_at

        async def next_changes() -> set[str]:
            try:
                async with asyncio.timeout(expires_at and expires_at - time.time()):
                    changed = await subscription.next()
            except TimeoutError:
                message = "the token has expired"
                raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_EXPIRED", message) from None
            if account in changed:
                await self._players.caller(call)
            return changed

        with (
            self._presence.online(call.player_id),
            self.changes.subscribe(account, *topics) as subscription,
        ):
            yield next_changes
