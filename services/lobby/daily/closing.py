"""Closes each day after its midnight: stops its matches, places everyone, and opens its cards."""

import asyncio
from collections.abc import Awaitable, Callable
from uuid import UUID

from trickhall.rules.daily import FORMATS
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import Refusal

from ..seating.matches import Matches
from .days import COLUMNS, Day, Days, today
from .scoring import Scoring

AT_ONCE = 50

# A match that table cannot read or has never had must not keep the day open.
_HOPELESS = ("MATCH_NOT_FOUND", "MATCH_QUARANTINED")


class Closing:
    """Any replica may take any step again."""

    def __init__(
        self,
        pool: Pool,
        days: Days,
        matches: Matches,
        scoring: Scoring,
        hear_of_results: Callable[[], Awaitable[None]],
    ) -> None:
        self._pool = pool
        self._days = days
        self._matches = matches
        self._scoring = scoring
        self._hear_of_results = hear_of_results

    async def close_days(self) -> None:
        query = f"SELECT {COLUMNS} FROM daily_days WHERE NOT revealed AND day < $1 ORDER BY day"
        for day in map(Day.stored, await self._pool.fetch(query, today())):
            if day.closed_at or await self._close(day):
                await self._hear_of_results()
                await self._scoring.score(day)
                if day.entrants:
                    await self._matches.open_seal(day.seal)
                query = "UPDATE daily_days SET revealed = true WHERE id = $1"
                await self._pool.execute(query, day.id)

    async def _close(self, day: Day) -> bool:
        if day.may_be_finished and await self._pool.fetchval(
            "SELECT EXISTS (SELECT FROM daily_entries WHERE day_id = $1 AND counts AND ended < $2)",
            *(day.id, FORMATS[day.game].MATCHES),
        ):
            return False
        await self._stop_matches(day)
        return await self._days.close(day)

    async def _stop_matches(self, day: Day) -> None:
        query = "SELECT match_id FROM daily_matches WHERE day_id = $1 AND NOT ended"
        running = [row["match_id"] for row in await self._pool.fetch(query, day.id)]
        for first in range(0, len(running), AT_ONCE):
            await asyncio.gather(*map(self._stop, running[first : first + AT_ONCE]))

    async def _stop(self, match_id: UUID) -> None:
        try:
            await self._matches.call_time(match_id)
        except Refusal as refusal:
            if refusal.reason not in _HOPELESS:
                raise
