import asyncio

import pytest

from harness.system import empty_system
from harness.voices import on_loopback
from tests.lobby.conftest import connect, guests, guests_of  # noqa: F401
from trickhall.cli.local.coturn import Coturn
from trickhall.client import Client


@pytest.fixture(autouse=True)
def loopback_only():
    with on_loopback():
        yield


@pytest.fixture(scope="package")
async def coturn(tmp_path_factory):
    server = Coturn(tmp_path_factory.mktemp("coturn"))
    await server.start()
    yield server
    await server.stop()


@pytest.fixture(scope="package")
async def _replicated(postgres, coturn, tmp_path_factory):
    async with empty_system(tmp_path_factory.mktemp("voice"), postgres) as system:
        system.add("lobby", "table", "ai")
        settings = {"turn_urls": coturn.url, "turn_secret": coturn.secret}
        system.replicas = [system.add("voice", **settings) for _ in range(2)]
        yield system


@pytest.fixture
async def replicated(_replicated):
    """Two voice replicas with a TURN relay. A test may stop any process: the next starts it."""
    await asyncio.gather(*(p.start() for p in _replicated.processes if not p.running))
    return _replicated


@pytest.fixture
async def spread_guests(replicated):
    """Guests who prefer the two replicas in turn, and fall back on the other."""
    made = []

    def client(number):
        addresses = [replica.address for replica in replicated.replicas][:: (-1) ** number]
        routes = replicated.routes() | {"voice": "ipv4:" + ",".join(addresses)}
        made.append(Client(replicated.address, routes=routes))
        return made[-1]

    async def spread_guests(count):
        clients = [client(number) for number in range(count)]
        await asyncio.gather(*(client.sign_in_as_guest() for client in clients))
        return clients

    yield spread_guests
    await asyncio.gather(*(client.close() for client in made))
