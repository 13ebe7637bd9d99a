"""Finds the PostgreSQL server that takes writes, and notices when it is lost."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit
from weakref import WeakSet

import asyncpg

from .trouble import Trouble

DATABASE_DOWN = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresIOError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.TransactionRollbackError,
    asyncpg.IdleInTransactionSessionTimeoutError,
)
"""Failures after which the same statement may succeed. It may also have succeeded already."""

STATEMENT_SECONDS = 10.0
CONNECT_SECONDS = 5.0
PING_SECONDS = 0.5
SUSPICION_SECONDS = 0.6
"""An answer that takes longer starts a search for a server that does answer."""
RETRY_SECONDS = 0.15
FRESH_TRY_SECONDS = 1.0
"""How long a host may be silent or read-only before its name is looked up again."""

_BACKEND = "SELECT pg_backend_pid()"
_IS_WRITABLE = "SELECT current_setting('transaction_read_only') = 'off'"
# The server would keep the session of a caller that has vanished for hours.
_EXPIRE_IF_IDLE = "set_config('idle_session_timeout', '5min', false)"
# Set by a statement, since PgBouncer refuses these when a connection starts.
_SET_UP = f"""{_IS_WRITABLE},
    set_config('search_path', $1, false),
    {_EXPIRE_IF_IDLE},
    set_config('jit', 'off', false),
    -- A frozen process must not hold its locks for ever.
    set_config('idle_in_transaction_session_timeout', $2, false),
    -- Overrides a server that confirms commits early, and leaves any stricter setting alone.
    (SELECT set_config('synchronous_commit', 'on', false)
     WHERE current_setting('synchronous_commit') = 'off'),
    pg_advisory_lock_shared($3)"""
_END_SESSIONS = """SELECT pg_terminate_backend(pid) FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND (classid::int8 << 32 | objid::int8) = $1"""

if TYPE_CHECKING:
    _Connection = asyncpg.Connection[asyncpg.Record]
else:
    _Connection = asyncpg.Connection


class DatabaseSession(_Connection):
    def cut(self) -> None:
        """Looks to its user like a reset, which `terminate` in mid-statement does not."""
        if not self.is_closed():
            self._transport.abort()  # type: ignore[attr-defined]


class Found(NamedTuple):
    url: str
    session: DatabaseSession


class TurnedAway(ConnectionError):
    """PostgreSQL refused a new connection, as it may during a restore or with a new password."""


async def find_primary(url: str, name: str, on_failure: Callable[[Exception], None]) -> Found:
    """Tries all the URL's hosts at once until one takes writes, or `on_failure` raises.

    asyncpg tries them in turn, and would never get past one that is silent.
    """
    found: asyncio.Future[Found] = asyncio.Future()
    tasks: set[asyncio.Task[None]] = set()

    async def attempt(host_url: str) -> None:
        try:
            session = await _once_writable(host_url, name)
        except Exception as error:
            on_failure(error)
            return
        if found.done():
            session.terminate()
        else:
            found.set_result(Found(host_url, session))

    def pass_on_failure(task: asyncio.Task[None]) -> None:
        tasks.remove(task)
        if not task.cancelled() and (error := task.exception()) and not found.done():
            found.set_exception(error)

    async def keep_trying(host_url: str) -> None:
        while True:
            tasks.add(task := asyncio.create_task(attempt(host_url)))
            task.add_done_callback(pass_on_failure)
            await asyncio.wait([task], timeout=FRESH_TRY_SECONDS)
            await asyncio.sleep(RETRY_SECONDS)

    loops = [asyncio.create_task(keep_trying(each)) for each in _one_for_each_host(url)]
    try:
        return await found
    finally:
        for task in (*loops, *tasks):
            task.cancel()


async def require_writable(session: DatabaseSession, seconds: float | None = None) -> None:
    if not await session.fetchval(_IS_WRITABLE, timeout=seconds):
        raise _read_only()


async def shares_sessions(found: Found, name: str) -> bool:
    """Whether a pooler passes the server's sessions from one connection to another.

    It asks several times, since other callers change which session is handed out next.
    """
    one, other = found.session, await _connect(found.url, name, STATEMENT_SECONDS)
    try:
        backends = [await each.fetchval(_BACKEND) for each in [one, other, other, one] * 2]
    finally:
        other.terminate()
    first, second = backends[:2]
    return first == second or backends != [first, second, second, first] * 2


class Primary:
    """The one server that all of a service's connections go to.

    A sentinel connection asks it twice a second whether it takes writes. It is lost when it says
    no, when that connection breaks, or when a new connection is answered before the old one, which
    a server that is merely slow does not do. Every connection to it is then cut, so that no
    statement waits out its deadline.
    """

    def __init__(self, url: str, name: str, schema: str, found: Found) -> None:
        self._url = url
        self._name = name
        self._schema = schema
        self._found: Found | None = found
        self._sessions = WeakSet([found.session])
        self._connecting: set[asyncio.Timeout] = set()
        self._badge = secrets.randbits(63)
        """An advisory lock that our sessions share, by which the server can tell them."""
        self._trouble = Trouble("the database is out of reach", schema=schema)
        self._search: asyncio.Task[Found] | None = None
        self._watching = asyncio.create_task(self._watch(found.session))

    async def connect(self, statement_seconds: float = STATEMENT_SECONDS) -> DatabaseSession:
        if self._found is None:
            raise ConnectionError("no server takes writes")
        async with asyncio.timeout(CONNECT_SECONDS) as attempt:
            self._connecting.add(attempt)
            try:
                session = await _connect(self._found.url, self._name, statement_seconds)
            finally:
                self._connecting.discard(attempt)
        self._sessions.add(session)
        idle_limit = f"{min(statement_seconds, 60):g}s"
        try:
            if not await session.fetchval(
                _SET_UP, self._schema, idle_limit, self._badge, timeout=CONNECT_SECONDS
            ):
                raise _read_only()
        except BaseException:
            session.terminate()
            raise
        return session

    def close(self) -> None:
        self._watching.cancel()
        if self._search is not None:
            self._search.cancel()
        self._found = None
        for session in self._sessions:
            session.terminate()

    async def _watch(self, sentinel: DatabaseSession) -> None:
        while True:
            try:
                await self._ping(sentinel)
            except Exception as error:
                overtaken = self._search is not None and self._search.done()
                self._trouble.report(TimeoutError("it fell silent") if overtaken else error)
                sentinel = await self._move_on()
                self._trouble.end()
            await asyncio.sleep(PING_SECONDS)

    async def _ping(self, sentinel: DatabaseSession) -> None:
        def give_up(search: asyncio.Task[Found]) -> None:
            if not search.cancelled():
                sentinel.cut()

        def suspect() -> None:
            self._search = self._start_search()
            self._search.add_done_callback(give_up)

        suspicion = asyncio.get_running_loop().call_later(SUSPICION_SECONDS, suspect)
        try:
            await require_writable(sentinel)
        finally:
            suspicion.cancel()
        if self._search is not None:
            if not self._search.cancel():
                raise TimeoutError
            self._search = None

    async def _move_on(self) -> DatabaseSession:
        self._found, old_badge, self._badge = None, self._badge, secrets.randbits(63)
        while self._sessions:
            self._sessions.pop().cut()
        for attempt in self._connecting:
            if not attempt.expired():
                attempt.reschedule(0)
        self._search = self._search or self._start_search()
        self._found = await self._search
        self._search, sentinel = None, self._found.session
        self._sessions.add(sentinel)
        # If the server is the same, it may not have heard, and they may hold locks there.
        with suppress(asyncpg.PostgresError, *DATABASE_DOWN):
            await sentinel.execute(_END_SESSIONS, old_badge)
        return sentinel

    def _start_search(self) -> asyncio.Task[Found]:
        def on_failure(error: Exception) -> None:
            if self._found is None:
                self._trouble.report(error)

        return asyncio.create_task(find_primary(self._url, self._name, on_failure))


def _one_for_each_host(url: str) -> list[str]:
    authority = urlsplit(url).netloc
    login, at, hosts = authority.rpartition("@")
    return [url.replace(authority, login + at + host, 1) for host in hosts.split(",")]


async def _once_writable(url: str, name: str) -> DatabaseSession:
    """Waits a little on a standby, since asking again costs far less than connecting again."""
    session = await _connect(url, name, STATEMENT_SECONDS)
    try:
        for _ in range(int(FRESH_TRY_SECONDS / RETRY_SECONDS)):
            if await session.fetchval(f"{_IS_WRITABLE}, {_EXPIRE_IF_IDLE}"):
                return session
            await asyncio.sleep(RETRY_SECONDS)
        raise _read_only()
    except BaseException:
        session.terminate()
        raise


async def _connect(url: str, name: str, statement_seconds: float) -> DatabaseSession:
    """To a service that is running, any refusal to connect is an outage and not a fault."""
    # Hosts listed as `?host=A,B` are left to asyncpg to choose among.
    choice: dict[str, Any] = {}
    if "host=" in urlsplit(url).query:
        choice["target_session_attrs"] = "read-write"
    try:
        return await asyncpg.connect(
            url,
            connection_class=DatabaseSession,
            timeout=CONNECT_SECONDS,
            command_timeout=statement_seconds,
            # Our statements are few and fixed, so none needs a timer to expire it.
            max_cached_statement_lifetime=0,
            server_settings={"application_name": name},
            **choice,
        )
    except asyncpg.PostgresError as error:
        raise TurnedAway(str(error)) from error


def _read_only() -> Exception:
    return asyncpg.ReadOnlySQLTransactionError("the server is read-only")
