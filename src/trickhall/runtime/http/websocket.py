"""A WebSocket that hands over each message as it is read, and sends without waiting.

aiohttp checks the handshake and parses the frames. Its own socket class needs a task to read and a
coroutine for each send, which cost more than deciding a move does.
"""

import asyncio
import struct
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha1
from typing import Any

import structlog
from aiohttp import WebSocketError, WSCloseCode, WSMessage, WSMsgType, hdrs, web
from aiohttp._websocket.reader import WebSocketDataQueue
from aiohttp.http import WS_KEY, WebSocketReader

from trickhall.wire.refusal import bad_request

from ..listening import MAX_REQUEST_BYTES
from .connections import PARTING_SECONDS, Line, speaker_of

TEXT, BINARY = WSMsgType.TEXT.value, WSMsgType.BINARY.value
# The most and the least that come before a frame's data.
FRAME_HEADER, LEAST_FRAME_HEADER = 14, 2
LOOK_SECONDS = 10
SILENT_LOOKS_TO_PING = 2

log = structlog.get_logger()

_FINAL = 0x80
_SHORT, _MEDIUM, _LONG = (struct.Struct(layout).pack for layout in ("!BB", "!BBH", "!BBQ"))


def agreed_protocol(request: web.BaseRequest, protocols: Sequence[str] = ()) -> str | None:
    """Refuses a request that is no handshake, or that asks for none of the protocols given."""
    try:
        ready = web.WebSocketResponse(protocols=protocols, compress=False).can_prepare(request)
    except ValueError:  # aiohttp trips over a handshake that is not ASCII.
        ready = web.WebSocketReady(False, None)
    if not ready.ok or request.method != hdrs.METH_GET:
        raise bad_request(f"{request.path!a} is for streams: open a WebSocket to it")
    if protocols and ready.protocol is None:
        raise bad_request(f"ask for the subprotocol {' or '.join(protocols)}")
    if not speaker_of(request).connected:
        raise bad_request("the connection was closed")
    return ready.protocol


class Outbox:
    """The frames of one turn of the event loop, for all sockets.

    A system call between two moves evicts the interpreter from the processor's caches, so the
    moves of a commit are all told first, and then all sent.
    """

    def __init__(self) -> None:
        self.frames: list[tuple[asyncio.Transport, bytes]] = []

    def flush(self) -> None:
        frames, self.frames = self.frames, []
        for wire, frame in frames:
            if not wire.is_closing():
                wire.write(frame)


class WebSocket(asyncio.Protocol):
    def __init__(self, line: Line, outbox: Outbox) -> None:
        self.line = line
        self._outbox = outbox
        self.is_closed = False
        self._wire = line.wire
        self._silent_looks = 0
        self._is_pinged = False

    def take_over(self, request: web.BaseRequest, protocol: str | None) -> None:
        """Answers a handshake that `agreed_protocol` has passed."""
        key = request.headers[hdrs.SEC_WEBSOCKET_KEY].encode(errors="surrogateescape")
        head = (
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
            f"Sec-WebSocket-Accept: {b64encode(sha1(key + WS_KEY).digest()).decode()}\r\n"
            + (f"Sec-WebSocket-Protocol: {protocol}\r\n" if protocol else "")
        )
        loop = asyncio.get_running_loop()
        self._reader = WebSocketReader(_Inlet(self, loop), MAX_REQUEST_BYTES, False, False)
        self._timer = loop.call_later(LOOK_SECONDS, self._look)
        if not self._wire.is_closing():
            self._wire.write(f"{head}\r\n".encode())
        speaker_of(request).give_way_to(self)

    def received(self, data: bytes) -> None:
        """A text or binary message."""

    def looked(self) -> None:
        """Called every `LOOK_SECONDS`."""

    def closing(self) -> None:
        """Called once, when nothing more will be received or sent."""

    def send(self, opcode: int, data: bytes) -> None:
        self.send_soon(opcode, data)
        self._outbox.flush()

    def send_soon(self, opcode: int, data: bytes) -> None:
        if self.is_closed:
            return
        if (size := len(data)) < 126:
            head = _SHORT(_FINAL | opcode, size)
        elif size < 1 << 16:
            head = _MEDIUM(_FINAL | opcode, 126, size)
        else:
            head = _LONG(_FINAL | opcode, 127, size)
        if not (frames := self._outbox.frames):
            asyncio.get_running_loop().call_soon(self._outbox.flush)
        frames.append((self._wire, head + data))

    def close(self, code: int = WSCloseCode.OK) -> None:
        """Waits a moment for the client's reply: input left unread would reset the connection."""
        if not self.is_closed:
            self.send(WSMsgType.CLOSE, code.to_bytes(2))
            self._stop()
            self._timer = asyncio.get_running_loop().call_later(PARTING_SECONDS, self._wire.close)

    def data_received(self, data: bytes) -> None:
        self._silent_looks = 0
        self._reader.feed_data(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop()
        del self._reader  # It refers to us, and a cycle would wait for the collector.

    def pause_writing(self) -> None:
        """A client that does not read its answers may not ask for more."""
        self._wire.pause_reading()

    def resume_writing(self) -> None:
        self._wire.resume_reading()

    def _stop(self) -> None:
        self._timer.cancel()
        if not self.is_closed:
            self.is_closed = True
            self.closing()

    def _controlled(self, frame: WSMessage, size: int) -> None:
        # One that we did not ask for may come inside a message, and must not pay for its bytes.
        self.line.dealt_with((FRAME_HEADER if self._is_pinged else LEAST_FRAME_HEADER) + size)
        self._is_pinged = False
        if frame.type is WSMsgType.PING:
            self.send(WSMsgType.PONG, bytes(frame.data))
        elif frame.type is WSMsgType.CLOSE:
            self.close()
            self._wire.close()

    def _look(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(LOOK_SECONDS, self._look)
        # A blocked line is not read, and has a watch of its own.
        self._silent_looks = 0 if self.line.is_blocked else self._silent_looks + 1
        if self._silent_looks > SILENT_LOOKS_TO_PING:
            self._wire.abort()
            return
        if self._silent_looks == SILENT_LOOKS_TO_PING:
            self._is_pinged = True
            self.send(WSMsgType.PING, b"")
        self.looked()


class _Inlet(WebSocketDataQueue):
    """Stands in for the queue that the parser fills."""

    def __init__(self, socket: WebSocket, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(socket, MAX_REQUEST_BYTES, loop=loop)  # type: ignore[arg-type]
        self._socket = socket

    def feed_data(self, frame: Any, size: int) -> None:
        socket = self._socket
        if frame[0] > BINARY:
            socket._controlled(frame, size)
            return
        socket.line.dealt_with(FRAME_HEADER + size)
        if not socket.is_closed:
            socket.received(frame[1])

    def set_exception(self, exc: BaseException, exc_cause: object = None) -> None:
        if isinstance(exc, WebSocketError):
            self._socket.close(exc.code)
        else:
            log.error("a socket failed", exc_info=exc)
            self._socket.close(WSCloseCode.INTERNAL_ERROR)
