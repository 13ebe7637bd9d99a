"""A service's connections to its primary. Nothing that they do can wait for ever."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg

from .primary import DATABASE_DOWN, STATEMENT_SECONDS, DatabaseSession, Primary
from .trouble import Trouble

if TYPE_CHECKING:
    _Pool = asyncpg.Pool[asyncpg.Record]
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record] | DatabaseSession
else:
    _Pool, Connection = asyncpg.Pool, asyncpg.Connection

LONG_STATEMENT_SECONDS = 3600.0
CANCEL_SECONDS = 2.0
PROBE_SECONDS = 5.0
FULL_DISK_SECONDS = 5.0
"""How long a full disk counts against readiness after a statement has met it."""


class Pool(_Pool):
    """Waiting for a connection, and each statement, raise `TimeoutError` after ten seconds."""

    def __init__(self, primary: Primary, size: int) -> None:
        super().__init__(
            loop=None,
            connection_class=DatabaseSession,
            record_class=asyncpg.Record,
            max_queries=50_000,
            # A firewall may forget a connection that is idle for longer, and tell neither end.
            max_inactive_connection_lifetime=60,
            min_size=0,
            max_size=size,
            connect=lambda *_, **__: primary.connect(),
            reset=_keep_session,
        )
        self.primary = primary
        self._disk_full_at = -math.inf
        self._trouble = Trouble("the database takes no writes")

    @asynccontextmanager
    async def acquire(self) -> AsyncIterator[Connection]:  # type: ignore[override]
        async with asyncio.timeout(STATEMENT_SECONDS):
            connection = await super().acquire()
        try:
            yield connection
        except asyncpg.DiskFullError as error:
            self._disk_full_at = time.monotonic()
            self._trouble.report(error)
            raise
        else:
            # The pool's own release starts a task, which costs more than a small statement does.
            # It need not: with no statement to cancel, the holder has nothing to wait for.
            proxy: Any = connection
            if proxy._con is not None and not proxy.is_in_transaction():
                proxy._con._on_release()
                with suppress(TimeoutError):
                    await proxy._holder.release(CANCEL_SECONDS)
        finally:
            # A connection that ignores a cancellation is closed, and the caller sees its own error.
            with suppress(TimeoutError):
                await self.release(connection, timeout=CANCEL_SECONDS)

    @asynccontextmanager
    async def dedicated(self) -> AsyncIterator[Connection]:
        """A connection for long work, such as a rebuild: each statement may take an hour."""
        session = await self.primary.connect(LONG_STATEMENT_SECONDS)
        try:
            yield session
        finally:
            session.terminate()

    async def is_writable(self) -> bool:
        """Locking a row changes nothing, yet waits for the disk and for a synchronous standby."""
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                await self.fetchval("SELECT 1 FROM migrations LIMIT 1 FOR KEY SHARE")
        except (asyncpg.PostgresError, *DATABASE_DOWN) as error:
            self._trouble.report(error)
            return False
        if time.monotonic() < self._disk_full_at + FULL_DISK_SECONDS:
            return False
        self._trouble.end()
        return True

    def terminate(self) -> None:
        super().terminate()
        self.primary.close()

    async def close(self) -> None:
        await super().close()
        self.primary.close()


async def _keep_session(_connection: Any) -> None:
    """We leave no session state behind, which saves a round trip on every release."""
