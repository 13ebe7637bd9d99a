"""Keeps a folder of backups current: its journal each second, and a dump each day."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from trickhall.errors import TrickhallError
from trickhall.runtime.restoring import RESTORE_LOCK

from .database import Database, Session
from .dumps import DRAFT_SUFFIX, STAMP, SUFFIX, back_up, dump_name
from .journal import Journal, News

DAILY = "daily"
KEPT = 7
DAY = timedelta(days=1)
JOURNAL_SECONDS = 1.0
# By the wall clock, which also runs while a laptop sleeps.
DUE_CHECK_SECONDS = 60
DUMP_RETRY_SECONDS = 600
LAST_WORDS_SECONDS = 3


def daily_dumps(paths: Iterable[Path]) -> dict[datetime, Path]:
    """Oldest first. A file that someone has renamed is theirs, and is left out."""
    found = {}
    for path in paths:
        with suppress(ValueError):
            taken = datetime.strptime(path.name, f"{DAILY}-{STAMP}{SUFFIX}")
            found[taken.replace(tzinfo=UTC)] = path
    return dict(sorted(found.items()))


def is_due(taken: Iterable[datetime], now: datetime) -> bool:
    """A dump from a clock that was set far ahead does not put off the next."""
    return not any(abs(now - moment) < DAY for moment in taken)


class Keeper:
    def __init__(
        self, database: Database, folder: Path, kept: int, report: Callable[[str], None]
    ) -> None:
        self._database = database
        self._folder = folder
        self._kept = kept
        self._report = report
        self._journal = Journal(folder)
        self._trouble: dict[str, str] = {}

    async def run(self) -> None:
        """Until cancelled. Each failure is reported once, and tried again."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._persist("journal", self._follow, JOURNAL_SECONDS))
                if self._kept:
                    tasks.create_task(self._persist("backup", self._dump_daily, DUMP_RETRY_SECONDS))
        finally:
            with suppress(TrickhallError, TimeoutError):
                async with asyncio.timeout(LAST_WORDS_SECONDS), self._database.connect() as session:
                    await self._write_news(session, News(session))

    async def _persist(
        self, name: str, work: Callable[[], Awaitable[None]], longest_pause: float
    ) -> None:
        pause = JOURNAL_SECONDS
        while True:
            try:
                await work()
            except (TrickhallError, OSError) as error:
                if self._trouble.get(name) != str(error):
                    self._report(f"the {name} is held up: {error}")
                self._trouble[name] = str(error)
            await asyncio.sleep(pause := min(2 * pause, longest_pause))

    async def _follow(self) -> None:
        async with self._database.connect() as session:
            news = News(session)
            while True:
                await self._write_news(session, news)
                if self._trouble.pop("journal", None):
                    self._report("the journal is up to date again")
                await asyncio.sleep(JOURNAL_SECONDS)

    async def _write_news(self, session: Session, news: News) -> None:
        async with session.transaction():
            # A restore writes the journal itself.
            query = "SELECT pg_try_advisory_xact_lock_shared($1)"
            notes = await news.read() if await session.fetchval(query, RESTORE_LOCK) else []
        await self._journal.add(notes)

    async def _dump_daily(self) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for draft in self._folder.glob(f"{DAILY}-*{DRAFT_SUFFIX}"):
            draft.unlink()
        while True:
            earlier = daily_dumps(self._folder.iterdir())
            if is_due(earlier, datetime.now(UTC)):
                await back_up(self._database, self._folder / dump_name(DAILY))
                self._trouble.pop("backup", None)
                for path in list(earlier.values())[::-1][self._kept - 1 :]:
                    path.unlink(missing_ok=True)
            await asyncio.sleep(DUE_CHECK_SECONDS)
