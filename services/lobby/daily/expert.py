"""Has the expert play, in the entrants' seat, each variant that someone has been dealt from."""

import asyncio
from importlib import import_module
from itertools import repeat

from trickhall.bots import Level, choose
from trickhall.rules import Match
from trickhall.rules.daily import FORMATS
from trickhall.runtime.database import Pool

from .days import COLUMNS, Day
from .results import EXPERT, results_of, store_results


class Expert:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._busy = asyncio.Lock()

    async def catch_up(self) -> None:
        """Two replicas may play the same variant at once, and come to the same result."""
        async with self._busy:
            for row in await self._pool.fetch(
                f"""SELECT {COLUMNS}, match, variant
                    FROM daily_variants JOIN daily_days ON id = day_id
                    WHERE NOT measured ORDER BY random()"""
            ):
                await self._play(Day.stored(row), row["match"], row["variant"])

    async def _play(self, day: Day, number: int, variant: int) -> None:
        # Live tables may share this process, and should wait neither for NumPy nor for a match.
        await asyncio.to_thread(import_module, "trickhall.bots.appraisal")
        match = Match(
            FORMATS[day.game].RULES, day.draw.seed(number, variant), day.draw.dealer(number)
        )
        while (seat := match.turn) is not None:
            match.play(choose(match.view(seat), Level.EXPERT, seed=0))
            await asyncio.sleep(0)
        results = results_of(day, EXPERT, number, repeat(variant), match.state.sheet)
        async with self._pool.acquire() as connection, connection.transaction():
            await store_results(connection, results)
            await connection.execute(
                """WITH measured AS (
                       UPDATE daily_variants SET measured = true
                       WHERE (day_id, match, variant) = ($1, $2, $3))
                   UPDATE daily_days SET changes = changes + 1 WHERE id = $1""",
                *(day.id, number, variant),
            )
