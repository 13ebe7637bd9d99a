"""The client's end of a socket, whose streams behave as gRPC's calls do."""

import asyncio
import json
import ssl
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import Any

import grpc
from google.protobuf import json_format
from google.protobuf.message import Message
from picows import WSError, WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

from trickhall.wire import frames
from trickhall.wire.json_text import json_text
from trickhall.wire.refusal import DETAILS_KEY, Refusal

LARGEST_FRAME = 64 << 20


class Socket(WSListener):
    """It connects by itself, and holds back what is sent until then."""

    protocol, opcode = frames.BINARY_PROTOCOL, WSMsgType.BINARY

    def __init__(self, url: str, tls: ssl.SSLContext | None) -> None:
        self.is_closed = False
        self.streams: dict[int, Stream] = {}
        self._last_number = 0
        self._transport: WSTransport | None = None
        self._unsent: list[bytes] = []
        self._connecting = asyncio.create_task(self._connect(url, tls))

    def open(self, path: str, token: str, decode: Callable[[Any], Message]) -> "Stream":
        number = self._last_number = self._last_number + 1
        self.send(self.opening(number, {"open": path[1:], "token": token}))
        stream = self.streams[number] = Stream(self, number, decode)
        return stream

    def send(self, frame: bytes) -> None:
        if self._transport is None:
            self._unsent.append(frame)
        elif not self.is_closed:
            self._transport.send(self.opcode, frame)

    def close(self, cause: object = "the socket was closed") -> None:
        self.is_closed = True
        self._connecting.cancel()
        if self._transport is not None:
            self._transport.disconnect(graceful=False)
        while self.streams:
            self.streams.popitem()[1].end(broken(cause))

    def opening(self, number: int, fields: dict[str, str]) -> bytes:
        return frames.HEAD.pack(frames.OPEN, number) + json.dumps(fields).encode()

    def request(self, number: int, message: Message) -> bytes:
        return frames.HEAD.pack(frames.MESSAGE, number) + message.SerializeToString()

    def cancellation(self, number: int) -> bytes:
        return frames.HEAD.pack(frames.CANCEL, number)

    def received(self, data: bytes) -> None:
        kind, number = frames.HEAD.unpack_from(data)
        if kind == frames.END:
            self._ended(number, json.loads(data[frames.HEAD.size :]))
        elif stream := self.streams.get(number):
            stream.receive(data[frames.HEAD.size :])

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._transport = transport
        while self._unsent:
            self.send(self._unsent.pop(0))

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == self.opcode:
            self.received(frame.get_payload_as_bytes())
        elif frame.msg_type == WSMsgType.CLOSE:
            self.close()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.close()

    def _ended(self, number: int, status: dict[str, Any]) -> None:
        if stream := self.streams.pop(number, None):
            stream.end(None if status["code"] == "OK" else rpc_error(Refusal.from_json(status)))

    async def _connect(self, url: str, tls: ssl.SSLContext | None) -> None:
        try:
            await ws_connect(
                lambda *_: self,
                url,
                ssl_context=tls,
                extra_headers={"Sec-WebSocket-Protocol": self.protocol},
                enable_auto_ping=True,
                max_frame_size=LARGEST_FRAME,
                read_buffer_init_size=4096,
            )
        except (OSError, WSError) as error:
            self.close(error)
        if self._transport is None:
            # picows raises nothing for a connection that is lost before the server has answered.
            self.close()


class JsonSocket(Socket):
    protocol, opcode = frames.JSON_PROTOCOL, WSMsgType.TEXT

    def opening(self, number: int, fields: dict[str, str]) -> bytes:
        return json.dumps({"id": number, **fields}).encode()

    def request(self, number: int, message: Message) -> bytes:
        return f'{{"id":{number},"message":{json_text(message)}}}'.encode()

    def cancellation(self, number: int) -> bytes:
        return b'{"id":%d,"cancel":true}' % number

    def received(self, data: bytes) -> None:
        frame = json.loads(data.decode())
        if "end" in frame:
            self._ended(frame["id"], frame["end"])
        elif stream := self.streams.get(frame["id"]):
            stream.receive(frame["message"])


class Stream:
    def __init__(self, socket: Socket, number: int, decode: Callable[[Any], Message]) -> None:
        self._socket = socket
        self._number = number
        self._decode = decode
        self._unread: deque[Message] = deque()
        self._hear: Callable[[Any], None] | None = None
        self._news = asyncio.Event()
        self._has_ended = False
        self._error: Exception | None = None

    def send(self, request: Message) -> None:
        self._socket.send(self._socket.request(self._number, request))

    async def write(self, request: Message) -> None:
        self.send(request)

    async def read(self) -> Any:
        while not (self._unread or self._has_ended):
            self._news.clear()
            await self._news.wait()
        if self._unread:
            return self._unread.popleft()
        if self._error is not None:
            raise self._error
        return grpc.aio.EOF

    async def listen(self, hear: Callable[[Any], None]) -> None:
        """Reads to the end with no task woken on the way. What `hear` raises is raised here."""
        while self._unread:
            hear(self._unread.popleft())
        self._hear = hear
        await self.read()

    async def __aiter__(self) -> AsyncIterator[Any]:
        while (response := await self.read()) is not grpc.aio.EOF:
            yield response

    def cancel(self) -> None:
        if self._socket.streams.pop(self._number, None):
            self._socket.send(self._socket.cancellation(self._number))

    def receive(self, payload: object) -> None:
        if self._hear is None:
            self._unread.append(self._decode(payload))
            self._news.set()
            return
        try:
            self._hear(self._decode(payload))
        except Exception as error:
            self.cancel()
            self.end(error)

    def end(self, error: Exception | None) -> None:
        self._has_ended, self._error, self._hear = True, error, None
        self._news.set()


def from_json(kind: type[Message], form: dict[str, Any]) -> Message:
    return json_format.ParseDict(form, kind(), ignore_unknown_fields=True)


def rpc_error(refusal: Refusal) -> grpc.aio.AioRpcError:
    trailers = grpc.aio.Metadata((DETAILS_KEY, refusal.details()))
    return grpc.aio.AioRpcError(refusal.code, grpc.aio.Metadata(), trailers, str(refusal))


def broken(cause: object) -> grpc.aio.AioRpcError:
    return rpc_error(Refusal(grpc.StatusCode.UNAVAILABLE, "", str(cause)))
