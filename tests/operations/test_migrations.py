import asyncio
import re

import asyncpg

from harness.system import ROOT, eventually
from trickhall.runtime.database import migrate

FIRST = {"0001": "CREATE TABLE things (id int); INSERT INTO things VALUES (1)"}
SECOND = FIRST | {"0002": "ALTER TABLE things ADD colour text"}


async def run(pool, scripts):
    async with pool.acquire() as connection:
        await migrate(connection, "ours", scripts)


def pool_of(system):
    settings = {"search_path": "ours"}
    return asyncpg.create_pool(
        system.database_url, min_size=4, max_size=4, server_settings=settings
    )


async def test_pods_of_two_releases_that_start_together_apply_each_script_once(own_system):
    async with pool_of(own_system) as pool:
        await asyncio.gather(*(run(pool, scripts) for scripts in (FIRST, SECOND) * 2))
        await run(pool, FIRST)

        assert [tuple(row) for row in await pool.fetch("TABLE things")] == [(1, None)]


async def test_a_migration_that_waits_for_a_lock_does_not_hold_up_the_running_release(own_system):
    waiting = "SELECT true FROM pg_locks WHERE relation = 'things'::regclass AND NOT granted"
    async with pool_of(own_system) as pool:
        await run(pool, FIRST)
        async with pool.acquire() as slow, slow.transaction():
            await slow.execute("TABLE things")
            upgrade = asyncio.create_task(run(pool, SECOND))
            await eventually(lambda: pool.fetchval(waiting))

            await pool.execute("INSERT INTO things (id) VALUES (2)", timeout=30)
            assert not upgrade.done()
        await upgrade

        assert await pool.fetchval("SELECT count(*) FROM things WHERE colour IS NULL") == 2


def test_later_migrations_take_nothing_away_unless_they_say_that_it_is_unused():
    scripts = [
        path for top in ("src", "services") for path in (ROOT / top).rglob("migrations/*.sql")
    ]
    takes_away = re.compile(r"\b(DROP|RENAME|SET NOT NULL|ALTER (COLUMN )?\w+ TYPE)\b", re.I)

    assert scripts
    assert not [
        path
        for path in scripts
        if not path.name.startswith("0001")
        and takes_away.search(text := path.read_text())
        and "-- unused since" not in text
    ]
