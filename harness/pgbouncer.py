"""The distribution's PgBouncer, with its default settings, in front of a private PostgreSQL."""

import asyncio
import os
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from harness.proxy import by_way_of
from harness.system import free_port
from trickhall.cli.local.programs import PGBOUNCER


@asynccontextmanager
async def pgbouncer(folder, database_url, pool_mode="session"):
    """Gives the URL of the same database through it."""
    server, port = urlsplit(database_url), free_port()
    users, settings = folder / "pgbouncer.users", folder / "pgbouncer.ini"
    users.write_text(f'"{server.username}" "{server.password}"\n')
    settings.write_text(
        f"[databases]\n* = host={server.hostname} port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = scram-sha-256\nauth_file = {users}\npool_mode = {pool_mode}\n"
        # Five services' pools in one process, which all have the same role.
        "default_pool_size = 60\n"
    )
    account = ["--user=nobody"] if os.geteuid() == 0 else []
    with (folder / "pgbouncer.log").open("w") as log:
        process = await asyncio.create_subprocess_exec(
            PGBOUNCER.find(), *account, settings, stderr=log
        )
    try:
        yield by_way_of(database_url, f"127.0.0.1:{port}")
    finally:
        process.kill()
        await process.wait()
