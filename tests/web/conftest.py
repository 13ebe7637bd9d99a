import aiohttp
import pytest

from harness.browser import Visitor, chromium
from harness.screens.scene import SETTINGS
from harness.system import empty_system
from trickhall.cli.local.coturn import Coturn


@pytest.fixture(scope="package")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
async def _site(postgres, tmp_path_factory):
    coturn = Coturn(tmp_path_factory.mktemp("coturn"))
    await coturn.start()
    async with empty_system(tmp_path_factory.mktemp("site"), postgres) as system:
        turn = {"turn_urls": coturn.url, "turn_secret": coturn.secret}
        # Tokens run out all the time, so that every test also renews them.
        system.add(**turn, access_token_seconds=8, queue_bots_seconds=0)
        yield system
    await coturn.stop()


@pytest.fixture
async def site(_site):
    """Every service, with a TURN relay. A test may stop it: the next one starts it again."""
    if not _site.processes[0].running:
        await _site.processes[0].start()
    return _site


@pytest.fixture
async def visit(browser, site):
    """Opens the client for a new person. None of their pages may complain of anything."""
    visitors = []

    async def visit(path="", **options):
        visitors.append(visitor := await Visitor.arrive(browser, site.url, **options))
        await visitor.open(path)
        return visitor

    yield visit
    for visitor in visitors:
        await visitor.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture(scope="package")
async def theatre(postgres, tmp_path_factory):
    """A system for scenes, whose crowds would disturb the rankings and open tables of `site`."""
    async with empty_system(tmp_path_factory.mktemp("theatre"), postgres) as system:
        await system.start(**SETTINGS)
        yield system


@pytest.fixture
async def http(system):
    async with aiohttp.ClientSession(system.url) as session:
        yield session
