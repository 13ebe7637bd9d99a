"""Makes a visitor's call on another process, with the visitor's own token and address."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import grpc

from trickhall.client.connection import CALL_TIMEOUT, Connection
from trickhall.wire.refusal import Refusal

from ..addresses import FORWARDED_FOR, ProxySettings, household_of
from ..exchange import ClientGone, Exchange
from ..quotas import Quota
from ..rpc import first_request
from .marking import VIA_WEB
from .methods import Method

Upstream: TypeAlias = "grpc.aio.StreamStreamCall[bytes, bytes]"


class PassedOn:
    """The endpoint at the other end authorizes, validates and limits, as for any gRPC client."""

    def __init__(
        self, method: Method, connection: Connection, proxies: ProxySettings, quota: Quota
    ) -> None:
        self._method = method
        self._connection = connection
        self._proxies = proxies
        self._quota = quota

    async def call(self, exchange: Exchange) -> bytes:
        send: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
        send = self._channel.unary_unary(self._method.path)
        try:
            with self._counted(exchange):
                request = await first_request(exchange.read)
                return await send(request, timeout=CALL_TIMEOUT, metadata=self._metadata(exchange))
        except grpc.aio.AioRpcError as error:
            raise _refusal_in(error) from None

    async def stream(self, exchange: Exchange) -> None:
        with self._counted(exchange):
            await self._relay(exchange)

    @contextmanager
    def _counted(self, exchange: Exchange) -> Iterator[None]:
        """By address, as no token has been checked yet, and one socket can open many."""
        household = household_of(self._proxies.address_of(exchange))
        self._quota.take(household)
        try:
            yield
        finally:
            self._quota.give_back(household)

    async def _relay(self, exchange: Exchange) -> None:
        first, metadata = await first_request(exchange.read), self._metadata(exchange)
        upstream: Any
        if self._method.descriptor.client_streaming:
            upstream = self._channel.stream_stream(self._method.path)(metadata=metadata)
            requests = asyncio.create_task(self._pass_requests(first, exchange, upstream))
        else:
            # Not as a two-way stream: a write that a refusal has overtaken would hide its reason.
            start: grpc.aio.UnaryStreamMultiCallable[bytes, bytes]
            start = self._channel.unary_stream(self._method.path)
            upstream, requests = start(first, metadata=metadata), None
        try:
            with suppress(ClientGone):
                while isinstance(response := await upstream.read(), bytes):
                    await exchange.write(response)
        except grpc.aio.AioRpcError as error:
            raise _refusal_in(error) from None
        finally:
            if requests is not None:
                requests.cancel()
            upstream.cancel()

    @property
    def _channel(self) -> grpc.aio.Channel:
        return self._connection.plain_channel(self._method.service)

    def _metadata(self, exchange: Exchange) -> tuple[tuple[str, str], ...]:
        shown = ("authorization", str(exchange.metadata["authorization"]))
        return (shown, (FORWARDED_FOR, self._proxies.address_of(exchange)), VIA_WEB)

    async def _pass_requests(self, first: bytes, exchange: Exchange, upstream: Upstream) -> None:
        # If the call has ended, its reader tells why.
        with suppress(grpc.aio.BaseError, asyncio.InvalidStateError):
            await upstream.write(first)
            while (request := await exchange.read()) is not None:
                await upstream.write(request)
            await upstream.done_writing()


def _refusal_in(error: grpc.aio.AioRpcError) -> Refusal:
    """gRPC's own messages name the addresses of our services."""
    refusal = Refusal.from_rpc_error(error)
    return refusal if refusal.reason else Refusal(refusal.code, "", "the service did not answer")
