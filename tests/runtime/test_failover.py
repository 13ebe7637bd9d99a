"""A service's pool follows the server that takes writes, whatever becomes of its connections."""

import asyncio
import random
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import pytest

from harness import standby
from harness.pgbouncer import pgbouncer
from harness.proxy import Proxy, by_way_of
from harness.system import eventually
from harness.tables import play_randomly
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest
from trickhall.cli.local.postgres import Postgres
from trickhall.client import Client
from trickhall.rules import Game, Rules
from trickhall.runtime import pool as pools
from trickhall.runtime import primary
from trickhall.runtime.database import DATABASE_DOWN, open_database
from trickhall.runtime.settings import DatabaseSettings, SettingError
from trickhall.wire.values import encode_rules

LOCK_THE_HEAD = "UPDATE log_head SET epoch = epoch"


@asynccontextmanager
async def pool_on(url, size=8):
    pool = await open_database(
        "table", DatabaseSettings(database_url=url, database_connections=size)
    )
    try:
        yield pool
    finally:
        pool.terminate()


async def port_written_to(pool):
    async def write():
        with suppress(*DATABASE_DOWN):
            return await pool.fetchval(f"{LOCK_THE_HEAD} RETURNING current_setting('port')")

    return await eventually(write)


@pytest.fixture(scope="module")
async def _pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    first = Postgres(folder / "first")
    servers = [first, standby.twin_of(first, folder / "second")]
    await first.start()
    yield servers
    await asyncio.gather(*(server.stop() for server in servers))


@pytest.fixture
async def pair(_pair):
    """A primary and its synchronous standby. A test that promotes the standby swaps them."""
    await standby.configure(_pair[0], synchronous_standby_names="")
    await standby.follow(_pair[1], _pair[0])
    return _pair


async def test_silent_connections_are_cut_and_the_locks_that_they_held_are_freed(own_system):
    async with (
        Proxy(own_system.postgres.address) as way,
        pool_on(by_way_of(own_system.database_url, way.address)) as pool,
    ):
        with pytest.raises(DATABASE_DOWN) as caught:
            # With an hour for each statement, and a minute before the server would end it.
            async with asyncio.timeout(30), pool.dedicated() as holder, holder.transaction():
                await holder.execute(LOCK_THE_HEAD)
                way.silence()
                await holder.execute("SELECT")

        assert not isinstance(caught.value, TimeoutError)
        assert await port_written_to(pool)
        assert await pool.is_writable()


async def test_a_server_that_is_only_slow_keeps_its_connections(own_system):
    class Slow(Proxy):
        delay = 0

        def pass_request(self, data, caller):
            asyncio.get_running_loop().call_later(self.delay, caller.other.write, data)

    async with (
        Slow(own_system.postgres.address) as way,
        pool_on(by_way_of(own_system.database_url, way.address)) as pool,
        pool.dedicated() as connection,
    ):
        way.delay = 1.5 * primary.SUSPICION_SECONDS

        assert await connection.execute("SELECT pg_sleep(2)") == "SELECT 1"


@pytest.mark.long
async def test_only_long_work_outlasts_the_deadline_of_a_statement_or_of_a_wait(own_system):
    long = f"SELECT pg_sleep({primary.STATEMENT_SECONDS + 1})"
    async with pool_on(own_system.database_url, size=2) as pool, pool.dedicated() as patient:
        async with pool.acquire() as one, pool.acquire():
            outcomes = await asyncio.gather(
                *(patient.execute(long), one.execute(long), pool.execute("SELECT")),
                return_exceptions=True,
            )

        assert list(map(type, outcomes)) == [str, TimeoutError, TimeoutError]
        assert await pool.is_writable()


async def test_a_name_that_points_at_a_standby_for_a_while_is_not_stayed_on(pair):
    first, second = pair
    async with Proxy(first.address) as name, pool_on(by_way_of(first.url, name.address)) as pool:
        name.target = second.address
        name.silence()
        name.mend()
        with pytest.raises(DATABASE_DOWN):
            await pool.fetchval("SELECT 1")
        assert not await pool.is_writable()
        await asyncio.sleep(1)

        name.target = first.address

        assert first.address.endswith(await port_written_to(pool))


async def test_a_promoted_standby_is_found_past_a_first_host_that_is_silent(pair):
    first, second = pair
    async with (
        Proxy(first.address) as way,
        pool_on(by_way_of(first.url, way.address, second.address)) as pool,
    ):
        epoch = await pool.fetchval("UPDATE log_head SET epoch = epoch + 1 RETURNING epoch")

        way.vanish()
        standby.crash(first)
        await standby.promote(second)
        pair.reverse()

        assert second.address.endswith(await port_written_to(pool))
        assert await pool.fetchval("SELECT epoch FROM log_head") == epoch


async def test_a_primary_that_cannot_confirm_without_its_standby_is_not_ready(pair, monkeypatch):
    first, second = pair
    async with pool_on(by_way_of(first.url, second.address, first.address)) as pool:
        assert await pool.is_writable()

        await second.stop()
        with monkeypatch.context() as patch:
            patch.setattr(pools, "PROBE_SECONDS", 0.5)
            assert not await pool.is_writable()

        await standby.configure(first, synchronous_standby_names="")
        assert await eventually(pool.is_writable)


async def test_a_full_disk_counts_against_readiness(own_system):
    async with pool_on(own_system.database_url) as pool:
        with pytest.raises(DATABASE_DOWN):
            await pool.execute("DO $$ BEGIN RAISE disk_full; END $$")

        assert not await pool.is_writable()


@pytest.mark.long
async def test_people_are_matched_through_pgbouncer_and_after_its_connections_fall_silent(
    own_system,
):
    rules = encode_rules(Rules(Game.DEBERC, 2, 0))

    async def play_ranked(player):
        async with player.play(await player.find_match(rules)) as match:
            await play_randomly(match, random.Random(1))
        return match.match_id

    async with (
        pgbouncer(own_system.folder, own_system.database_url) as url,
        Proxy(urlsplit(url).netloc.rpartition("@")[2]) as way,
    ):
        server = await own_system.start(database_url=by_way_of(url, way.address))
        async with Client(server.address) as one, Client(server.address) as other:
            await asyncio.gather(one.sign_in_as_guest(), other.sign_in_as_guest())

            way.silence()
            played = await asyncio.gather(play_ranked(one), play_ranked(other))

            async def is_counted():
                return (await one.ranking.GetCareer(GetCareerRequest())).career.ratings

            assert played[0] == played[1]
            assert await eventually(is_counted)
    assert "it fell silent" in server.log
    assert "Traceback" not in server.log


async def test_a_pooler_that_shares_sessions_is_refused_by_all_who_start_together(own_system):
    async def refusal():
        with pytest.raises(SettingError, match="session mode"):
            await open_database("table", DatabaseSettings(database_url=url))

    async with pgbouncer(own_system.folder, own_system.database_url, "transaction") as url:
        await refusal()
        await asyncio.gather(*(refusal() for _ in range(4)))
