import asyncio
from contextlib import AsyncExitStack

import pytest

from harness.system import empty_system
from tests.ranking.support import Ranking
from trickhall.client import Client
from trickhall.services.ranking.takeover import POSITION_NAME


@pytest.fixture(scope="package")
async def ranking_system(postgres, tmp_path_factory):
    """Two replicas of ranking, whose lists hold only what these tests put there."""
    async with empty_system(tmp_path_factory.mktemp("ranking"), postgres) as system:
        processes = [system.add("table", "ranking"), system.add("ranking"), system.add("lobby")]
        await asyncio.gather(*(process.start() for process in processes))
        yield system


@pytest.fixture
async def ranking(ranking_system):
    """Starts each test from an empty log, as after a restore."""
    await ranking_system.sql("table", "TRUNCATE entries, matches")
    # With ranking's place in it, or a replica could notice and rebuild in the midst of the test.
    await ranking_system.sql(
        "table",
        """WITH head AS (UPDATE log_head SET epoch = epoch + 1, sequence = 0 RETURNING epoch)
           UPDATE trickhall_ranking.feed_positions SET epoch = head.epoch, sequence = 0
           FROM head WHERE name = $1""",
        POSITION_NAME,
    )
    ranking = Ranking(ranking_system)
    await ranking.rebuild()
    return ranking


@pytest.fixture
async def guest(ranking_system):
    async def sign_in(name=""):
        client = Client(ranking_system.address, routes=ranking_system.routes())
        await stack.enter_async_context(client)
        await client.sign_in_as_guest(name)
        return client

    async with AsyncExitStack() as stack:
        yield sign_in
