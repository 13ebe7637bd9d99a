"""A service's connections to its own PostgreSQL schema, and that schema's migrations."""

import asyncio
import ssl
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import ExitStack
from functools import partial
from importlib import resources
from typing import TypeVar

import asyncpg
import structlog

from .pool import Connection, Pool
from .primary import (
    DATABASE_DOWN,
    RETRY_SECONDS,
    Found,
    Primary,
    TurnedAway,
    find_primary,
    shares_sessions,
)
from .settings import DatabaseSettings, SettingError
from .trouble import Trouble, cause_of

__all__ = ["DATABASE_DOWN", "Connection", "Pool"]

_LASTING = (ValueError, ssl.SSLError, FileNotFoundError, PermissionError)
# A statement was prepared in one session, and met in another.
_STRAYED = (asyncpg.DuplicatePreparedStatementError, asyncpg.InvalidSQLStatementNameError)

OLDEST_SERVER = 15
STARTUP_PATIENCE = 30.0

T = TypeVar("T")

log = structlog.get_logger()

_SHARED_SESSIONS = "a pooler must be in session mode (PgBouncer: pool_mode = session)"
_BOOKKEEPING = """
    CREATE TABLE IF NOT EXISTS migrations (
        name text PRIMARY KEY,
        applied_at timestamptz NOT NULL DEFAULT now()
    )
"""


def schema_of(service: str) -> str:
    return f"trickhall_{service}"


def has_schema(service: str) -> bool:
    return (resources.files(f"trickhall.services.{service}") / "migrations").is_dir()


async def open_database(service: str, settings: DatabaseSettings) -> Pool:
    """Connects, waiting a while for the server, and applies the service's new migrations."""
    return await patiently(partial(_open, service, settings))


async def patiently(step: Callable[[], Awaitable[T]]) -> T:
    """Takes a step of a service's start, again if the database fails over or restarts under it."""
    trouble, deadline = Trouble("waiting for the database"), None
    while True:
        try:
            return await step()
        except DATABASE_DOWN as error:
            deadline = deadline or time.monotonic() + STARTUP_PATIENCE
            if time.monotonic() > deadline:
                raise SettingError("database_url", f"it keeps failing: {cause_of(error)}") from None
            trouble.report(error)
        await asyncio.sleep(RETRY_SECONDS)


async def _open(service: str, settings: DatabaseSettings) -> Pool:
    url, name = settings.database_url.get_secret_value(), f"trickhall {service}"
    found = await wait_for_primary(url, name)
    schema = schema_of(service)
    with ExitStack() as on_failure:
        on_failure.callback(found.session.terminate)
        try:
            await _check_server(found, name)
            pool = await Pool(Primary(url, name, schema, found), settings.database_connections)
            on_failure.callback(pool.terminate)
            async with pool.dedicated() as connection:
                await migrate(connection, schema, _migrations_of(service))
        except asyncpg.InsufficientPrivilegeError as error:
            problem = f"its role must own the schema {schema}: {error}"
            raise SettingError("database_url", problem) from None
        except _STRAYED:
            raise SettingError("database_url", _SHARED_SESSIONS) from None
        on_failure.pop_all()
    return pool


async def wait_for_primary(url: str, name: str) -> Found:
    """For a service that is starting, to which a refusal that will last is a wrong setting."""
    trouble, problem = Trouble("waiting for the database"), "no server answers"

    def on_failure(caught: Exception) -> None:
        nonlocal problem
        error = caught.__cause__ if isinstance(caught, TurnedAway) else caught
        problem = str(error) or problem
        if not isinstance(error, DATABASE_DOWN) or isinstance(error, _LASTING):
            raise error or caught
        trouble.report(error)

    try:
        async with asyncio.timeout(STARTUP_PATIENCE):
            return await find_primary(url, name, on_failure)
    except TimeoutError:
        raise SettingError("database_url", f"cannot connect: {problem}") from None
    except _STRAYED:
        raise SettingError("database_url", _SHARED_SESSIONS) from None
    except (ValueError, asyncpg.PostgresError, OSError) as error:
        raise SettingError("database_url", f"cannot connect: {error}") from None


async def _check_server(found: Found, name: str) -> None:
    if found.session.get_server_version().major < OLDEST_SERVER:
        raise SettingError("database_url", f"PostgreSQL {OLDEST_SERVER} or newer is needed")
    # Where sessions are shared, one service's statements would run in another's schema.
    if await shares_sessions(found, name):
        raise SettingError("database_url", _SHARED_SESSIONS)


def _migrations_of(service: str) -> dict[str, str]:
    return {
        f"{package.rpartition('.')[2]}/{script.name}": script.read_text()
        for package in ("trickhall.runtime", f"trickhall.services.{service}")
        for script in sorted((resources.files(package) / "migrations").iterdir(), key=str)
        if script.name.endswith(".sql")
    }


async def migrate(connection: Connection, schema: str, scripts: Mapping[str, str]) -> None:
    """Applies the scripts that are new, all or none. A later release's are left alone."""
    while True:
        try:
            async with connection.transaction():
                return await _apply_new(connection, schema, scripts)
        except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
            log.warning("a migration is waiting for a quiet moment", schema=schema)
            await asyncio.sleep(1)


async def _apply_new(connection: Connection, schema: str, scripts: Mapping[str, str]) -> None:
    # Replicas that start together take turns.
    await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", schema)
    # The running release's statements queue behind a migration that waits for a lock.
    await connection.execute("SET LOCAL lock_timeout = '250ms'")
    # A role that was given its schema need not have the right to create one.
    if await connection.fetchval("SELECT to_regnamespace($1) IS NULL", schema):
        await connection.execute(f"CREATE SCHEMA {schema}")
    elif not await connection.fetchval("SELECT has_schema_privilege($1, 'USAGE')", schema):
        raise asyncpg.InsufficientPrivilegeError("it belongs to another")
    await connection.execute(_BOOKKEEPING)
    applied = {row["name"] for row in await connection.fetch("SELECT name FROM migrations")}
    for name, script in scripts.items():
        if name not in applied:
            await connection.execute(script)
            await connection.execute("INSERT INTO migrations VALUES ($1)", name)
            log.debug("migrated", schema=schema, migration=name)
