"""The database that a backup is taken from or restored to, and PostgreSQL's own tools on it."""

import argparse
import asyncio
import os
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

import asyncpg
from asyncpg.connect_utils import SessionAttribute

from trickhall.cli.local.folder import DataFolder, FolderInUse
from trickhall.cli.local.postgres import Postgres
from trickhall.cli.local.programs import PG_DUMP, require
from trickhall.errors import TrickhallError
from trickhall.runtime.database import DATABASE_DOWN, has_schema, schema_of
from trickhall.runtime.host import installed_services

if TYPE_CHECKING:
    Session: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Session = asyncpg.Connection

DATABASE_URL = "TRICKHALL_DATABASE_URL"
CONNECT_SECONDS = 10
STATEMENT_SECONDS = 60


def add_database_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--database-url",
        default=os.environ.get(DATABASE_URL) or None,
        metavar="URL",
        help=f"default: {DATABASE_URL}, or the database of `trickhall up` here",
    )


@cache
def schemas() -> list[str]:
    return [schema_of(service) for service in installed_services() if has_schema(service)]


class Database:
    def __init__(self, url: str) -> None:
        self._url = url.strip()
        if not self._url.startswith(("postgres://", "postgresql://")):
            raise TrickhallError("the database's URL must look like postgresql://USER@HOST/NAME")
        try:
            self._parts = urlsplit(self._url)
        except ValueError as error:
            raise TrickhallError(f"cannot read the database's URL: {error}") from None

    def __str__(self) -> str:
        return self._parts.netloc.rpartition("@")[2] + self._parts.path

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Session]:
        """Any failure of the database, within too, becomes a `TrickhallError`."""
        try:
            session = await asyncpg.connect(
                self._url,
                timeout=CONNECT_SECONDS,
                command_timeout=STATEMENT_SECONDS,
                target_session_attrs=SessionAttribute.read_write,
            )
        except (ValueError, asyncpg.PostgresError, *DATABASE_DOWN) as error:
            raise TrickhallError(f"cannot connect to {self}: {_cause(error)}") from None
        try:
            yield session
        except (asyncpg.PostgresError, *DATABASE_DOWN) as error:
            raise TrickhallError(f"the database at {self} failed: {_cause(error)}") from None
        finally:
            session.terminate()

    def start_tool(
        self, name: str, *arguments: str | Path, **pipes: Any
    ) -> "subprocess.Popen[bytes]":
        """The password goes in the environment, since anyone can read a command line."""
        login, at, servers = self._parts.netloc.rpartition("@")
        user, _, password = login.partition(":")
        options = dict(parse_qsl(self._parts.query))
        password = options.pop("password", unquote(password))
        query = f"?{urlencode(options, quote_via=quote)}" if options else ""
        url = f"postgresql://{user}{at}{servers}{self._parts.path}{query}"
        environment = {
            **os.environ,
            "PGCONNECT_TIMEOUT": str(CONNECT_SECONDS),
            "PGTARGETSESSIONATTRS": "read-write",
            **({"PGPASSWORD": password} if password else {}),
        }
        return start_tool(
            name, "--no-password", "--dbname", url, *arguments, env=environment, **pipes
        )


@asynccontextmanager
async def chosen_database(url: str | None, folder: DataFolder) -> AsyncIterator[Database]:
    """With no URL it is the data folder's own, which is started if `up` is not running."""
    if url is not None:
        yield Database(url)
        return
    async with AsyncExitStack() as stack:
        try:
            stack.enter_context(folder.lock())
        except FolderInUse:
            if not folder.postgres.exists():
                raise TrickhallError(f"set {DATABASE_URL} to the one that `up` uses") from None
            postgres = Postgres(folder.postgres)
        else:
            postgres = Postgres(folder.postgres)
            await postgres.start()
            stack.push_async_callback(postgres.stop)
        yield Database(postgres.url)


def start_tool(name: str, *arguments: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
    """The newest build, since a tool refuses a server or a dump that is newer than itself."""
    require([PG_DUMP])
    options = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE} | options
    return subprocess.Popen([PG_DUMP.newest().with_name(name), *arguments], **options)


async def output_of(tool: "subprocess.Popen[bytes]", failure: str) -> bytes:
    try:
        output, complaints = await asyncio.to_thread(tool.communicate)
    finally:
        tool.kill()
        tool.wait()
    if tool.returncode:
        raise TrickhallError(f"{failure}: {complaints.decode(errors='replace').strip()}")
    return output


async def require_role(session: Session, lacking: Sequence[Any], work: str) -> None:
    """`lacking` lists the schemas in which the session's role may not do the work."""
    if lacking:
        role = await session.fetchval("SELECT current_user")
        raise TrickhallError(
            f"the role {role} has no right to {lacking[0][0]}. Use the URL in the file {work}-url "
            "of the secrets folder: `trickhall admin secrets` writes it, and roles.sql its role"
        )


def _cause(error: BaseException) -> str:
    return str(error) or type(error).__name__
