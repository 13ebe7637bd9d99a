"""The first half of a restore: the services stand aside, and a dump takes the data's place."""

import asyncio
import shutil
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO

from trickhall.errors import TrickhallError
from trickhall.runtime.restoring import CLOSED, POLL_SECONDS, RESTORE_LOCK

from .database import Database, Session, require_role, schemas, start_tool

LOCK_PATIENCE = 3.0
STOPPING_PATIENCE = 25.0

_SERVICES_CONNECTIONS = """FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'trickhall %'"""

# The schema itself stays, with its owner and with what has been granted on it.
_EMPTY_SCHEMA = """
DO $$
DECLARE
    command text;
BEGIN
    FOREACH command IN ARRAY ARRAY(
        SELECT format('DROP %s IF EXISTS %s CASCADE', object.type, object.identity)
        FROM pg_depend, pg_identify_object(classid, objid, 0) AS object
        WHERE refobjid = '{schema}'::regnamespace AND refclassid = 'pg_namespace'::regclass
          AND deptype = 'n'
          -- A part, such as an identity column's sequence, goes with its whole.
          AND (classid, objid) NOT IN (SELECT classid, objid FROM pg_depend WHERE deptype = 'i'
                                       AND (refclassid, refobjid) <> (classid, objid)))
    LOOP
        EXECUTE command;
    END LOOP;
END $$;
"""
# pg_restore 17 begins with this, and older servers have no such setting.
_TOO_NEW = b"SET transaction_timeout = 0;"


async def owners_of_schemas(session: Session) -> dict[str, str]:
    """What is restored into a schema will belong to its owner, whoever had it in the dump."""
    rows = await session.fetch(
        """SELECT nspname, nspowner::regrole::text AS owner, pg_has_role(nspowner, 'USAGE') AS ours
           FROM pg_namespace WHERE nspname = ANY($1) ORDER BY 1""",
        schemas(),
    )
    await require_role(session, [row for row in rows if not row["ours"]], "restore")
    return {row["nspname"]: row["owner"] for row in rows}


@asynccontextmanager
async def services_aside(session: Session) -> AsyncIterator[None]:
    """No service is connected within. They start again afterwards, also if we die."""
    # Their looking at the lock holds it for an instant.
    give_up = time.monotonic() + LOCK_PATIENCE
    while not await session.fetchval("SELECT pg_try_advisory_lock($1)", RESTORE_LOCK):
        if time.monotonic() > give_up:
            raise TrickhallError("a backup or another restore is running; try again when it ends")
        await asyncio.sleep(0.05)

    listing = f"SELECT string_agg(DISTINCT application_name, ', ') {_SERVICES_CONNECTIONS}"
    give_up = time.monotonic() + STOPPING_PATIENCE
    while await session.fetchval(listing):
        if time.monotonic() > give_up:
            # A dead or frozen process stays away. One that ignores the lock comes back.
            await session.execute(f"SELECT pg_terminate_backend(pid) {_SERVICES_CONNECTIONS}")
            await asyncio.sleep(3 * POLL_SECONDS)
            if running := await session.fetchval(listing):
                raise TrickhallError(
                    f"nothing was restored, because these would not stand aside: {running}. "
                    "They may be of an earlier release; stop them, and try again"
                )
        await asyncio.sleep(0.1)
    yield
    await session.execute("SELECT pg_advisory_unlock($1)", RESTORE_LOCK)


async def replace_data(database: Database, dump: Path, owners: Mapping[str, str]) -> None:
    """All or nothing. It leaves the services closed to players."""
    with tempfile.TemporaryFile() as complaints:
        psql = database.start_tool(
            "psql",
            *("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=complaints,
        )

        def feed() -> None:
            assert psql.stdin is not None
            with suppress(BrokenPipeError), psql.stdin:
                _write_script(psql.stdin, dump, owners)
            psql.wait()

        try:
            await asyncio.to_thread(feed)
        finally:
            psql.kill()
            psql.wait()
        if psql.returncode:
            complaints.seek(0)
            cause = complaints.read().decode(errors="replace").strip()
            raise TrickhallError(f"nothing was restored: {cause}")


def _write_script(script: IO[bytes], dump: Path, owners: Mapping[str, str]) -> None:
    """With psql's own --single-transaction, a script that broke off would be committed."""
    script.write(b"BEGIN; SET client_min_messages = warning;\n")
    for schema in schemas():
        if schema in owners:
            script.write(
                f"SET ROLE {owners[schema]};{_EMPTY_SCHEMA.format(schema=schema)}".encode()
            )
        else:
            script.write(f"CREATE SCHEMA {schema};\n".encode())
        options = ["--no-owner", "--no-privileges", "--no-tablespaces", f"--schema={schema}"]
        with start_tool("pg_restore", *options, "--file=-", dump, stderr=None) as reader:
            assert reader.stdout is not None
            script.write(reader.stdout.read(4096).replace(_TOO_NEW, b""))
            shutil.copyfileobj(reader.stdout, script)
        if reader.returncode:
            raise TrickhallError(f"nothing was restored, because {dump} could not be read")
        script.write(f"CREATE TABLE IF NOT EXISTS {schema}.{CLOSED} (); RESET ROLE;\n".encode())
    script.write(b"COMMIT;\n")
