"""What every stream gets without asking: a heartbeat, and an end if its reader stalls."""

import asyncio
import gc
from collections.abc import AsyncGenerator, Coroutine
from contextlib import aclosing, suppress
from typing import Any, NamedTuple, TypeAlias

import grpc
from google.protobuf.message import Message

from trickhall.wire.refusal import too_slow

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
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
    "trickhall.voice.v1.CallService.JoinCall": StreamKind(repeats="state"),
    "trickhall.voice.v1.ChatService.WatchChat": StreamKind(repeats="state"),
}


def serialized(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


class Outlet:
    """One stream's way out. A timer looks at it now and then, so a message costs nothing more."""

    def __init__(self, context: Context, kind: StreamKind, beat_seconds: float) -> None:
        self._context = context
        self._kind = kind
        self._beat_seconds = beat_seconds
        self._heartbeat: bytes | None = None
        self._is_quiet = True
        self._writing = asyncio.Lock()
        self._beating: asyncio.Task[None] | None = None
        self._last_write: object = None
        self._beats_stalled = 0
        self._stall = asyncio.timeout(None)

    async def carry(self, work: Responses | Work) -> None:
        """Work that writes to the context by itself sends its own heartbeats."""
        self._work = self._send_all(work) if isinstance(work, AsyncGenerator) else work
        self._look_later()
        try:
            async with self._stall:
                await self._work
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
                    await self._context.write(data)

    async def _beat(self) -> None:
        async with self._writing:
            with suppress(grpc.aio.BaseError):  # The client has gone.
                await self._context.write(self._heartbeat or b"")

    def _look_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._beat_seconds, self._look)

    def _look(self) -> None:
        beat = self._beating.get_coro() if self._beating and not self._beating.done() else None
        write = _write_awaited_by(beat) or _write_awaited_by(self._work)
        self._beats_stalled = self._beats_stalled + 1 if write and write is self._last_write else 0
        self._last_write = write
        if self._beats_stalled == BEATS_TO_STALL:
            self._stall.reschedule(0)
            return
        if self._is_quiet and self._heartbeat is not None and not (write or beat):
            self._beating = asyncio.create_task(self._beat())
        self._is_quiet = True
        self._look_later()


def _has(response: Message | bytes, field: str) -> bool:
    return isinstance(response, Message) and any(f.name == field for f, _ in response.ListFields())


def _write_awaited_by(work: object) -> object:
    """The write that a coroutine is waiting on, however deep down, or None."""
    while (awaited := getattr(work, "cr_await", None)) is not None:
        work = awaited
    # gRPC's coroutines are compiled, and are awaited through a wrapper that has no attributes.
    names = (getattr(inner, "__qualname__", "") for inner in gc.get_referents(work))
    return work if "_ServicerContext.write" in names else None
