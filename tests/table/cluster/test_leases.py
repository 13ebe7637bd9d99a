"""When one replica may end another's lease before it has run out."""

from contextlib import suppress

import pytest

from harness.system import eventually
from trickhall.runtime.database import DATABASE_DOWN, open_database
from trickhall.runtime.settings import DatabaseSettings
from trickhall.services.table.cluster.leases import Leases

AN_HOUR = 3600


@pytest.fixture
async def replica(own_system):
    pools = []

    async def replica(name):
        settings = DatabaseSettings(database_url=own_system.database_url)
        pools.append(await open_database("table", settings))
        leases = Leases(pools[-1], name)
        await holders_seen_by(leases)
        return leases, pools[-1]

    yield replica
    for pool in pools:
        pool.terminate()


async def holders_seen_by(leases):
    ownership = await leases.renew(AN_HOUR, wants_shards=True, end_others=True)
    return {lease.replica for lease in ownership.leases.values()}


async def test_only_the_lease_of_a_replica_that_has_died_ends_early(own_system, replica):
    await replica("too busy to renew")
    _, dying = await replica("dead")
    # As the first release takes one: it shows no sign of life, living or dead.
    await own_system.sql(
        "table",
        """INSERT INTO leases (replica, wants_shards, expires_at)
           VALUES ('older', true, now() + interval '1 hour')""",
    )
    watcher, _ = await replica("watcher")

    dying.terminate()

    async def has_gone():
        return "dead" not in await holders_seen_by(watcher)

    assert await eventually(has_gone)
    for _ in range(3):
        assert await holders_seen_by(watcher) == {"too busy to renew", "older", "watcher"}


async def test_nobody_is_taken_for_dead_when_everyones_connections_break(own_system, replica):
    await replica("slower to return")
    watcher, _ = await replica("watcher")

    await own_system.sql(
        "table",
        """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
           WHERE datname = current_database() AND application_name = 'trickhall table'""",
    )

    async def renew_thrice():
        with suppress(*DATABASE_DOWN):
            return [await holders_seen_by(watcher) for _ in range(3)][-1]

    assert await eventually(renew_thrice) == {"slower to return", "watcher"}
