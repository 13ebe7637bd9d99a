"""The HTTP server's connections: how many there may be, and how much each may make us hold."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any, cast

from aiohttp import web
from aiohttp.http import HttpProcessingError, RawRequestMessage
from aiohttp.web_protocol import ERROR

from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.listening import MAX_REQUEST_BYTES
from trickhall.wire.refusal import Refusal, bad_request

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
        self._in_all = Shares("connections", "", most_connections)
        self._by_address = Shares("connections", "", most_connections * 2 // 3)

    def __call__(self) -> "Connection":
        return Connection(self)

    def admit(self, peer: str) -> ExitStack:
        """A place, until it is closed. A gateway's connections are those of all its clients."""
        with ExitStack() as place:
            place.enter_context(self._in_all.one_for(""))
            if not self._proxies.trusts(peer):
                place.enter_context(self._by_address.one_for(peer))
            return place.pop_all()


def _request(message: RawRequestMessage, *parts: Any) -> web.BaseRequest:
    if message.url is None:  # aiohttp's parser lets a CONNECT through with no target.
        message = ERROR
    payload, protocol, writer, task = parts
    loop = asyncio.get_running_loop()
    return web.BaseRequest(
        message, payload, protocol, writer, task, loop, client_max_size=MAX_REQUEST_BYTES
    )


class Connection(web.RequestHandler):
    def __init__(self, server: Server) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]
            keepalive_timeout=IDLE_SECONDS,
            auto_decompress=False,
        )
        self._server = server
        self._place = ExitStack()
        self._input = 0
        self._overrun = False
        self._watchdog: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # aiohttp forgets its own reference on closing, when there may still be output to send.
        self._wire = cast(asyncio.Transport, transport)
        # So that any output which the system will not take starts the watch for a stall.
        self._wire.set_write_buffer_limits(high=1, low=0)
        peer, *_ = transport.get_extra_info("peername") or [""]
        try:
            self._place = self._server.admit(peer)
        except Refusal:
            self._wire.abort()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self._place.close()
        self._hold(0)
        self._stop_watching()

    def data_received(self, data: bytes) -> None:
        if self._overrun:
            return
        most = min(MOST_INPUT, max(self._input, OWN_INPUT) + self._server.pooled_input)
        taken = data[: most - self._input]
        self._hold(self._input + len(taken))
        super().data_received(taken)
        if len(taken) < len(data):
            self._overrun = True
            self._loop.call_later(PARTING_SECONDS, self._wire.abort)

    def dealt_with(self, size: int) -> None:
        self._hold(max(0, self._input - size))

    async def finish_response(
        self, request: web.BaseRequest, resp: web.StreamResponse, start_time: float | None
    ) -> tuple[web.StreamResponse, bool]:
        # No browser or gateway pipelines, and it would buy many answers with one small write.
        if self._overrun or self._messages:
            resp.force_close()
        else:
            self._hold(0)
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

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_output(None)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._stop_watching()

    def _watch_output(self, unsent_before: int | None) -> None:
        """A slow reader is served to the end. One that takes nothing at all is dropped."""
        unsent = self._wire.get_write_buffer_size()
        if unsent_before is not None and unsent >= unsent_before:
            self._wire.abort()
        else:
            seconds = self._server.stall_seconds
            self._watchdog = self._loop.call_later(seconds, self._watch_output, unsent)

    def _stop_watching(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()

    def _hold(self, size: int) -> None:
        self._server.pooled_input += max(self._input, OWN_INPUT) - max(size, OWN_INPUT)
        self._input = size
