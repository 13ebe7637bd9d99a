import aiohttp
import pytest


@pytest.fixture
async def http(system):
    async with aiohttp.ClientSession(system.url) as session:
        yield session
