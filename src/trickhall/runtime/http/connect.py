"""Connect and gRPC-Web, which stock clients speak. Neither has two-way streams over HTTP/1.1.

https://connectrpc.com/docs/protocol and gRPC's PROTOCOL-WEB.md specify them.
"""

import asyncio
import json
import re
import struct
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from aiohttp import hdrs, web
from grpc import StatusCode

from trickhall.wire.refusal import DETAILS_KEY, Refusal, bad_request

from ..exchange import ClientGone
from .connections import speaker_of
from .methods import Method, out_of_time
from .posts import answer_with, body_of
from .refusals import as_response
from .visitors import Posted, Visitor

ENVELOPE = struct.Struct("!BI")
"""Flags and length, before each message of a stream."""

_TIMEOUTS = {"Connect-Timeout-Ms": r"([0-9]{1,10})()", "Grpc-Timeout": r"([0-9]{1,8})([HMSmun])"}
_SECONDS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "": 1e-3, "u": 1e-6, "n": 1e-9}


def _connect_ending(refusal: Refusal | None) -> bytes:
    return _enveloped(json.dumps({"error": refusal.to_connect()} if refusal else {}).encode(), 2)


def _grpc_web_ending(refusal: Refusal | None) -> bytes:
    trailers = "grpc-status: 0\r\n"
    if refusal is not None:
        trailers = (
            f"grpc-status: {refusal.code.value[0]}\r\ngrpc-message: {quote(str(refusal))}\r\n"
            f"{DETAILS_KEY}: {b64encode(refusal.details()).decode()}\r\n"
        )
    return _enveloped(trailers.encode(), 0x80)


class Dialect(NamedTuple):
    content_type: str
    ending: Callable[[Refusal | None], bytes] | None
    """The last envelope. A unary call by Connect has no envelopes."""

    @property
    def is_json(self) -> bool:
        return self.content_type.endswith("json")

    def refuse(self, refusal: Refusal) -> web.Response:
        if self.ending is None:
            return as_response(refusal, refusal.to_connect())
        return web.Response(body=self.ending(refusal), content_type=self.content_type)

    async def serve(
        self, request: web.BaseRequest, method: Method, visitor: Visitor, headers: Mapping[str, str]
    ) -> web.StreamResponse:
        """`headers` are for a response that is begun here."""
        self._check(request, method)
        body, seconds = await body_of(request), _timeout_of(request)
        if self.ending is not None:
            body = _only_message(body)
        asked = method.request_from_json(body) if self.is_json else body
        if method.descriptor.server_streaming:
            return await _Streamed(visitor, asked, request, method, self).serve(seconds, headers)
        answer = await method.call(visitor.asking(asked), seconds)
        if self.is_json:
            answer = await method.response_as_json(answer)
        if self.ending is not None:
            answer = _enveloped(answer) + self.ending(None)
        return answer_with(request, answer, self.content_type)

    def _check(self, request: web.BaseRequest, method: Method) -> None:
        name, is_stream = method.descriptor.name, method.descriptor.server_streaming
        if method.descriptor.client_streaming:
            raise _unsupported(f"{name} is a two-way stream, which needs a WebSocket or gRPC")
        if request.headers.get(hdrs.CONTENT_ENCODING, "identity") != "identity":
            raise _unsupported("requests must not be compressed")
        if self.ending is (None if is_stream else _connect_ending):
            raise bad_request(f"{name} cannot be called with {self.content_type}")


DIALECTS = {
    content_type: Dialect(content_type, ending)
    for content_type, ending in (
        ("application/json", None),
        ("application/proto", None),
        ("application/connect+json", _connect_ending),
        ("application/connect+proto", _connect_ending),
        ("application/grpc-web", _grpc_web_ending),
        ("application/grpc-web+json", _grpc_web_ending),
        ("application/grpc-web+proto", _grpc_web_ending),
    )
}


class _Streamed(Posted):
    def __init__(
        self,
        visitor: Visitor,
        asked: bytes,
        request: web.BaseRequest,
        method: Method,
        dialect: Dialect,
    ) -> None:
        super().__init__(visitor, asked)
        self._http = request
        self._method = method
        self._dialect = dialect
        self._speaker = speaker_of(request)

    async def serve(self, seconds: float | None, headers: Mapping[str, str]) -> web.StreamResponse:
        assert self._dialect.ending is not None
        self._response = web.StreamResponse(headers=headers)
        self._response.content_type = self._dialect.content_type
        self._speaker.streaming = asyncio.current_task()
        with suppress(ConnectionError):
            await self._response.prepare(self._http)
            await self._response.write(self._dialect.ending(await self._outcome(seconds)))
        self._speaker.streaming = None
        return self._response

    async def _outcome(self, seconds: float | None) -> Refusal | None:
        try:
            async with asyncio.timeout(seconds):
                await self._method.stream(self)
        except TimeoutError:
            return out_of_time()
        except Refusal as refusal:
            return refusal
        return None

    async def _write(self, response: bytes) -> None:
        if self._dialect.is_json:
            response = await self._method.response_as_json(response)
        await self._speaker.line.unblocked()
        try:
            await self._response.write(_enveloped(response))
        except ConnectionError:
            raise ClientGone from None


def _enveloped(data: bytes, flags: int = 0) -> bytes:
    return ENVELOPE.pack(flags, len(data)) + data


def _only_message(body: bytes) -> bytes:
    message = body[ENVELOPE.size :]
    if body.startswith(b"\1"):
        raise _unsupported("requests must not be compressed")
    if body != _enveloped(message):
        raise bad_request("the body must be one message in its envelope")
    return message


def _timeout_of(request: web.BaseRequest) -> float | None:
    for name, pattern in _TIMEOUTS.items():
        if (text := request.headers.get(name)) is not None:
            if not (found := re.fullmatch(pattern, text)):
                raise bad_request(f"{name} is not a timeout: {text!a}")
            return int(found[1]) * _SECONDS[found[2]]
    return None


def _unsupported(message: str) -> Refusal:
    return Refusal(StatusCode.UNIMPLEMENTED, "NOT_SUPPORTED", message)
