"""A deployment on this machine: one database, one NATS, and any number of service processes."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import asyncpg

from trickhall.cli.local import server as private_server
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.local.nats import Nats
from trickhall.cli.local.postgres import Postgres
from trickhall.client.connection import Connection, FixedToken
from trickhall.runtime.database import schema_of
from trickhall.runtime.host import installed_services
from trickhall.runtime.secrets import PLAYER_KEY, ROOT_KEY, ensure_secrets
from trickhall.runtime.tokens import PLAYER_ROLES, Signer
from trickhall.wire.ids import new_id

ROOT = Path(__file__).parent.parent


async def eventually(condition, seconds=30):
    """Waits until a function, plain or async, gives something true, and returns that."""
    give_up = time.monotonic() + seconds
    while True:
        result = condition()
        if asyncio.iscoroutine(result):
            result = await result
        if result:
            return result
        assert time.monotonic() < give_up, f"still not so after {seconds} s: {condition}"
        await asyncio.sleep(0.02)


async def sent_to_nats(connection):
    """Waits until NATS has taken all that was sent. The first ping overtakes what is buffered."""
    await connection.flush()
    await connection.flush()


def _this_workers(ports):
    """Workers share none, since a port looks free before it is bound and during a restart."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    return ports[worker :: int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))]


def _in_turn(ports):
    return islice(cycle(ports), int.from_bytes(os.urandom(2)) % len(ports), None)


_PORTS = _in_turn(_this_workers(range(10_000, 20_000)))
private_server.PORTS = _this_workers(private_server.PORTS)


def free_port():
    """A port below the kernel's ephemeral range, so that it stays free across a restart."""
    while True:
        port = next(_PORTS)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


class Process:
    """One `trickhall serve`, which keeps its address when it is started again."""

    def __init__(self, system, services, settings):
        self.services = services
        self.address = f"127.0.0.1:{free_port()}"
        self.web_address = f"127.0.0.1:{free_port()}"
        self.settings = settings
        self.variables = {}
        """Environment variables that are not settings, such as OpenTelemetry's."""
        self.python = sys.executable
        self.program = ["trickhall"]
        """The module to run, and any arguments before `serve`."""
        self._system = system
        self._log = system.folder / f"{'+'.join(services)}-{self.address.split(':')[1]}.log"
        self._popen = None

    @property
    def pid(self):
        return self._popen.pid

    @property
    def running(self):
        return self._popen is not None and self._popen.poll() is None

    @property
    def log(self):
        return self._log.read_text()

    async def start(self):
        addresses = {"listen": self.address, "web_listen": self.web_address}
        environment = self._system.environment(addresses | self.settings) | self.variables
        with self._log.open("a") as log:
            starts = self.log.count('"serving"')
            command = [self.python, "-m", *self.program, "serve", *self.services]
            self._popen = subprocess.Popen(
                command, cwd=ROOT, env=environment, stdout=log, stderr=log
            )
        await eventually(lambda: self.log.count('"serving"') > starts or not self.running, 90)
        assert self.running, self.log
        return self

    def send_signal(self, number):
        self._popen.send_signal(number)

    async def stop(self, number=signal.SIGTERM):
        """Returns the exit status."""
        if self._popen is None:
            return None
        self.send_signal(number)
        await eventually(lambda: not self.running)
        return self._popen.returncode

    async def kill(self):
        await self.stop(signal.SIGKILL)


class System:
    """Settings are given by their names without the prefix, as in `idle_seconds=1`."""

    def __init__(self, folder, postgres, database_url, nats):
        self.folder = folder
        self.data = DataFolder(folder)
        self.postgres = postgres
        self.database_url = database_url
        self.nats = nats
        self.processes = []
        self._connections = []
        # No service starts without a lobby's address, though table runs with nobody there.
        self._absent_lobby = f"127.0.0.1:{free_port()}"
        ensure_secrets(self.data.secrets)

    @property
    def address(self):
        return self.processes[0].address

    @property
    def url(self):
        """Where a browser finds the client."""
        return next(f"http://{p.web_address}" for p in self.processes if "web" in p.services)

    def add(self, *services, **settings):
        """A process that is not started yet; of every service if none is named."""
        process = Process(self, services or tuple(installed_services()), settings)
        self.processes.append(process)
        self.data.record_address(self.address)
        self.data.record_url(f"http://{self.processes[0].web_address}")
        return process

    async def start(self, *services, **settings):
        return await self.add(*services, **settings).start()

    def routes(self):
        """Each service's replicas, as one gRPC address."""
        found = {}
        for process in self.processes:
            for service in process.services:
                found.setdefault(service, []).append(process.address)
        return {service: "ipv4:" + ",".join(addresses) for service, addresses in found.items()}

    def environment(self, settings=None):
        routes = {"lobby": self._absent_lobby} | self.routes()
        defaults = {f"{service}_address": address for service, address in routes.items()}
        defaults |= {
            "data": self.folder,
            "secrets": self.data.secrets,
            "database_url": self.database_url,
            "nats_url": self.nats.url,
            "search_on_demand": True,
        }
        ours = {f"TRICKHALL_{k.upper()}": str(v) for k, v in (defaults | (settings or {})).items()}
        return {k: v for k, v in os.environ.items() if not k.startswith("TRICKHALL_")} | ours

    def token(self, role, subject=None, lifetime=3600, match_id=None):
        key = PLAYER_KEY if role in PLAYER_ROLES else ROOT_KEY
        signer = Signer.from_file(self.data.secrets / key)
        return signer.sign(role, str(subject or new_id()), lifetime, match_id)

    def connect(self, token=None, address=None, **options):
        """A connection that is closed with the system."""
        routes = None if address else self.routes()
        connection = Connection(
            address or self.address, FixedToken(token), routes=routes, **options
        )
        self._connections.append(connection)
        return connection

    async def sql(self, service, query, *arguments):
        """Runs a statement in a service's schema."""
        connection = await asyncpg.connect(
            self.database_url, server_settings={"search_path": schema_of(service)}
        )
        try:
            return await connection.fetch(query, *arguments)
        finally:
            await connection.close()

    async def command(self, *words, stdin="", **settings):
        """Runs `trickhall` as a user of this system would, and returns the finished process."""
        return await asyncio.to_thread(
            subprocess.run,
            [sys.executable, "-m", "trickhall", *map(str, words)],
            env=self.environment(settings),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=170,
        )

    async def close(self):
        await asyncio.gather(*(connection.close() for connection in self._connections))
        await asyncio.gather(*(process.kill() for process in self.processes))


@asynccontextmanager
async def empty_system(folder: Path, postgres, kind=System, nats=None):
    """A new database in a running PostgreSQL, and a NATS of its own, with no service started."""
    name = f"system_{new_id().hex}"
    connection = await asyncpg.connect(postgres.url)
    await connection.execute(f"CREATE DATABASE {name}")
    await connection.close()
    nats = nats or Nats(folder / "nats")
    await nats.start()
    url = urlsplit(postgres.url)._replace(path=f"/{name}").geturl()
    system = kind(folder, postgres, url, nats)
    try:
        yield system
    finally:
        await system.close()
        await nats.stop()


@asynccontextmanager
async def system_of_its_own():
    """On a PostgreSQL and a NATS that nothing else uses, with no service started yet."""
    with TemporaryDirectory(prefix="trickhall-") as folder:
        postgres = Postgres(Path(folder, "postgres"))
        await postgres.start()
        try:
            async with empty_system(Path(folder), postgres) as system:
                yield system
        finally:
            await postgres.stop()
