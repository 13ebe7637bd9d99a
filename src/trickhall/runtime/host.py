"""Runs any set of services in one process, behind one gRPC address."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from trickhall.client.connection import Connection, FixedToken
from trickhall.errors import TrickhallError

from .bus import Bus
from .database import Pool, open_database
from .rpc import handlers_for
from .secrets import PUBLIC_KEYS, token_name
from .settings import BusSettings, DatabaseSettings, HostSettings, PeerSettings, SettingError
from .telemetry import telemetry
from .tokens import Role, Verifier

MAX_REQUEST_BYTES = 64 << 10
SERVER_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # Otherwise two servers would silently share a port.
    ("grpc.so_reuseport", 0),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    # Messages are tiny, so probing for bandwidth only adds pings.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_channelz", 0),
)
BUS_PATIENCE = 3.0
STOP_GRACE = 0.5

T = TypeVar("T")


class Host:
    """What a service's `start(host)` builds itself from. All of it is undone in reverse order."""

    def __init__(self, services: Sequence[str], settings: HostSettings) -> None:
        self.services = services
        self.settings = settings
        self.name = f"trickhall-{services[0]}" if len(services) == 1 else "trickhall"
        self.cleanup = AsyncExitStack()
        self.verifier = self.read_secret(PUBLIC_KEYS, Verifier)
        self._server = grpc.aio.server(options=SERVER_OPTIONS)
        self.address = self._bind(settings.listen)
        self.web_address: str | None = None
        self._rpc_services: list[str] = []
        self._drains: list[Callable[[], Awaitable[None]]] = []
        self._bus: Bus | None = None
        self._stopped: asyncio.Future[None] = asyncio.Future()
        self._serving = asyncio.Event()

    def read_secret(self, name: str, read: Callable[[Path], T]) -> T:
        try:
            return read(self.settings.secrets / name)
        except (OSError, ValueError, KeyError) as error:
            raise SettingError("secrets", f"cannot read {name}: {error}") from None

    async def database(self, service: str) -> Pool:
        """Connections to the service's own schema, migrated."""
        pool = await open_database(service, DatabaseSettings.load())
        self.cleanup.callback(pool.terminate)
        return pool

    async def bus(self) -> Bus:
        if self._bus is None:
            self._bus = Bus(self.name, BusSettings.load())
            connection = self._start_task(self._bus.run())
            connected = asyncio.create_task(self._bus.wait_until_first_connected())
            await asyncio.wait(
                [connection, connected], timeout=BUS_PATIENCE, return_when=asyncio.FIRST_COMPLETED
            )
            connected.cancel()
        return self._bus

    def address_of(self, service: str) -> str | None:
        address: str | None = getattr(PeerSettings.load(), f"{service}_address")
        return address or (self.address if service in self.services else None)

    def connect(self, service: str, role: Role) -> grpc.aio.Channel:
        """A channel for another service's stubs. Calls raise `Refusal`, after brief retries."""
        address = self.address_of(service)
        if address is None:
            raise SettingError(f"{service}_address", "it must be set")
        token = self.read_secret(token_name(role), Path.read_text)
        connection = Connection(address, FixedToken(token.strip()), patience=2)
        self.cleanup.push_async_callback(connection.close)
        return connection.channel

    def add_rpc(self, service: ServiceDescriptor, servicer: object) -> None:
        handlers = handlers_for(service, servicer, self.verifier)
        generic = grpc.method_handlers_generic_handler(service.full_name, handlers)
        self._server.add_generic_rpc_handlers([generic])
        self._rpc_services.append(service.full_name)

    def spawn(self, work: Callable[[], Awaitable[None]]) -> None:
        """Runs background work from when the server starts. If it fails, the process stops."""

        async def when_serving() -> None:
            await self._serving.wait()
            await work()

        self._start_task(when_serving())

    def on_drain(self, drain: Callable[[], Awaitable[None]]) -> None:
        """Registers a step to take at shutdown, while calls are still being served."""
        self._drains.append(drain)

    def stop(self) -> None:
        if not self._stopped.done():
            self._stopped.set_result(None)

    async def serve(self, on_ready: Callable[["Host"], None]) -> None:
        checks = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(checks, self._server)
        names = [*self._rpc_services, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)
        for name in self._rpc_services:
            await checks.set(name, health_pb2.HealthCheckResponse.SERVING)

        await self._server.start()
        try:
            self._serving.set()
            if not self._stopped.done():
                on_ready(self)
            await self._stopped
            await checks.enter_graceful_shutdown()
            for drain in self._drains:
                await drain()
        finally:
            await self._server.stop(STOP_GRACE)

    def _bind(self, listen: str) -> str:
        try:
            port = self._server.add_insecure_port(listen)
        except RuntimeError:
            problem = f"cannot listen on {listen}: the port is in use, or the host is not this one"
            raise SettingError("listen", problem) from None
        return f"{listen.rpartition(':')[0]}:{port}"

    def _start_task(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        def report(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()) and not self._stopped.done():
                self._stopped.set_exception(error)

        async def cancel() -> None:
            task.cancel()
            await asyncio.wait([task], timeout=5)

        task = asyncio.create_task(work)
        task.add_done_callback(report)
        self.cleanup.push_async_callback(cancel)
        return task


def installed_services() -> list[str]:
    return sorted(metadata.entry_points(group="trickhall.services").names)


async def serve(names: Sequence[str], on_ready: Callable[[Host], None]) -> None:
    """Starts the named services, reports the address, and returns after SIGINT or SIGTERM."""
    installed = metadata.entry_points(group="trickhall.services")
    if unknown := [name for name in names if name not in installed.names]:
        known = ", ".join(installed_services())
        raise TrickhallError(f"there is no service {unknown[0]!r}; there are {known}")

    host = Host(list(dict.fromkeys(names)), HostSettings.load())
    with telemetry(host.name, host.settings):
        async with host.cleanup:
            for name in host.services:
                await installed[name].load()(host)
            for stop_signal in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(stop_signal, host.stop)
            await host.serve(on_ready)
