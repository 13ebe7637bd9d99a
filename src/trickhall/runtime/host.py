"""Runs any set of services in one process, behind one gRPC port and one HTTP port."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import grpc
from google.protobuf.descriptor import ServiceDescriptor

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch
from trickhall.api.operations.v1 import admin_pb2 as operations_pb2
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError
from trickhall.files import raise_open_file_limit
from trickhall.wire.public import is_public

from . import health, over_grpc, reflecting
from .addresses import ProxySettings
from .bus import Bus
from .database import Pool, open_database, patiently
from .feeds import ReadAfter, accounts_reader
from .garbage import collect_as_memory_grows
from .http.port import HttpPort
from .listening import bind, new_server, server_tls
from .lobby_keys import follow_keys, recall_keys
from .operations import OperationsServicer
from .projector import Projector
from .quotas import Quotas
from .restoring import Doors, wait_out_restore
from .revocation_store import REVOCATIONS_FEED, RevocationStore
from .revocations import JUDGED_BY_LOBBY, Revocations
from .rpc import Endpoint, Gate, endpoints_for
from .secrets import PUBLIC_KEYS, TokenFile, token_name
from .settings import BusSettings, DatabaseSettings, HostSettings, PeerSettings, SettingError
from .telemetry import telemetry
from .tokens import Role, Verifier

BUS_PATIENCE = 3.0
STOP_GRACE = 0.5
LONGEST_CLOSING = 10.0

T = TypeVar("T")


class Host:
    """What a service's `start(host)` builds itself from. All of it is undone in reverse order."""

    def __init__(self, services: Sequence[str], settings: HostSettings) -> None:
        self.services = services
        self.settings = settings
        self.name = process_name(services)
        self.cleanup = AsyncExitStack()
        self.verifier = self.read_secret(PUBLIC_KEYS, Verifier)
        self.health = health.Health()
        self.projectors: list[Projector[Any]] = []
        self.read_accounts: ReadAfter[AccountBatch] | None = None
        """Set by a lobby in this process, whose feed then need not be asked for."""
        self.on_lobby_answer: Callable[[float], object] = lambda _: None
        """Given the moment, twice a second for as long as the lobby can be reached."""
        self._server = new_server()
        tls = server_tls(settings)
        self.address = self.local_address = bind(self._server, "listen", settings.listen, tls)
        if tls and len(services) > 1:
            # The services of one process cannot know a name that the certificate is good for.
            self.local_address = bind(self._server, "listen", "127.0.0.1:0")
        self.http = HttpPort(settings)
        self.starts_again = False
        self._rpc_services: list[str] = []
        self._drains: list[Callable[[], Awaitable[None]]] = []
        self._closing_steps: list[Callable[[], Awaitable[None]]] = []
        self._databases: dict[str, Pool] = {}
        self.revocations = Revocations(self.verifier)
        self.doors = Doors()
        self._gates: dict[str, Gate] = {}
        self._buses: dict[str, Bus] = {}
        self._stopped: asyncio.Future[None] = asyncio.Future()
        self._serving = asyncio.Event()

    def read_secret(self, name: str, read: Callable[[Path], T]) -> T:
        try:
            return read(self.settings.secrets / name)
        except (OSError, ValueError, KeyError) as error:
            raise SettingError("secrets", f"cannot read {name}: {error}") from None

    async def database(self, service: str) -> Pool:
        """Connections to the service's own schema, migrated. Readiness depends on them."""
        settings = DatabaseSettings.load()
        await wait_out_restore(settings)
        pool = await open_database(service, settings)
        self.cleanup.callback(pool.terminate)
        if not self._databases:
            await patiently(partial(self.doors.look, pool))
            self.spawn(partial(self.doors.watch, pool, self._start_again))
        self._databases[service] = pool
        self.health.require("database", pool.is_writable)
        return pool

    async def bus(self) -> Bus:
        """A service that is of no use without NATS must say so, with `health.require`."""
        return await self._bus_for("messages")

    async def feed_bus(self) -> Bus:
        """JetStream in trouble can hold up all else on its connection."""
        return await self._bus_for("feeds")

    async def _bus_for(self, use: str) -> Bus:
        if use not in self._buses:
            bus = self._buses[use] = Bus(self.name, BusSettings.load(), use)
            connection = self._start_task(bus.run())
            connected = asyncio.create_task(bus.wait_until_first_connected())
            await asyncio.wait(
                [connection, connected], timeout=BUS_PATIENCE, return_when=asyncio.FIRST_COMPLETED
            )
            connected.cancel()
            if connection.done():
                self._stopped.result()
        return self._buses[use]

    def address_of(self, service: str) -> str | None:
        address: str | None = getattr(PeerSettings.load(), f"{service}_address")
        return address or (self.local_address if service in self.services else None)

    def connect(self, service: str, role: Role) -> grpc.aio.Channel:
        """A channel for another service's stubs. Calls raise `Refusal`, after brief retries."""
        address = self.address_of(service)
        if address is None:
            raise SettingError(f"{service}_address", "it must be set")
        token = self.read_secret(token_name(role), TokenFile)
        connection = Connection(address, token, patience=2, spread=True)
        self.cleanup.push_async_callback(connection.close)
        return connection.channel

    def add_contract(self, contract: ModuleType, servicer: object) -> None:
        """Serves all that a `*_pb2` module declares."""
        for service in contract.DESCRIPTOR.services_by_name.values():
            self.add_rpc(service, servicer)

    def add_rpc(self, service: ServiceDescriptor, servicer: object) -> None:
        """An `*AdminService` is audited, so its service must have opened a database."""
        owner = service.full_name.split(".")[1]
        waived = JUDGED_BY_LOBBY if owner == "lobby" else frozenset()
        gate = self._gate_of(owner)._replace(waived=waived)
        if service.name.endswith("AdminService") or owner in self._databases:
            pool = self._databases[owner]
            gate = gate._replace(trail_for=lambda _: pool)
        if is_public(service):
            gate = gate._replace(admit=self.doors.admit)
            self.http.mount(self._add_handlers(service, servicer, gate))
        else:
            self._add_handlers(service, servicer, gate)

    def pass_on(self, *services: str) -> None:
        """Has HTTP take the public RPCs of those of these services that have an address."""
        addresses = {name: address for name in services if (address := self.address_of(name))}
        connection = Connection("", routes=addresses, spread=True)
        self.cleanup.push_async_callback(connection.close)
        self.http.pass_on(addresses, connection)

    def spawn(self, work: Callable[[], Awaitable[None]]) -> None:
        """Runs background work from when the server starts. If it fails, the process stops."""

        async def when_serving() -> None:
            await self._serving.wait()
            await work()

        self._start_task(when_serving())

    def on_drain(self, drain: Callable[[], Awaitable[None]]) -> None:
        """Registers a step to take at shutdown, while calls are still being served."""
        self._drains.append(drain)

    def on_closing(self, step: Callable[[], Awaitable[None]]) -> None:
        """Registers a step to take once new calls are refused, and before open ones are cut."""
        self._closing_steps.append(step)

    def stop(self) -> None:
        self.starts_again = False
        if not self._stopped.done():
            self._stopped.set_result(None)

    async def answer_probes(self) -> None:
        """Begins before the services do, so that one that waits for its database is alive."""
        if self.settings.health_listen is not None:
            server = new_server()
            bind(server, "health_listen", self.settings.health_listen)
            # Its quotas are its own, so that no crowd on the public port can fail a probe.
            gate = self._gate_of("probes")
            over_grpc.mount(server, endpoints_for(health.SERVICE, self.health, gate))
            await server.start()
            self.cleanup.push_async_callback(server.stop, None)

    async def serve(self, on_ready: Callable[["Host"], None]) -> None:
        await self._follow_lobby()
        if self._databases:
            self._add_operations()
        self._add_handlers(health.SERVICE, self.health, self._gate_of("health"))
        reflection = reflecting.ReflectionServicer(self._rpc_services)
        gate = self._gate_of("reflection")
        over_grpc.mount(self._server, endpoints_for(reflecting.SERVICE, reflection, gate))
        self.spawn(self.health.run)

        await self._server.start()
        try:
            await self.http.open()
            self._serving.set()
            await self.health.serving(self._rpc_services)
            if not self._stopped.done():
                on_ready(self)
            await self._stopped
            self.health.stopping()
            for drain in self._drains:
                await drain()
            self._start_task(self._server.stop(LONGEST_CLOSING))
            self.http.refuse_newcomers()
            for step in self._closing_steps:
                await step()
        finally:
            await asyncio.gather(self._server.stop(STOP_GRACE), self.http.close(STOP_GRACE))

    def _start_again(self) -> None:
        if not self._stopped.done():
            self.stop()
            self.starts_again = True

    async def _follow_lobby(self) -> None:
        """For revocations. A service with no database only passes tokens on, to one that has."""
        service = "lobby" if "lobby" in self._databases else next(iter(self._databases), None)
        if service is None:
            return
        pool, read = self._databases[service], self.read_accounts
        # A lobby in this process tells the verifier of its keys itself.
        if read is None:
            lobby = self.connect("lobby", Role(service))
            read = accounts_reader(lobby)
            await patiently(partial(recall_keys, self.verifier, pool))
            self.spawn(partial(follow_keys, self.verifier, pool, lobby))
        store = RevocationStore(self.revocations, pool, self.on_lobby_answer)
        await patiently(store.load)
        bus = await self.feed_bus()
        projector = Projector(service, REVOCATIONS_FEED, read, store, pool, bus)
        self.projectors.append(projector)
        self.spawn(partial(store.follow, projector))

    def _add_operations(self) -> None:
        servicer = OperationsServicer(self._databases, self.projectors, self.health, self.doors)
        gate = self._gate_of("operations")._replace(
            trail_for=lambda asked: servicer.database_of(asked.service)
        )
        (service,) = operations_pb2.DESCRIPTOR.services_by_name.values()
        self._add_handlers(service, servicer, gate)

    def _gate_of(self, owner: str) -> Gate:
        if owner not in self._gates:
            self._gates[owner] = Gate(
                self.verifier,
                self.revocations,
                Quotas(self.settings.max_streams),
                ProxySettings.load().network_of,
                self.settings.stream_heartbeat_seconds,
            )
        return self._gates[owner]

    def _add_handlers(
        self, service: ServiceDescriptor, servicer: object, gate: Gate
    ) -> list[Endpoint]:
        endpoints = endpoints_for(service, servicer, gate)
        over_grpc.mount(self._server, endpoints)
        self._rpc_services.append(service.full_name)
        return endpoints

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


def process_name(services: Sequence[str]) -> str:
    return f"trickhall-{services[0]}" if len(services) == 1 else "trickhall"


def installed_services() -> list[str]:
    return sorted(metadata.entry_points(group="trickhall.services").names)


async def serve(names: Sequence[str], on_ready: Callable[[Host], None]) -> None:
    """Starts the named services, reports the address, and returns after SIGINT or SIGTERM.

    They start again, and the address is reported again, whenever a backup is restored.
    """
    installed = metadata.entry_points(group="trickhall.services")
    if unknown := [name for name in names if name not in installed.names]:
        known = ", ".join(installed_services())
        raise TrickhallError(f"there is no service {unknown[0]!r}; there are {known}")

    raise_open_file_limit()
    _let_threads_finish_their_turns()
    services, settings = list(dict.fromkeys(names)), HostSettings.load()
    with telemetry(process_name(services), settings):
        while True:
            host = Host(services, settings)
            async with host.cleanup:
                await host.answer_probes()
                for name in host.services:
                    await installed[name].load()(host)
                _on_stop_signals(host.stop)
                # What starting made lasts: walking it would only lengthen the collector's pauses.
                gc.freeze()
                host.spawn(collect_as_memory_grows)
                await host.serve(on_ready)
            if not host.starts_again:
                return
            _on_stop_signals(sys.exit)


def _on_stop_signals(action: Callable[[], object]) -> None:
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop_signal, action)


def _let_threads_finish_their_turns() -> None:
    """gRPC's threads wake for every message, and would each time push the event loop aside."""
    if sys.platform == "linux":
        with suppress(OSError):  # Some sandboxes have only one policy.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
