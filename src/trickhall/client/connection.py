"""A gRPC channel whose calls carry a token, retry by themselves, and fail with `Refusal`."""

import asyncio
import copy
import os
import random
import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any, Protocol, Self, cast

import grpc
from google.protobuf.message import Message
from grpc import StatusCode

from trickhall.errors import TrickhallError
from trickhall.wire.refusal import Refusal
from trickhall.wire.tracing import TRACEPARENT, current_traceparent

CHANNEL_OPTIONS = (
    # Otherwise every client in a process would share one connection.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.enable_channelz", 0),
    ("grpc.http2.bdp_probe", 0),
)
SPREAD_OPTIONS = (
    ("grpc.lb_policy_name", "round_robin"),
    # Replicas come and go, and gRPC would wait 30 seconds before it looked again.
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
    # Between services, silence is noticed in nine seconds. Servers allow a ping in five.
    ("grpc.keepalive_time_ms", 5_500),
    ("grpc.keepalive_timeout_ms", 3_500),
    ("grpc.http2.ping_timeout_ms", 3_500),
    ("grpc.keepalive_permit_without_calls", 1),
)
TLS_SCHEME = "grpcs://"
CA_VARIABLE = "TRICKHALL_TLS_CA"
CALL_TIMEOUT = 40.0
FIRST_CONTACT_PATIENCE = 2.0
LONGEST_ASKED_WAIT = 5.0
# A revoked key ends both a seat ticket and the access token that would stand in for it.
RENEWALS = 2

# How gRPC reports a connection that broke. The server's own failures come with a reason.
_BROKEN = (
    StatusCode.CANCELLED,
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.INTERNAL,
    StatusCode.UNKNOWN,
)
_FAILED_HANDSHAKE = re.compile(r"(?:tls|ssl) handshake failed.*|.{0,30}verification.*", re.I)


OpenChannel = Callable[[str], grpc.aio.Channel]
"""Makes a channel to an address, on a transport other than gRPC's own."""


class Credentials(Protocol):
    async def token(self) -> str | None:
        """The token to send now, if there is one."""

    async def renew(self, refused: str) -> bool:
        """Replaces a token that the server refused. False if it cannot be replaced."""


class FixedToken:
    def __init__(self, token: str | None) -> None:
        self._token = token

    async def token(self) -> str | None:
        return self._token

    async def renew(self, refused: str) -> bool:
        return False


class Connection:
    """One connection to a server. Give `channel` to any generated stub.

    A unary call is repeated for up to `patience` seconds while the server is away; an empty
    `request_id` is filled in first, so that the repeats are recognized. A stream is opened once.
    `routes` sends a service, such as "table", to an address of its own. With `spread`, calls take
    turns among all the servers that a name resolves to.

    An address is `HOST:PORT`, or `grpcs://HOST[:PORT]` for TLS. The server's certificate must
    come from an authority in `ca_file` or else TRICKHALL_TLS_CA; with neither, from a public one.
    """

    def __init__(
        self,
        address: str,
        credentials: Credentials | None = None,
        *,
        patience: float = 60.0,
        routes: Mapping[str, str] | None = None,
        spread: bool = False,
        ca_file: str | Path | None = None,
        open_channel: OpenChannel | None = None,
    ) -> None:
        self.address = address
        self.credentials = credentials or FixedToken(None)
        self.patience = patience
        self.answered = asyncio.Event()
        self._open_channel = open_channel
        self._routes = routes or {}
        self._ca_file = ca_file or os.environ.get(CA_VARIABLE)
        self._options = tuple(dict(CHANNEL_OPTIONS + (SPREAD_OPTIONS if spread else ())).items())
        self._channels: dict[str, grpc.aio.Channel] = {}

    @property
    def channel(self) -> grpc.aio.Channel:
        # Generated stubs ask a channel for nothing but the three methods below.
        return cast(grpc.aio.Channel, self)

    def channel_as(self, credentials: Credentials) -> grpc.aio.Channel:
        """The same connection, for calls that show other credentials."""
        twin = copy.copy(self)
        twin.credentials = credentials
        return twin.channel

    def plain_channel(self, service: str) -> grpc.aio.Channel:
        """gRPC's own channel to a service, which adds no token and retries nothing."""
        address = self._routes.get(service, self.address)
        if address not in self._channels:
            self._channels[address] = (self._open_channel or self._open)(address)
        return self._channels[address]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        while self._channels:
            await self._channels.popitem()[1].close()

    def unary_unary(self, path: str, **codecs: Any) -> Callable[..., Awaitable[Any]]:
        async def call(request: Message, *, timeout: float | None = CALL_TIMEOUT) -> Any:
            if getattr(request, "request_id", None) == "":
                request = type(request).FromString(request.SerializeToString())
                request.request_id = secrets.token_urlsafe(16)  # type: ignore[attr-defined]
            send = self._channel_for(path).unary_unary(path, **codecs)
            return await Attempts(self).call(send, request, timeout)

        return call

    def unary_stream(self, path: str, **codecs: Any) -> Callable[..., AsyncIterator[Any]]:
        async def call(request: Message) -> AsyncIterator[Any]:
            open_stream = self._channel_for(path).unary_stream(path, **codecs)
            stream = open_stream(request, metadata=bearer(await self.credentials.token()))
            try:
                async for response in stream:
                    yield response
            except grpc.aio.AioRpcError as error:
                raise Refusal.from_rpc_error(error) from None
            finally:
                stream.cancel()

        return call

    def stream_stream(self, path: str, **codecs: Any) -> None:
        """Two-way streams need their own resuming, as `MatchStream` gives `Play`."""

    def _open(self, address: str) -> grpc.aio.Channel:
        if not address.lower().startswith(TLS_SCHEME):
            return grpc.aio.insecure_channel(address, self._options)
        try:
            authorities = Path(self._ca_file).read_bytes() if self._ca_file else None
        except OSError as error:
            raise TrickhallError(f"cannot read {self._ca_file}: {error.strerror}") from None
        tls = grpc.ssl_channel_credentials(authorities)
        return grpc.aio.secure_channel(address[len(TLS_SCHEME) :].rstrip("/"), tls, self._options)

    def _channel_for(self, path: str) -> grpc.aio.Channel:
        return self.plain_channel(service=path.split(".")[1])


class Attempts:
    """The tries at one call, or at keeping one stream open: when to wait and when to give up."""

    def __init__(self, connection: Connection, credentials: Credentials | None = None) -> None:
        self._connection = connection
        self._credentials = credentials or connection.credentials
        self.patience: float | None = None
        """In place of the connection's."""
        self._token: str | None = None
        self._failures = 0
        self._failing_since = 0.0
        self._renewals_left = RENEWALS
        self._failed_handshake = ""

    async def call(
        self, send: Callable[..., Any], request: object, timeout: float | None = CALL_TIMEOUT
    ) -> Any:
        while True:
            try:
                response = await send(request, timeout=timeout, metadata=await self.begin())
            except grpc.aio.AioRpcError as error:
                await self.failed(Refusal.from_rpc_error(error))
            else:
                self.succeeded()
                return response

    async def begin(self) -> tuple[tuple[str, str], ...]:
        """The metadata for the next try."""
        self._token = await self._credentials.token()
        if traceparent := current_traceparent():
            return (*bearer(self._token), (TRACEPARENT, traceparent))
        return bearer(self._token)

    def succeeded(self) -> None:
        self._connection.answered.set()
        self._failures = 0
        self._renewals_left = RENEWALS
        self._failed_handshake = ""

    async def failed(self, refusal: Refusal) -> None:
        """Returns when it is time to try again, or raises the refusal if that would not help."""
        if refusal.code is StatusCode.UNAUTHENTICATED and self._token and self._renewals_left:
            self._renewals_left -= 1
            if await self._credentials.renew(self._token):
                return
        if not self._failures:
            self._failing_since = time.monotonic()
        self._failures += 1

        patience = self.patience or self._connection.patience
        if refusal.retry_after is not None and refusal.retry_after <= LONGEST_ASKED_WAIT:
            wait = refusal.retry_after * random.uniform(1.0, 1.2)
        elif refusal.code is StatusCode.UNAVAILABLE or (
            refusal.code in _BROKEN and not refusal.reason
        ):
            wait = min(0.01 * 2 ** min(self._failures, 6), 0.5) * random.uniform(0.5, 1.0)
            if not refusal.reason:
                refusal = Refusal(refusal.code, "", self._why_unanswered(refusal))
                if not self._connection.answered.is_set():
                    patience = min(patience, FIRST_CONTACT_PATIENCE)
        else:
            raise refusal from None
        if time.monotonic() + wait > self._failing_since + patience:
            raise refusal from None
        await asyncio.sleep(wait)

    def _why_unanswered(self, refusal: Refusal) -> str:
        # gRPC tells only of the last of a name's addresses that it tried.
        if handshake := _FAILED_HANDSHAKE.search(str(refusal)):
            self._failed_handshake = (
                handshake[0].split("OPENSSL_internal:")[-1].removesuffix(": OK")
            )
        if not self._failed_handshake:
            return f"no server answers at {self._connection.address}"
        return (
            f"TLS failed with {self._connection.address}: {self._failed_handshake}"
            f"; a private authority's certificate goes in {CA_VARIABLE}"
        )


def bearer(token: str | None) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),) if token else ()
