"""The three kinds of frames on a socket. docs/http.md describes them."""

import json
from typing import Any

from aiohttp import WSCloseCode

from trickhall.wire.frames import BINARY_PROTOCOL, CANCEL, END, HEAD, JSON_PROTOCOL, MESSAGE, OPEN
from trickhall.wire.refusal import Refusal, bad_request, try_again

from .connections import Line
from .sockets import OpenSockets, Socket
from .visitors import Visitor
from .websocket import BINARY, LOOK_SECONDS, TEXT

LAST_NUMBER = 2**32 - 1


class BinarySocket(Socket):
    speaks_json = False

    def received(self, data: bytes) -> None:
        kind, number = HEAD.unpack_from(data) if len(data) >= HEAD.size else (END, 0)
        if kind == MESSAGE:
            if stream := self.streams.get(number):
                stream.requested(data[HEAD.size :])
        elif kind == OPEN and (opening := _opening_in(_object_in(data[HEAD.size :]))):
            self.open(number, *opening)
        elif kind == CANCEL:
            self.cancel(number)
        else:
            self.close(WSCloseCode.PROTOCOL_ERROR)

    def response_prefix(self, number: int) -> bytes:
        return HEAD.pack(MESSAGE, number)

    def tell_end(self, number: int, refusal: Refusal | None) -> None:
        self.send(BINARY, HEAD.pack(END, number) + json.dumps(_status(refusal)).encode())


class JsonSocket(Socket):
    def received(self, data: bytes) -> None:
        frame = _object_in(data) or {}
        number = frame.pop("id", None)
        if type(number) is not int or not 0 <= number <= LAST_NUMBER:
            self.close(WSCloseCode.PROTOCOL_ERROR)
        elif len(frame) == 1 and type(form := frame.get("message")) is dict:
            if stream := self.streams.get(number):
                try:
                    stream.requested(stream.method.request_from_form(form))
                except Refusal as refusal:
                    self.end(stream, refusal)
        elif opening := _opening_in(frame):
            self.open(number, *opening)
        elif frame == {"cancel": True}:
            self.cancel(number)
        else:
            self.close(WSCloseCode.PROTOCOL_ERROR)

    def response_prefix(self, number: int) -> bytes:
        return b'{"id":%d,"message":' % number

    def tell_end(self, number: int, refusal: Refusal | None) -> None:
        self.send(TEXT, json.dumps({"id": number, "end": _status(refusal)}).encode())


class OneStreamSocket(Socket):
    """Its path names the method. The token comes first, and then bare requests."""

    def __init__(self, line: Line, sockets: OpenSockets, visitor: Visitor, path: str) -> None:
        super().__init__(line, sockets, visitor)
        self._path = path

    def received(self, data: bytes) -> None:
        try:
            if stream := self.streams.get(0):
                stream.requested(stream.method.request_from_json(data))
                return
            frame = _object_in(data)
            if frame is None or not isinstance(token := frame.pop("token", ""), str) or frame:
                raise bad_request('the first frame must be {"token": "…"}')
            self.open(0, self._path, token)
        except Refusal as refusal:
            self.tell_end(0, refusal)

    def looked(self) -> None:
        if not self.streams:
            self.tell_end(0, try_again(f"nothing was sent for {LOOK_SECONDS} seconds"))

    def response_prefix(self, number: int) -> bytes:
        return b'{"message":'

    def tell_end(self, number: int, refusal: Refusal | None) -> None:
        self.send(TEXT, json.dumps({"end": _status(refusal)}).encode())
        self.close()


SUBPROTOCOLS: dict[str, type[Socket]] = {
    BINARY_PROTOCOL: BinarySocket,
    JSON_PROTOCOL: JsonSocket,
}


def _status(refusal: Refusal | None) -> dict[str, Any]:
    return refusal.to_json() if refusal else {"code": "OK"}


def _object_in(text: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(text.decode())
    except (ValueError, RecursionError):
        return None
    return value if type(value) is dict else None


def _opening_in(frame: dict[str, Any] | None) -> tuple[str, str] | None:
    """The method's path, and the token."""
    if frame and frame.keys() <= {"open", "token"}:
        method, token = frame.get("open"), frame.get("token") or ""
        if isinstance(method, str) and isinstance(token, str):
            return f"/{method}", token
    return None
