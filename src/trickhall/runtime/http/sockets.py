"""Streams on a WebSocket, whatever its frames look like.

Each brings its own token in a frame. None is in the URL, which proxies log.
"""

import asyncio
from collections.abc import Callable, Mapping
from typing import ClassVar

from aiohttp import WSCloseCode
from grpc import StatusCode

from trickhall.wire.refusal import Refusal, bad_request, rate_limited

from ..exchange import Exchange
from ..rpc import as_refusal
from .connections import IDLE_SECONDS, MOST_INPUT, Line
from .methods import LARGE_RESPONSE, Method, method_at
from .shares import Shares
from .visitors import Visitor
from .websocket import BINARY, LOOK_SECONDS, TEXT, Outbox, WebSocket

STREAMS_PER_SOCKET = 64


class OpenSockets:
    """All those of a process."""

    def __init__(self, methods: Mapping[str, Method], shares: Shares) -> None:
        self.methods = methods
        self.is_stopping = False
        self.outbox = Outbox()
        self._shares = shares
        self._addresses: dict[Socket, str] = {}

    def add(self, socket: "Socket", address: str) -> None:
        self._shares.take(address)
        self._addresses[socket] = address

    def remove(self, socket: "Socket") -> None:
        self._shares.give_back(self._addresses.pop(socket))

    def close_all(self) -> None:
        """Clients then open theirs again, on another replica or after a restart."""
        for socket in list(self._addresses):
            socket.close(WSCloseCode.SERVICE_RESTART)
            socket.line.wire.close()


class Socket(WebSocket):
    speaks_json: ClassVar[bool] = True

    def __init__(self, line: Line, sockets: OpenSockets, visitor: Visitor) -> None:
        super().__init__(line, sockets.outbox)
        self.streams: dict[int, Stream] = {}
        self.unread_bytes = 0
        """Of requests that their streams have not taken yet."""
        self._sockets = sockets
        self._visitor = visitor
        self._idle_seconds = 0

    def response_prefix(self, number: int) -> bytes:
        raise NotImplementedError

    def tell_end(self, number: int, refusal: Refusal | None) -> None:
        raise NotImplementedError

    def open(self, number: int, path: str, token: str) -> None:
        if number in self.streams:
            self.close(WSCloseCode.PROTOCOL_ERROR)
            return
        if self._sockets.is_stopping:
            self.close(WSCloseCode.SERVICE_RESTART)
            return
        try:
            if len(self.streams) >= STREAMS_PER_SOCKET:
                message = f"one socket may have {STREAMS_PER_SOCKET} streams open"
                raise Refusal(StatusCode.RESOURCE_EXHAUSTED, "TOO_MANY_STREAMS", message)
            method = method_at(self._sockets.methods, path)
            self.streams[number] = Stream(self, number, method, self._visitor.showing(token))
            self._idle_seconds = 0
        except Refusal as refusal:
            self.tell_end(number, refusal)

    def cancel(self, number: int) -> None:
        if stream := self.streams.pop(number, None):
            stream.stop()

    def end(self, stream: "Stream", refusal: Refusal | None) -> None:
        if self.streams.get(stream.number) is stream:
            self.cancel(stream.number)
            self.tell_end(stream.number, refusal)
            if self._sockets.is_stopping:
                self.close(WSCloseCode.SERVICE_RESTART)

    def looked(self) -> None:
        self._idle_seconds = 0 if self.streams else self._idle_seconds + LOOK_SECONDS
        if self._idle_seconds > IDLE_SECONDS - LOOK_SECONDS:
            self.close()

    def closing(self) -> None:
        self._sockets.remove(self)
        for number in list(self.streams):
            self.cancel(number)


class Stream(Exchange):
    __slots__ = (
        "_arrival",
        "_has_asked",
        "_hear",
        "_prefix",
        "_socket",
        "_task",
        "_unread",
        "method",
        "number",
    )

    def __init__(self, socket: Socket, number: int, method: Method, visitor: Visitor) -> None:
        super().__init__(visitor.metadata())
        self.number = number
        self.method = method
        self._socket = socket
        self._prefix = socket.response_prefix(number)
        self._has_asked = False
        self._unread: list[bytes] = []
        self._arrival: asyncio.Future[None] | None = None
        self._hear: Callable[[bytes], None] | None = None
        self._task: asyncio.Task[None] | None = asyncio.create_task(self._serve())

    @property
    def peer(self) -> str:
        return self._socket.line.peer

    def requested(self, request: bytes) -> None:
        if self._hear is not None:
            self._hear(request)
        elif self._has_asked and not self.method.descriptor.client_streaming:
            self._socket.end(self, bad_request(f"{self.method.descriptor.name} takes one request"))
        elif self._socket.unread_bytes > MOST_INPUT:
            self._socket.end(self, rate_limited("requests are coming too fast", 1))
        else:
            self._has_asked = True
            self._unread.append(request)
            self._socket.unread_bytes += _cost_of(request)
            if self._arrival is not None and not self._arrival.done():
                self._arrival.set_result(None)

    def stop(self) -> None:
        task, self._task, self._hear = self._task, None, None
        if task is not None:
            task.cancel()
        while self._unread:
            self._take()

    async def read(self) -> bytes:
        while not self._unread:
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        return self._take()

    async def listen(self, hear: Callable[[bytes], None]) -> None:
        while self._unread:
            hear(self._take())
        if self._task is not None:
            self._hear = hear

    def write_at_once(self, response: bytes) -> bool:
        socket = self._socket
        if socket.line.is_blocked or len(response) > LARGE_RESPONSE or self._task is None:
            return False
        if socket.speaks_json:
            socket.send_soon(
                TEXT, b"%b%b}" % (self._prefix, self.method.write_json(response).encode())
            )
        else:
            socket.send_soon(BINARY, self._prefix + response)
        return True

    async def _write(self, response: bytes) -> None:
        socket, opcode = self._socket, BINARY
        if socket.speaks_json:
            opcode, response = TEXT, await self.method.response_as_json(response) + b"}"
        await socket.line.unblocked()
        if self._task is not None:
            socket.send(opcode, self._prefix + response)

    async def _serve(self) -> None:
        refusal = None
        try:
            await self.method.stream(self)
        except Exception as error:
            refusal = as_refusal(error, self.method.path).with_traceback(None)
        self._task = None
        self._socket.end(self, refusal)

    def _take(self) -> bytes:
        request = self._unread.pop(0)
        self._socket.unread_bytes -= _cost_of(request)
        return request


def _cost_of(request: bytes) -> int:
    """Empty ones, too, must not pile up without limit."""
    return len(request) + 64
