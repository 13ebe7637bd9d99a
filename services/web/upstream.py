"""Makes a browser's calls on the services, with the browser's own token and address."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import grpc
from grpc import StatusCode

from trickhall.client.connection import CALL_TIMEOUT, Connection
from trickhall.runtime.addresses import FORWARDED_FOR
from trickhall.runtime.bridged import VIA_WEB
from trickhall.wire.refusal import Refusal

from .methods import Method

Stream: TypeAlias = "grpc.aio.StreamStreamCall[bytes, bytes]"

MAX_TOKEN = 4096


class Visitor(NamedTuple):
    address: str
    authorization: str

    def metadata(self) -> tuple[tuple[str, str], ...]:
        shown = self.authorization
        if not (shown.isascii() and shown.isprintable() and len(shown) <= MAX_TOKEN):
            raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_INVALID", "that is not a token")
        return (("authorization", shown), (FORWARDED_FOR, self.address), VIA_WEB)


class Upstream:
    def __init__(self, addresses: Mapping[str, str]) -> None:
        self._addresses = addresses
        self._connection = Connection("", routes=addresses, spread=True)

    async def call(self, method: Method, request: bytes, visitor: Visitor) -> bytes:
        send: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
        send = self._channel(method).unary_unary(method.path)
        try:
            return await send(request, timeout=CALL_TIMEOUT, metadata=visitor.metadata())
        except grpc.aio.AioRpcError as error:
            raise Refusal.from_rpc_error(error) from None

    def open(self, method: Method, visitor: Visitor) -> Stream:
        """On the wire, a call with one request is a two-way stream that the client then closes."""
        start: grpc.aio.StreamStreamMultiCallable[bytes, bytes]
        start = self._channel(method).stream_stream(method.path)
        return start(metadata=visitor.metadata())

    async def close(self) -> None:
        await self._connection.close()

    def _channel(self, method: Method) -> grpc.aio.Channel:
        if method.service not in self._addresses:
            message = f"this server runs without {method.service}"
            raise Refusal(StatusCode.UNIMPLEMENTED, "SERVICE_OFF", message)
        return self._connection.plain_channel(method.service)
