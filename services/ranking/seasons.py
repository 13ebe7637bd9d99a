"""When a season closes: just before the log's first entry of a later one.

That point is the same in a rebuild. On a quiet server it may be long in coming, so the clock closes
the season meanwhile, and an entry that was dated in time but stored late is still taken in.
"""

from collections.abc import Awaitable, Callable
from datetime import date
from enum import IntEnum
from typing import Self

from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.runtime.database import Connection, Pool

from . import final_places, periods
from .rows import take_turn
from .table import Table

SEASONS = Table("seasons", {"season": "date"}, {"state": "smallint"})
LOOK_SECONDS = 5


class State(IntEnum):
    OPEN = 0
    CLOSED = 1
    """By the clock. It has final lists, but the log has not left it."""
    FINAL = 2


def season_of_entry(entry: LogEntry) -> date:
    at = entry.ended.ended_at if entry.HasField("ended") else entry.voided.at
    return periods.season_at(at.seconds)


class Seasons:
    """Good for one transaction, in which it is ranking's turn."""

    def __init__(self, connection: Connection, states: dict[date, int]) -> None:
        self._connection = connection
        self._states = states
        self._outdated: set[date] = set()

    @classmethod
    async def load(cls, connection: Connection) -> Self:
        found = await connection.fetch("SELECT season, state FROM seasons")
        return cls(connection, {row["season"]: row["state"] for row in found})

    async def enter(self, season: date, settle: Callable[[], Awaitable[None]]) -> None:
        """Precedes entries of that season. `settle` stores the effects of all before them."""
        for earlier, state in sorted(self._states.items()):
            if earlier < season and state != State.FINAL:
                if state == State.OPEN or earlier in self._outdated:
                    await settle()
                    await final_places.write(self._connection, earlier)
                await self._set(earlier, State.FINAL)
        if season not in self._states:
            await self._set(season, State.OPEN)
        self._outdated = {each for each, state in self._states.items() if state == State.CLOSED}

    async def amend(self) -> None:
        """Takes late entries in, once their effects are stored."""
        for season in self._outdated:
            await final_places.write(self._connection, season)

    async def close_by_the_clock(self) -> None:
        """Only once all of the log has been counted."""
        for season, state in sorted(self._states.items()):
            if state == State.OPEN and season < periods.this_season():
                await final_places.write(self._connection, season)
                await self._set(season, State.CLOSED)

    async def _set(self, season: date, state: State) -> None:
        self._states[season] = state
        await SEASONS.upsert(self._connection, [(season, state)])


class Closer:
    def __init__(self, pool: Pool, catch_up: Callable[[], Awaitable[None]]) -> None:
        self._pool = pool
        self._catch_up = catch_up

    async def close_seasons(self) -> None:
        if await is_closing(self._pool):
            await self._catch_up()
            async with self._pool.dedicated() as connection, connection.transaction():
                await take_turn(connection)
                await (await Seasons.load(connection)).close_by_the_clock()


async def is_closing(pool: Pool, season: date | None = None) -> bool:
    """Whether that season, or any, is over and has no final lists yet."""
    query = """SELECT EXISTS (SELECT FROM seasons
               WHERE state = $1 AND season < $2 AND season = coalesce($3, season))"""
    return bool(await pool.fetchval(query, State.OPEN, periods.this_season(), season))
