import asyncio

import pytest

from trickhall.client import Client


@pytest.fixture
async def connect():
    """Makes clients that are closed after the test; of one replica, if an address is given."""
    clients = []

    def connect(system, address=None, store=None, **options):
        routes = system.routes() | ({"lobby": address} if address else {})
        clients.append(Client(system.address, store, routes=routes, **options))
        return clients[-1]

    yield connect
    await asyncio.gather(*(client.close() for client in clients))


@pytest.fixture
def guests_of(connect):
    async def guests_of(system, count, address=None, **options):
        clients = [connect(system, address, **options) for _ in range(count)]
        await asyncio.gather(*(client.sign_in_as_guest() for client in clients))
        return clients

    return guests_of


@pytest.fixture
def patient_leaving(monkeypatch):
    """A cancelled search waits for its leave, however busy the machine is."""
    monkeypatch.setattr("trickhall.client.client.LEAVING_PATIENCE", 60)


@pytest.fixture
def guests(system, guests_of):
    return lambda count: guests_of(system, count)
