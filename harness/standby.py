"""A real synchronous standby of a private PostgreSQL, and what a failover manager does with it."""

import asyncio
import shutil
from contextlib import suppress

import asyncpg
import psutil

from harness.proxy import by_way_of
from harness.system import eventually
from trickhall.cli.local.postgres import Postgres


def twin_of(primary, folder):
    """A server with the same password and no data yet."""
    folder.mkdir(mode=0o700)
    shutil.copy(primary.folder / "password", folder)
    return Postgres(folder)


async def follow(standby, primary, address=None):
    """Copies the primary, which from then on confirms nothing that the standby has not stored."""
    await standby.stop()
    shutil.rmtree(standby.cluster, ignore_errors=True)
    copying = await asyncio.create_subprocess_exec(
        standby.program.find().with_name("pg_basebackup"),
        f"--dbname={by_way_of(primary.url, address or primary.address)}",
        f"--pgdata={standby.cluster}",
        *("--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"),
    )
    assert await copying.wait() == 0
    await standby.start()
    await configure(primary, synchronous_standby_names="*")
    query = "SELECT true FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'"
    await eventually(lambda: ask(primary, query))
    # Sessions learn of the setting a moment later, and their commits until then must arrive too.
    await asyncio.sleep(0.2)
    written = await ask(primary, "SELECT pg_current_wal_flush_lsn()::text")
    await eventually(lambda: ask(primary, f"{query} AND flush_lsn >= '{written}'"))


async def promote(standby):
    """Returns as soon as it takes writes."""
    connection = await asyncpg.connect(standby.url)
    try:
        await connection.execute("SELECT pg_promote(wait => false)")

        async def is_primary():
            return not await connection.fetchval("SELECT pg_is_in_recovery()")

        await eventually(is_primary)
    finally:
        connection.terminate()


def crash(server):
    """kill -9 of all its processes."""
    postmaster = psutil.Process(server.pid)
    for process in (postmaster, *postmaster.children()):
        with suppress(psutil.NoSuchProcess):
            process.kill()


async def configure(server, **settings):
    changes = (f"ALTER SYSTEM SET {name} = '{value}'" for name, value in settings.items())
    await ask(server, *changes, "SELECT pg_reload_conf()")


async def ask(server, *statements):
    """Gives the last statement's value."""
    connection = await asyncpg.connect(server.url)
    try:
        return [await connection.fetchval(statement) for statement in statements][-1]
    finally:
        await connection.close()
