import asyncio
import os
import signal

from trickhall.runtime.database import open_database
from trickhall.runtime.settings import DatabaseSettings


async def test_a_statement_on_a_connection_gone_silent_times_out_and_the_next_one_works(system):
    pool = await open_database("table", DatabaseSettings(database_url=system.database_url))
    backend = await pool.fetchval("SELECT pg_backend_pid()")
    os.kill(backend, signal.SIGSTOP)
    try:
        asking = asyncio.create_task(pool.fetchval("SELECT 1", timeout=0.05))
        await asyncio.wait([asking], timeout=15)

        assert isinstance(asking.exception(), TimeoutError)
        assert await pool.fetchval("SELECT pg_backend_pid()") != backend
    finally:
        os.kill(backend, signal.SIGCONT)
        pool.terminate()
