"""A service's connections to its own PostgreSQL schema, and that schema's migrations."""

import asyncio
import ssl
from collections.abc import Mapping
from contextlib import suppress
from importlib import resources
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg
import structlog

from .settings import DatabaseSettings, SettingError

if TYPE_CHECKING:
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Pool, Connection = asyncpg.Pool, asyncpg.Connection

DATABASE_DOWN = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.TransactionRollbackError,
)
"""Failures after which the same statement may succeed. It may also have succeeded already."""

_LASTING = (ValueError, ssl.SSLError, FileNotFoundError, PermissionError)

OLDEST_SERVER = 15
STARTUP_PATIENCE = 30.0
PING_TIMEOUT = 5.0
CANCEL_TIMEOUT = 2.0

log = structlog.get_logger()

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
    give_up = asyncio.get_running_loop().time() + STARTUP_PATIENCE
    while True:
        try:
            pool = await _create_pool(service, settings)
            break
        except (ValueError, asyncpg.PostgresError, OSError) as caught:
            error = caught.__cause__ if isinstance(caught, _TurnedAway) else caught
            passing = isinstance(error, DATABASE_DOWN) and not isinstance(error, _LASTING)
            if not passing or asyncio.get_running_loop().time() > give_up:
                raise SettingError("database_url", f"cannot connect: {error}") from None
            log.warning("waiting for the database", cause=error)
            await asyncio.sleep(1)
    async with pool.acquire() as connection:
        if connection.get_server_version().major < OLDEST_SERVER:
            raise SettingError("database_url", f"PostgreSQL {OLDEST_SERVER} or newer is needed")
        try:
            await migrate(connection, schema_of(service), _migrations_of(service))
        except asyncpg.InsufficientPrivilegeError as error:
            problem = f"its role must own the schema {schema_of(service)}: {error}"
            raise SettingError("database_url", problem) from None
    return pool


async def is_writable(pool: Pool) -> bool:
    try:
        async with asyncio.timeout(PING_TIMEOUT):
            return not await pool.fetchval("SELECT pg_is_in_recovery()")
    except (asyncpg.PostgresError, *DATABASE_DOWN):
        return False


class _ImpatientPool(Pool):
    """Gives up on a connection that ignores a cancellation.

    asyncpg would wait for it without end, and so would a statement that has timed out.
    """

    async def release(self, connection: Connection, *, timeout: float | None = None) -> None:
        # The connection is closed by then, and the caller must see its own error or cancellation.
        with suppress(TimeoutError):
            await super().release(connection, timeout=timeout or CANCEL_TIMEOUT)


async def _create_pool(service: str, settings: DatabaseSettings) -> Pool:
    return await _ImpatientPool(
        settings.database_url.get_secret_value(),
        loop=None,
        connection_class=asyncpg.Connection,
        record_class=asyncpg.Record,
        max_queries=50_000,
        max_inactive_connection_lifetime=300,
        init_size=1,
        min_size=1,
        max_size=settings.database_connections,
        timeout=5,
        # Our statements are few and fixed, so none needs a timer to expire it.
        max_cached_statement_lifetime=0,
        server_settings={
            "search_path": schema_of(service),
            "application_name": f"trickhall {service}",
            # A frozen process must not hold its locks for ever.
            "idle_in_transaction_session_timeout": "60s",
            "jit": "off",
        },
        connect=_connect,
        init=_insist_on_durability,
        reset=_keep_session,
    )


class _TurnedAway(ConnectionError):
    """PostgreSQL refused a new connection, as it may during a restore or with a new password."""


async def _connect(*arguments: Any, **options: Any) -> Any:
    """To a service that is running, any refusal to connect is an outage and not a fault."""
    try:
        return await asyncpg.connect(*arguments, **options)
    except asyncpg.PostgresError as error:
        raise _TurnedAway(str(error)) from error


async def _insist_on_durability(connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    """Overrides a server that confirms commits early, and leaves any stricter setting alone."""
    await connection.execute(
        "SELECT set_config('synchronous_commit', 'on', false)"
        " WHERE current_setting('synchronous_commit') = 'off'"
    )


async def _keep_session(_connection: "asyncpg.Connection[asyncpg.Record]") -> None:
    """We leave no session state behind, which saves a round trip on every release."""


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
