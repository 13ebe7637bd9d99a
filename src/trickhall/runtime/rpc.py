"""An RPC's endpoint: who may call, what is valid, and how failures are told, on any transport.

Each RPC is the servicer's method of the same name in snake case, marked with `@rpc(roles)`:

    async def unary(self, request, call) -> Response
    async def streaming(self, request, call) -> AsyncIterator[Response]

A method may return or yield bytes that it has already serialized. One whose client streams gets
a function that reads the next request's bytes. A busy stream may skip the generator and write its
bytes to `call.exchange`. This is done per call, in place of interceptors, which would cost
something on every message of a stream.

Every call counts against `quotas`, and every stream goes out through `streaming`.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any, NamedTuple, TypeAlias, TypeVar
from uuid import UUID

import structlog
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import DecodeError, Message
from google.protobuf.timestamp_pb2 import Timestamp
from grpc import StatusCode
from opentelemetry import trace
from prometheus_client import Gauge, Histogram

from trickhall.wire.refusal import Refusal, bad_request, role_not_allowed, try_again
from trickhall.wire.tracing import TRACEPARENT

from . import metrics, traces
from .audit import audited
from .database import DATABASE_DOWN, Pool
from .exchange import ClientGone, Exchange, Metadata
from .quotas import Crowd, Quota, Quotas
from .revocations import Reason, Revocations
from .streaming import KINDS, Outlet, StreamKind, serialized
from .tokens import CALLER, MODERATORS, Caller, Role, Verifier

ReadRequest: TypeAlias = Callable[[], Awaitable[bytes | None]]
"""Gives the next request of a stream, or None once the client has finished sending."""

M = TypeVar("M", bound=Message)
F = TypeVar("F", bound=Callable[..., Any])

REQUEST_SECONDS = 10.0

CALL_SECONDS = Histogram(
    "trickhall_call_seconds", "How long unary calls take.", ["rpc"], buckets=metrics.LATENCY_BUCKETS
)
STREAMS = Gauge("trickhall_streams", "Open streams.", ["rpc"])

log = structlog.get_logger()


class Call(NamedTuple):
    """`caller` is None only for an anonymous call to an RPC that takes them."""

    caller: Caller | None
    exchange: Exchange

    @property
    def metadata(self) -> Metadata:
        return self.exchange.metadata

    @property
    def player_id(self) -> UUID:
        assert self.caller is not None
        assert self.caller.role in (Role.PLAYER, Role.SEAT)
        return UUID(self.caller.subject)


class Access(NamedTuple):
    roles: frozenset[Role]
    anonymous: bool
    even_if_banned: bool


class Gate(NamedTuple):
    """What a service's calls pass through."""

    verifier: Verifier
    revocations: Revocations
    quotas: Quotas
    network_of: Callable[[Call], str]
    heartbeat_seconds: float
    trail_for: Callable[[Any], Pool] | None = None
    """Where an audited request is recorded."""
    waived: frozenset[Reason] = frozenset()
    """The revocations that the service judges by itself."""
    admit: Callable[[], None] = lambda: None
    """For a public service: refuses everyone while a backup is being restored."""


def rpc(*roles: Role, anonymous: bool = False, even_if_banned: bool = False) -> Callable[[F], F]:
    """Says who may call. With `anonymous` and no roles, any token sent is ignored.

    `even_if_banned` is for the calls by which a player takes their own data.
    """

    def mark(method: F) -> F:
        method.__dict__["access"] = Access(frozenset(roles), anonymous, even_if_banned)
        return method

    return mark


def endpoints_for(service: ServiceDescriptor, servicer: object, gate: Gate) -> "list[Endpoint]":
    return [Endpoint(method, servicer, gate) for method in service.methods]


async def first_request(read: ReadRequest) -> bytes:
    """One that is late was held up on its way, and may be sent again."""
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            data = await read()
    except TimeoutError:
        raise try_again(f"no request came within {REQUEST_SECONDS:g} seconds") from None
    if data is None:
        raise bad_request("the call brought no request")
    return data


def parse_request(kind: type[M], data: bytes) -> M:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise bad_request(f"the request is not a {kind.DESCRIPTOR.name}") from None


def check_values(message: Message, path: str = "") -> None:
    """Refuses unknown enum values, impossible times, and NUL, which PostgreSQL cannot store."""
    for field, value in message.ListFields():
        name = path + field.name
        is_map = field.message_type is not None and field.message_type.GetOptions().map_entry
        for item in value.values() if is_map else value if field.is_repeated else (value,):
            if isinstance(item, Timestamp | Duration):
                _check_time(item, name)
            elif isinstance(item, Message):
                check_values(item, f"{name}.")
            elif isinstance(item, str) and "\0" in item:
                raise bad_request(f"{name} must not hold a NUL character")
            elif field.enum_type is not None and item not in field.enum_type.values_by_number:
                raise bad_request(f"{name}: {item} is not a known {field.enum_type.name}")


def _check_time(moment_or_length: Timestamp | Duration, name: str) -> None:
    try:
        moment_or_length.ToJsonString()
    except ValueError:
        raise bad_request(f"{name} is not a valid {moment_or_length.DESCRIPTOR.name}") from None


def as_refusal(error: Exception, doing: str, match_id: str = "") -> Refusal:
    """What a caller is told of a failure. An unexpected one's text stays in our logs."""
    if isinstance(error, Refusal):
        return error
    about = log.bind(rpc=doing, **({"match_id": match_id[:36]} if match_id else {}))
    if isinstance(error, DATABASE_DOWN):
        about.warning("the database failed a call", cause=repr(error))
        return try_again("the database is unavailable")
    about.error("a call failed", exc_info=error)
    return Refusal(StatusCode.INTERNAL, "INTERNAL", "the server failed; the cause is in its log")


class Endpoint:
    """Whatever goes wrong in a call or a stream, the transport gets a `Refusal` to tell."""

    def __init__(self, method: MethodDescriptor, servicer: object, gate: Gate) -> None:
        self.method = method
        self._name = f"{method.containing_service.full_name}/{method.name}"
        self._serve = getattr(servicer, re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower())
        self._access: Access = self._serve.access
        self._request_type = message_factory.GetMessageClass(method.input_type)
        self._gate = gate
        self._waived = gate.waived | ({Reason.BANNED} if self._access.even_if_banned else set())
        self._is_polled = method.containing_service.name.endswith(("InternalService", "Health"))
        self._is_admin = method.containing_service.name.endswith("AdminService")
        self._is_for_moderators = Role.MODERATOR in self._access.roles
        self._kind = KINDS.get(method.full_name, StreamKind())
        self._quotas = gate.quotas.calls
        if method.server_streaming:
            self._quotas = gate.quotas.exports if self._kind.is_export else gate.quotas.streams

    async def call(self, exchange: Exchange) -> bytes:
        began, request, quota = time.perf_counter(), None, None
        parent = str(exchange.metadata.get(TRACEPARENT, ""))
        # The services poll each other, which is worth no trace of its own.
        span = traces.begin(self._name, parent) if parent or not self._is_polled else None
        with traces.within(span):
            try:
                call = Call(self._authorize(exchange.metadata), exchange)
                quota, who = self._count(call)
                request = self._parse(await first_request(exchange.read))
                async with self._audited(call, request):
                    return serialized(await self._serve(request, call))
            except Exception as error:
                raise self._refusal(error, request, span) from None
            finally:
                if quota is not None:
                    quota.give_back(who)
                if metrics.enabled:
                    CALL_SECONDS.labels(self._name).observe(time.perf_counter() - began)

    async def stream(self, exchange: Exchange) -> None:
        request, quota, is_two_way = None, None, self.method.client_streaming
        try:
            call = Call(self._authorize(exchange.metadata), exchange)
            quota, who = self._count(call)
            request = self._parse(b"" if is_two_way else await first_request(exchange.read))
            outlet = Outlet(exchange, self._kind, self._gate.heartbeat_seconds)
            with STREAMS.labels(self._name).track_inprogress(), suppress(ClientGone):
                await exchange.accept()
                async with (
                    self._audited(call, request),
                    self._gate.revocations.until_revoked(call.caller, self._waived),
                ):
                    await outlet.carry(self._serve(exchange.read if is_two_way else request, call))
        except Exception as error:
            raise self._refusal(error, request) from None
        finally:
            if quota is not None:
                exchange.when_over(quota.give_back, who)

    def _count(self, call: Call) -> tuple[Quota, str]:
        quota = self._quotas[Crowd.of(call.caller)]
        who = call.caller.subject if call.caller else self._gate.network_of(call)
        quota.take(who)
        return quota, who

    def _audited(self, call: Call, request: Message) -> AbstractAsyncContextManager[None]:
        is_moderating = self._is_for_moderators and call.caller and call.caller.role in MODERATORS
        if self._gate.trail_for is None or not (self._is_admin or is_moderating):
            return nullcontext()
        operator = call.caller.subject if call.caller else ""
        return audited(self._gate.trail_for(request), operator, self.method.name, request)

    def _authorize(self, metadata: Metadata) -> Caller | None:
        self._gate.admit()
        scheme, _, token = str(metadata.get("authorization", "")).strip().partition(" ")
        if self._access.anonymous and not (scheme and self._access.roles):
            return None
        if scheme.lower() != "bearer":
            message = "send a token as `authorization: Bearer TOKEN`"
            raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_MISSING", message)
        caller = self._gate.verifier.verify(token.strip())
        if caller.role in self._access.roles:
            self._gate.revocations.check(caller, self._waived)
            CALLER.set(caller)
            return caller
        if self._access.anonymous:
            return None
        raise role_not_allowed()

    def _parse(self, data: bytes) -> Message:
        request = parse_request(self._request_type, data)
        check_values(request)
        return request

    def _refusal(
        self, error: Exception, request: object, span: trace.Span | None = None
    ) -> Refusal:
        refusal = as_refusal(error, self._name, getattr(request, "match_id", ""))
        metrics.count_refusal(refusal)
        if span is not None:
            span.set_status(trace.StatusCode.ERROR, refusal.reason)
        return refusal
