"""Mounts endpoints on grpcio."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeAlias
from urllib.parse import unquote

import grpc

from trickhall.wire.refusal import DETAILS_KEY, Refusal

from .exchange import ClientGone, Exchange
from .rpc import Endpoint

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"


def mount(server: grpc.aio.Server, endpoints: Sequence[Endpoint]) -> None:
    """They are those of one service."""
    service = endpoints[0].method.containing_service.full_name
    handlers = {endpoint.method.name: _handler_for(endpoint) for endpoint in endpoints}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])


def _handler_for(endpoint: Endpoint) -> "grpc.RpcMethodHandler[Any, Any]":
    # We read even a single request ourselves: gRPC would wait for it for ever, uncounted.
    if endpoint.method.server_streaming:
        return grpc.stream_stream_rpc_method_handler(_refusing(endpoint.stream))
    return grpc.stream_unary_rpc_method_handler(_refusing(endpoint.call))


def _refusing(serve: Callable[[Exchange], Awaitable[bytes | None]]) -> Callable[..., Any]:
    async def handle(_: object, context: Context) -> bytes | None:
        try:
            return await serve(GrpcExchange(context))
        except Refusal as refusal:
            try:
                await context.abort(refusal.code, str(refusal), ((DETAILS_KEY, refusal.details()),))
            except grpc.aio.InternalError:
                # The client has gone, and gRPC would log any other way out as our fault.
                raise asyncio.CancelledError from None

    return handle


class GrpcExchange(Exchange):
    __slots__ = ("_context",)
    GONE = (grpc.aio.BaseError,)

    def __init__(self, context: Context) -> None:
        super().__init__(dict(context.invocation_metadata() or ()))
        self._context = context

    @property
    def peer(self) -> str:
        return unquote(self._context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")

    async def read(self) -> bytes | None:
        try:
            request = await self._context.read()
        except grpc.aio.BaseError:
            return None
        return request if isinstance(request, bytes) else None

    async def accept(self) -> None:
        # gRPC cannot end a stream whose headers went with a write that was interrupted.
        try:
            await self._context.send_initial_metadata(())
        except grpc.aio.BaseError:
            raise ClientGone from None

    def when_over(self, release: Callable[[str], None], holder: str) -> None:
        # gRPC holds a stalled stream's last message, and its handler, until its reader returns.
        handler = asyncio.current_task()
        assert handler is not None
        handler.add_done_callback(lambda _: release(holder))

    def _write(self, response: bytes) -> Awaitable[None]:
        return self._context.write(response)
