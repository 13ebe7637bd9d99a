"""Backup files, which are `pg_dump` archives in its custom format."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

from trickhall.errors import TrickhallError
from trickhall.runtime.database import schema_of
from trickhall.runtime.restoring import CLOSED, RESTORE_LOCK

from .database import Database, Session, output_of, require_role, schemas, start_tool

SUFFIX = ".dump"
DRAFT_SUFFIX = ".part"
STAMP = "%Y-%m-%d-%H%M%S"
LOBBY = schema_of("lobby")
# The other services can make theirs again from these.
ESSENTIAL_SCHEMAS = (LOBBY, schema_of("table"))


def dump_name(kind: str) -> str:
    return f"{kind}-{datetime.now(UTC):{STAMP}}{SUFFIX}"


async def has_table(session: Session, schema: str, table: str) -> bool:
    query = "SELECT true FROM pg_tables WHERE schemaname = $1 AND tablename = $2"
    return bool(await session.fetchval(query, schema, table))


async def check_readable(session: Session) -> None:
    query = """SELECT nspname FROM pg_namespace
               WHERE nspname = ANY($1) AND NOT has_schema_privilege(oid, 'USAGE') ORDER BY 1"""
    await require_role(session, await session.fetch(query, schemas()), "backup")


async def back_up(database: Database, path: Path) -> None:
    """One moment of every schema. Play goes on meanwhile."""
    async with database.connect() as session:
        await check_readable(session)
        is_free = await session.fetchval("SELECT pg_try_advisory_lock_shared($1)", RESTORE_LOCK)
        if not is_free or await has_table(session, LOBBY, CLOSED):
            raise TrickhallError("a restore is under way; back up once it is done")
        if not await has_table(session, LOBBY, "migrations"):
            raise TrickhallError(f"the database at {database} holds no trickhall data")
        await write_dump(database, path)


async def write_dump(database: Database, path: Path) -> None:
    """The file gets its name only once it is whole and on the disk."""
    draft = path.with_name(f"{path.name}.{os.getpid()}{DRAFT_SUFFIX}")
    options = ["--format=custom", *(f"--schema={schema}" for schema in schemas())]
    try:
        if path.exists():
            raise TrickhallError(f"{path} exists already, and a backup replaces no file")
        draft.touch(0o600)
        try:
            # pg_dump syncs the file.
            dumping = database.start_tool("pg_dump", *options, "--file", draft)
            await output_of(dumping, "the backup failed")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TrickhallError(f"cannot write {path}: {error.strerror}") from None


async def check_dump(path: Path) -> str:
    """Reads all of it, and returns when it was taken."""
    if not path.is_file():
        raise TrickhallError(f"{path} is {'a folder' if path.is_dir() else 'missing'}")
    unreadable = f"{path} is not a whole backup"
    listing = await output_of(start_tool("pg_restore", "--list", path), unreadable)
    contents = listing.decode(errors="replace")
    for schema in ESSENTIAL_SCHEMAS:
        if f" TABLE DATA {schema} migrations " not in contents:
            raise TrickhallError(f"{unreadable}: it lacks the data of {schema}")
    await output_of(start_tool("pg_restore", "--file", os.devnull, path), unreadable)
    taken = re.search(r"Archive created at (.+)", contents)
    return taken[1] if taken else "an unknown time"


async def accounts_feed_in(path: Path) -> list[bytes]:
    """Its stored entries. A file that is no backup of ours has none."""
    table = ["--data-only", f"--schema={LOBBY}", "--table=accounts_feed"]
    try:
        rows = await output_of(start_tool("pg_restore", *table, "--file=-", path), "unreadable")
    except TrickhallError:
        return []
    return [bytes.fromhex(row.decode()) for row in re.findall(rb"(?m)^\d+\t\\\\x([0-9a-f]+)", rows)]
