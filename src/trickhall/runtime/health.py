"""Readiness and liveness, as gRPC's health service.

"liveness" is SERVING whenever the process can answer at all: a restart would not bring a
dependency back. Every other name, the empty one too, is SERVING only while calls can succeed.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import Any, TypeAlias

import structlog
from grpc import StatusCode
from grpc_health.v1 import health_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from prometheus_client import Gauge

from trickhall.wire.refusal import Refusal

from .rpc import Call, rpc

SERVICE: Any = health_pb2.DESCRIPTOR.services_by_name["Health"]
LIVENESS = "liveness"
POLL_SECONDS = 1.0

Check: TypeAlias = Callable[[], Awaitable[bool]]

DEPENDENCY_UP = Gauge("trickhall_dependency_up", "Whether it is within reach.", ["dependency"])

log = structlog.get_logger()


class Health:
    """Not ready until `serving`."""

    def __init__(self) -> None:
        self.missing: list[str] = []
        self._checks: list[tuple[str, Check]] = []
        self._names = {""}
        self._is_ready = False
        self._changed = asyncio.Event()
        self._stopping = False

    def require(self, dependency: str, check: Check) -> None:
        self._checks.append((dependency, check))

    @rpc(anonymous=True)
    async def check(self, request: HealthCheckRequest, _: Call) -> HealthCheckResponse:
        answer = self._status_of(request.service)
        if answer.status == HealthCheckResponse.SERVICE_UNKNOWN:
            raise Refusal(StatusCode.NOT_FOUND, "SERVICE_NOT_HERE", "no such service is here")
        return answer

    @rpc(anonymous=True)
    async def list(self, _request: object, _: Call) -> object:
        statuses = {name: self._status_of(name) for name in (LIVENESS, *self._names)}
        return health_pb2.HealthListResponse(statuses=statuses)  # type: ignore[attr-defined]

    @rpc(anonymous=True)
    async def watch(
        self, request: HealthCheckRequest, _: Call
    ) -> AsyncIterator[HealthCheckResponse]:
        told = None
        while True:
            changed = self._changed
            if told != (told := self._status_of(request.service)):
                yield told
            await changed.wait()

    async def serving(self, rpc_services: Iterable[str]) -> None:
        self._names.update(rpc_services)
        await self._look()

    def stopping(self) -> None:
        self._stopping = True
        self._report(ready=False)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self._look()

    async def _look(self) -> None:
        outcomes = await asyncio.gather(*(check() for _, check in self._checks))
        checked = zip(self._checks, outcomes, strict=True)
        missing = sorted({name for (name, _), is_there in checked if not is_there})
        for name, _ in self._checks:
            DEPENDENCY_UP.labels(name).set(name not in missing)
        if missing and missing != self.missing:
            log.warning("not ready", missing=" ".join(missing))
        elif self.missing and not missing:
            log.info("ready again")
        self.missing = missing
        self._report(ready=not missing and not self._stopping)

    def _report(self, *, ready: bool) -> None:
        self._is_ready = ready
        self._changed.set()
        self._changed = asyncio.Event()

    def _status_of(self, name: str) -> HealthCheckResponse:
        if name == LIVENESS or (name in self._names and self._is_ready):
            return HealthCheckResponse(status=HealthCheckResponse.SERVING)
        if name in self._names:
            return HealthCheckResponse(status=HealthCheckResponse.NOT_SERVING)
        return HealthCheckResponse(status=HealthCheckResponse.SERVICE_UNKNOWN)
