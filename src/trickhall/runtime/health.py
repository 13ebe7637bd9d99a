"""Readiness and liveness, as gRPC's health service.

"liveness" is SERVING whenever the process can answer at all: a restart would not bring a
dependency back. Every other name, the empty one too, is SERVING only while calls can succeed.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeAlias

import grpc
import structlog
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse
from prometheus_client import Gauge

LIVENESS = "liveness"
POLL_SECONDS = 1.0

Check: TypeAlias = Callable[[], Awaitable[bool]]

DEPENDENCY_UP = Gauge("trickhall_dependency_up", "Whether it is within reach.", ["dependency"])

log = structlog.get_logger()


class Health:
    def __init__(self) -> None:
        self.missing: list[str] = []
        self._servicer = health.aio.HealthServicer()
        self._checks: list[tuple[str, Check]] = []
        self._names = [""]
        self._stopping = False

    def require(self, dependency: str, check: Check) -> None:
        self._checks.append((dependency, check))

    def add_to(self, server: grpc.aio.Server) -> None:
        health_pb2_grpc.add_HealthServicer_to_server(self._servicer, server)

    async def starting(self) -> None:
        await self._servicer.set(LIVENESS, HealthCheckResponse.SERVING)
        await self._report(ready=False)

    async def serving(self, rpc_services: Iterable[str]) -> None:
        self._names += rpc_services
        await self._check()

    async def stopping(self) -> None:
        self._stopping = True
        await self._report(ready=False)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self._check()

    async def _check(self) -> None:
        missing = sorted({name for name, check in self._checks if not await check()})
        for name, _ in self._checks:
            DEPENDENCY_UP.labels(name).set(name not in missing)
        if missing and missing != self.missing:
            log.warning("not ready", missing=" ".join(missing))
        elif self.missing and not missing:
            log.info("ready again")
        self.missing = missing
        await self._report(ready=not missing and not self._stopping)

    async def _report(self, *, ready: bool) -> None:
        status = HealthCheckResponse.SERVING if ready else HealthCheckResponse.NOT_SERVING
        for name in self._names:
            await self._servicer.set(name, status)
