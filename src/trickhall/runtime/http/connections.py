"""The HTTP port's connections: how many there may be, and how much each may make us hold."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, cast

from aiohttp import web
from aiohttp.http import HttpProcessingError, RawRequestMessage
from aiohttp.web_protocol import ERROR

from trickhall.wire.refusal import Refusal, bad_request

from ..addresses import ProxySettings
from ..listening import MAX_REQUEST_BYTES
from .refusals import as_response
from .shares import Shares

IDLE_SECONDS = 75
# Input that has not been dealt with. Any connection may hold a little; more comes out of a pool.
OWN_INPUT = 8 << 10
MOST_INPUT = 2 * MAX_REQUEST_BYTES
POOLED_INPUT = 64 << 20
# Time to refuse a request whose rest is thrown away.
PARTING_SECONDS = 1


class Server(web.Server):
    def __init__(
        self,
        serve: Callable[[web.BaseRequest], Awaitable[web.StreamResponse]],
        proxies: ProxySettings,
        most_connections: int,
        stall_seconds: float,
    ) -> None:
        super().__init__(serve, request_factory=_request)
        self.stall_seconds = stall_seconds
        self.pooled_input = POOLED_INPUT
        self._proxies = proxies
        self._room = most_connections
        self._by_address = Shares("connections", "", most_connections * 2 // 3)

    def new_line(self) -> "Line":
        return Line(self)

    def admit(self, peer: str) -> bool:
        """A gateway's connections are those of all its clients."""
        if not self._room:
            return False
        if not self._proxies.trusts(peer):
            try:
                self._by_address.take(peer)
            except Refusal:
                return False
        self._room -= 1
        return True

    def see_off(self, peer: str) -> None:
        self._room += 1
        if not self._proxies.trusts(peer):
            self._by_address.give_back(peer)


def _request(message: RawRequestMessage, *parts: Any) -> web.BaseRequest:
    payload, protocol, writer, task = parts
    loop = asyncio.get_running_loop()

    def made_of(head: RawRequestMessage) -> web.BaseRequest:
        return web.BaseRequest(
            head, payload, protocol, writer, task, loop, client_max_size=MAX_REQUEST_BYTES
        )

    # aiohttp's parser lets through a CONNECT with no target, and a host that is not valid IDNA.
    try:
        return made_of(ERROR if message.url is None else message)
    except ValueError:
        return made_of(ERROR)


class Line(asyncio.Protocol):
    """One connection and its limits. What speaks on it is HTTP, and later perhaps a WebSocket."""

    __slots__ = (
        "_input",
        "_is_admitted",
        "_server",
        "_unblocked",
        "_watchdog",
        "is_blocked",
        "is_overrun",
        "peer",
        "speaker",
        "wire",
    )

    def __init__(self, server: Server) -> None:
        self.speaker: asyncio.Protocol = Requests(server, self)
        self.is_overrun = False
        self.is_blocked = False
        """Output is waiting that the system would not take."""
        self._server = server
        self._input = 0

    async def unblocked(self) -> None:
        while self.is_blocked:
            await self._unblocked.wait()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.wire = cast(asyncio.Transport, transport)
        # So that any output which the system will not take starts the watch for a stall.
        self.wire.set_write_buffer_limits(high=1, low=0)
        self.peer: str = (transport.get_extra_info("peername") or [""])[0]
        self._is_admitted = self._server.admit(self.peer)
        self.speaker.connection_made(transport)
        if not self._is_admitted:
            self.wire.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.speaker.connection_lost(exc)
        del self.speaker  # It refers to us, and a cycle would wait for the collector.
        if self._is_admitted:
            self._server.see_off(self.peer)
        self.hold(0)
        self._unblock()

    def eof_received(self) -> None:
        """A client that has finished sending has left."""

    def data_received(self, data: bytes) -> None:
        if self.is_overrun:
            return
        if self._input + len(data) <= OWN_INPUT:
            self._input += len(data)
            self.speaker.data_received(data)
            return
        most = min(MOST_INPUT, max(self._input, OWN_INPUT) + self._server.pooled_input)
        taken = data[: most - self._input]
        self.hold(self._input + len(taken))
        self.speaker.data_received(taken)
        if len(taken) < len(data):
            self.is_overrun = True
            asyncio.get_running_loop().call_later(PARTING_SECONDS, self.wire.abort)

    def dealt_with(self, size: int) -> None:
        self.hold(self._input - size if self._input > size else 0)

    def hold(self, size: int) -> None:
        if size > OWN_INPUT or self._input > OWN_INPUT:
            self._server.pooled_input += max(self._input, OWN_INPUT) - max(size, OWN_INPUT)
        self._input = size

    def pause_writing(self) -> None:
        self.is_blocked, self._unblocked = True, asyncio.Event()
        self._watch_output(None)
        self.speaker.pause_writing()

    def resume_writing(self) -> None:
        self._unblock()
        self.speaker.resume_writing()

    def _watch_output(self, unsent_before: int | None) -> None:
        """A slow reader is served to the end. One that takes nothing at all is dropped."""
        unsent = self.wire.get_write_buffer_size()
        if unsent_before is not None and unsent >= unsent_before:
            self.wire.abort()
        else:
            loop, seconds = asyncio.get_running_loop(), self._server.stall_seconds
            self._watchdog = loop.call_later(seconds, self._watch_output, unsent)

    def _unblock(self) -> None:
        if self.is_blocked:
            self._watchdog.cancel()
            self._unblocked.set()
            self.is_blocked = False


class Requests(web.RequestHandler):
    """HTTP on a line."""

    def __init__(self, server: Server, line: Line) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]
            keepalive_timeout=IDLE_SECONDS,
            auto_decompress=False,
        )
        self.line = line
        self.streaming: asyncio.Task[Any] | None = None
        """It is cancelled if the client leaves. A call, on the other hand, runs to its end."""

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        if self.streaming is not None:
            self.streaming.cancel()

    def give_way_to(self, speaker: asyncio.Protocol) -> None:
        """Leaves the line open, and keeps nothing of HTTP for the hours that it may yet last."""
        early = self._message_tail
        self.transport = None
        self.connection_lost(None)
        self.line.speaker = speaker
        self.line.hold(len(early))
        self.line.wire.resume_reading()
        speaker.data_received(early)

    async def finish_response(
        self, request: web.BaseRequest, resp: web.StreamResponse, start_time: float | None
    ) -> tuple[web.StreamResponse, bool]:
        if self.transport is None:
            return resp, True
        # No browser or gateway pipelines, and it would buy many answers with one small write.
        if self.line.is_overrun or self._messages or self._message_tail:
            resp.force_close()
        else:
            self.line.hold(0)
        return await super().finish_response(request, resp, start_time)

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        """What is not HTTP is the sender's fault, and nothing for the log."""
        if not isinstance(exc, HttpProcessingError):
            return super().handle_error(request, status, exc, message)
        response = as_response(bad_request(f"that is not an HTTP request: {exc.message!a}"))
        response.force_close()
        return response


def speaker_of(request: web.BaseRequest) -> Requests:
    return cast(Requests, request.protocol)
