"""What every stream gets without asking: a heartbeat, and an end if its reader stalls."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine
from contextlib import aclosing, suppress
from typing import Any, NamedTuple, TypeAlias

from google.protobuf.message import Message

from trickhall.wire.refusal import too_slow

from .exchange import ClientGone, Exchange

Work: TypeAlias = Coroutine[Any, Any, None]
Responses: TypeAlias = AsyncGenerator[Message | bytes, None]

BEATS_TO_STALL = 4


class StreamKind(NamedTuple):
    repeats: str | None = None
    """The heartbeat is the last message with this field, in place of an empty one."""
    has_heartbeat: bool = True
    is_export: bool = False


# Where released clients would take an empty message for news, they hear again what they know.
KINDS = {
    "grpc.health.v1.Health.Watch": StreamKind(repeats="status"),
    "grpc.reflection.v1alpha.ServerReflection.ServerReflectionInfo": StreamKind(
        has_heartbeat=False
    ),
    "trickhall.lobby.v1.DataService.ExportData": StreamKind(is_export=True),
    "trickhall.lobby.v1.MatchmakingService.WatchQueue": StreamKind(repeats="status"),
    "trickhall.lobby.v1.RoomService.WatchRoom": StreamKind(repeats="room"),
    "trickhall.lobby.v1.SocialService.WatchNotifications": StreamKind(repeats="invitations"),
    "trickhall.replay.v1.ReplayService.ExportMatches": StreamKind(
        has_heartbeat=False, is_export=True
    ),
    "trickhall.replay.v1.ResultsService.FollowResults": StreamKind(is_export=True),
    "trickhall.voice.v1.CallService.JoinCall": StreamKind(repeats="state"),
    "trickhall.voice.v1.ChatService.WatchChat": StreamKind(repeats="state"),
}


def serialized(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


class Outlet:
    """One stream's way out. A timer looks at it now and then, so a message costs nothing more."""

    def __init__(self, exchange: Exchange, kind: StreamKind, beat_seconds: float) -> None:
        self._exchange = exchange
        self._kind = kind
        self._beat_seconds = beat_seconds
        self._heartbeat: bytes | None = None
        self._is_quiet = True
        self._writing = asyncio.Lock()
        self._beating: asyncio.Task[None] | None = None
        self._writes_seen = 0
        self._beats_stalled = 0
        self._stall = asyncio.timeout(None)

    async def carry(self, work: Responses | Work) -> None:
        """Work that writes to the exchange by itself sends its own heartbeats."""
        self._look_later()
        try:
            async with self._stall:
                await (self._send_all(work) if isinstance(work, AsyncGenerator) else work)
        except TimeoutError:
            if self._stall.expired():
                raise too_slow() from None
            raise
        finally:
            self._timer.cancel()
            if self._beating is not None:
                self._beating.cancel()

    async def _send_all(self, responses: Responses) -> None:
        repeats = self._kind.repeats
        if repeats is None and self._kind.has_heartbeat:
            self._heartbeat = b""
        async with aclosing(responses):
            async for response in responses:
                data = serialized(response)
                if repeats and _has(response, repeats):
                    self._heartbeat = data
                self._is_quiet = False
                async with self._writing:
                    await self._exchange.write(data)

    async def _beat(self) -> None:
        async with self._writing:
            with suppress(ClientGone):
                await self._exchange.write(self._heartbeat or b"")

    def _look_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._beat_seconds, self._look)

    def _look(self) -> None:
        exchange = self._exchange
        is_stuck = exchange.is_writing and exchange.writes == self._writes_seen
        self._beats_stalled = self._beats_stalled + 1 if is_stuck else 0
        self._writes_seen = exchange.writes if exchange.is_writing else 0
        if self._beats_stalled == BEATS_TO_STALL:
            self._stall.reschedule(0)
            return
        if self._is_quiet and self._heartbeat is not None and not exchange.is_writing:
            self._beating = asyncio.create_task(self._beat())
        self._is_quiet = True
        self._look_later()


def _has(response: Message | bytes, field: str) -> bool:
    return isinstance(response, Message) and any(f.name == field for f, _ in response.ListFields())
