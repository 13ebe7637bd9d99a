"""How running services make way for a restore, and keep players out until it is done.

While a restore replaces the data it holds `RESTORE_LOCK`. Every process then stops its services,
since all that they hold in memory is about to be wrong, and starts them again once the lock is
free. A restore that dies leaves no lock and no change.

The restored data comes with an empty table named `CLOSED` in each schema. For as long as that
exists, the services answer operators and each other, and no player.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog
from grpc import StatusCode

from trickhall.wire.refusal import Refusal

from .database import DATABASE_DOWN, Pool, wait_for_primary
from .settings import DatabaseSettings

RESTORE_LOCK = int.from_bytes(b"restore")
CLOSED = "closed_to_players"
POLL_SECONDS = 1.0
PATIENCE = 5.0

_IS_REPLACING = f"NOT pg_try_advisory_xact_lock_shared({RESTORE_LOCK})"
# A restore makes every table anew, and so gives each another id.
_STATE = f"""SELECT {_IS_REPLACING} AS replacing, to_regclass('migrations')::oid AS data_id,
                    to_regclass('{CLOSED}') IS NOT NULL AS closed"""

log = structlog.get_logger()


class Doors:
    def __init__(self) -> None:
        self.closed = False
        self._data_id: int | None = None

    def admit(self) -> None:
        if self.closed:
            message = "the server is being restored from a backup; try again in a few minutes"
            raise Refusal(StatusCode.UNAVAILABLE, "RESTORING", message, POLL_SECONDS)

    async def look(self, pool: Pool) -> bool:
        """Whether the services still have the data that they started on."""
        (state,) = await pool.fetch(_STATE, timeout=PATIENCE)
        self._data_id = self._data_id or state["data_id"]
        is_same = not state["replacing"] and state["data_id"] == self._data_id
        self.closed = state["closed"] or not is_same
        return is_same

    async def watch(self, pool: Pool, start_again: Callable[[], None]) -> None:
        while True:
            with suppress(*DATABASE_DOWN):
                if not await self.look(pool):
                    log.warning("a backup is being restored; the services will start again")
                    return start_again()
            await asyncio.sleep(POLL_SECONDS)


async def reopen(pool: Pool) -> None:
    await pool.execute(f"DROP TABLE IF EXISTS {CLOSED}")


async def wait_out_restore(settings: DatabaseSettings) -> None:
    # The restore waits for the services' connections to go, and knows them by their names.
    _, connection = await wait_for_primary(settings.database_url.get_secret_value(), "")
    try:
        with suppress(*DATABASE_DOWN):
            while await connection.fetchval(f"SELECT {_IS_REPLACING}"):
                await asyncio.sleep(POLL_SECONDS / 4)
    finally:
        connection.terminate()
