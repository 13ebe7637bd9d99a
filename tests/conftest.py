import signal

import pytest

from harness.system import empty_system
from trickhall.cli.local.postgres import Postgres

# A shell's background job ignores Ctrl-C, and so would the programs that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
async def postgres(tmp_path_factory):
    server = Postgres(tmp_path_factory.mktemp("postgres"))
    await server.start()
    yield server
    await server.stop()


@pytest.fixture(scope="session")
async def system(postgres, tmp_path_factory):
    """Every service in one process, shared by all tests: leave it running, and expect company."""
    async with empty_system(tmp_path_factory.mktemp("system"), postgres) as system:
        await system.start()
        yield system


@pytest.fixture
async def own_system(postgres, tmp_path):
    """A system with no service started yet, for a test that needs its own settings or faults."""
    async with empty_system(tmp_path, postgres) as system:
        yield system
