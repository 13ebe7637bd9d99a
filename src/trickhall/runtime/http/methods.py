"""The public RPCs as HTTP finds them, and their messages as JSON."""

import asyncio
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Protocol

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import MethodDescriptor
from grpc import StatusCode

from trickhall.client.connection import CALL_TIMEOUT
from trickhall.wire.json_reading import message_from
from trickhall.wire.json_text import json_writer
from trickhall.wire.public import path_of, public_rpcs
from trickhall.wire.refusal import Refusal, bad_request

from ..exchange import Exchange

# Live tables may share this process, and must not wait while a replay or an export is converted.
LARGE_RESPONSE = 16_384


class Serving(Protocol):
    """An endpoint of this process, or one that is passed on."""

    async def call(self, exchange: Exchange) -> bytes: ...

    async def stream(self, exchange: Exchange) -> None: ...


class Method:
    def __init__(self, descriptor: MethodDescriptor) -> None:
        self.descriptor = descriptor
        self.path = path_of(descriptor)
        self.service = self.path.split(".")[1]
        """Who serves it, as in "lobby"."""
        self.serving: Serving | None = None
        self._request_type = message_factory.GetMessageClass(descriptor.input_type)

    @cached_property
    def write_json(self) -> Callable[[bytes], str]:
        return json_writer(self.descriptor.output_type)

    async def call(self, exchange: Exchange, seconds: float | None = None) -> bytes:
        try:
            async with asyncio.timeout(CALL_TIMEOUT if seconds is None else seconds):
                return await self._served().call(exchange)
        except TimeoutError:
            raise out_of_time() from None

    async def stream(self, exchange: Exchange) -> None:
        """A unary call, too, is a stream of one response."""
        if self.descriptor.server_streaming:
            await self._served().stream(exchange)
        else:
            await exchange.write(await self.call(exchange))

    def request_from_json(self, text: bytes) -> bytes:
        try:
            return json_format.Parse(text.strip() or "{}", self._request_type()).SerializeToString()
        except (json_format.ParseError, UnicodeError) as error:
            raise self._unreadable(error) from None

    def request_from_form(self, form: dict[str, Any]) -> bytes:
        try:
            return message_from(form, self._request_type).SerializeToString()
        except Exception as error:  # `ParseDict` lets out whatever an odd value causes.
            raise self._unreadable(error) from None

    async def response_as_json(self, data: bytes) -> bytes:
        if len(data) > LARGE_RESPONSE:
            return (await asyncio.to_thread(self.write_json, data)).encode()
        return self.write_json(data).encode()

    def _served(self) -> Serving:
        if self.serving is None:
            message = f"this server runs without {self.service}"
            raise Refusal(StatusCode.UNIMPLEMENTED, "SERVICE_OFF", message)
        return self.serving

    def _unreadable(self, error: Exception) -> Refusal:
        name, cause = self.descriptor.input_type.name, str(error).encode(errors="replace").decode()
        return bad_request(f"the request is not a {name} in JSON: {cause}")


def public_methods() -> dict[str, Method]:
    return {method.path: method for method in map(Method, public_rpcs())}


def method_at(methods: Mapping[str, Method], path: str) -> Method:
    if (method := methods.get(path)) is None:
        raise Refusal(StatusCode.NOT_FOUND, "NO_SUCH_METHOD", "there is no such public method")
    return method


def out_of_time() -> Refusal:
    """As gRPC's own, it has no reason, which tells a client to try again."""
    return Refusal(StatusCode.DEADLINE_EXCEEDED, "", "the call ran out of time")
