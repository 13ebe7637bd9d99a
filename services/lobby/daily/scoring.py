"""Matchpoints: a deal scores the share of the others with its cards who did worse.

Every result moves the scores of all who held the same cards, so no entrant's is kept up to date.
Their own is worked out when they ask, and is placed among the scores of the day's last scoring.
Scores are whole tenths of a percent, so that the order of adding cannot matter.
"""

import time
from datetime import timedelta
from itertools import chain

from asyncpg import Record

from trickhall.rules.daily import FORMATS, deals_in_day
from trickhall.runtime.database import Connection, Pool

from .days import COLUMNS, ONE_DAY, Day, monday_of
from .expert import Expert

AVERAGE = 500
LEADERS = 50
SMALL_FIELD = 300
"""Up to this many entrants, a day is scored afresh for whoever asks."""
REST = 20
"""A larger one is scored again only after resting this many times as long as it took."""


def _deals_scored(which: str) -> str:
    return f"""
        SELECT number, deal, points, tricks, bid, declared, coalesce(
            {AVERAGE} * (rank() OVER upwards + count(*) OVER upwards - 2)
                / nullif(count(*) OVER (PARTITION BY deal, variant) - 1, 0), {AVERAGE}) AS score
        FROM {which} WHERE day_id = $1 AND NOT voided
            AND number NOT IN (SELECT number FROM daily_entries WHERE day_id = $1 AND NOT counts)
        WINDOW upwards AS (PARTITION BY deal, variant ORDER BY points)"""


def _entries_scored(which: str) -> str:
    """Those with a deal that was played or excused. $2 is the day's number of deals."""
    return f"""
        SELECT number, ended, (
            (coalesce(total, 0) + {AVERAGE} * excused + $2::integer / 2) / $2)::smallint AS score
        FROM daily_entries LEFT JOIN (
            SELECT number, sum(score)::integer AS total FROM ({_deals_scored(which)}) AS deals
            GROUP BY number
        ) AS totals USING (number) WHERE day_id = $1 AND counts AND played + excused > 0"""


def _held(variants: str) -> str:
    """The results on one entrant's cards. OFFSET keeps the planner to one index range a deal."""
    return f"""(
        SELECT found.* FROM unnest({variants}::integer[]) WITH ORDINALITY AS held (variant, place),
        LATERAL (
            SELECT day_id, deal, variant, number, points, tricks, bid, declared, voided
            FROM daily_results
            WHERE (day_id, deal, variant) = ($1, held.place - 1, held.variant) OFFSET 0
        ) AS found) AS results"""


class Scoring:
    def __init__(self, pool: Pool, expert: Expert) -> None:
        self._pool = pool
        self._expert = expert

    async def deals_of(self, day: Day, number: int) -> list[Record]:
        """An entrant's results, and once the day is closed all others on the same cards."""
        return await self._pool.fetch(
            f"""SELECT number, deal, points, tricks, bid, declared, score
                FROM ({_deals_scored(_held("$2"))}) AS deals WHERE number = $3 OR $4
                ORDER BY points DESC, bid, tricks DESC, declared""",
            *(day.id, _variants(day, number), number, day.revealed),
        )

    async def standing_of(self, day: Day, number: int) -> tuple[int, int]:
        """An entrant's score and place, final or so far, or zeros if they have none."""
        if day.revealed:
            row = await self._pool.fetchrow(
                """SELECT score, place FROM daily_entries
                   WHERE day_id = $1 AND number = $2 AND place > 0""",
                *(day.id, number),
            )
        else:
            row = await self._pool.fetchrow(
                f"""SELECT score, 1 + cardinality(scores) - width_bucket(score, scores) AS place
                    FROM ({_entries_scored(_held("$3"))} AND number = $4) AS own, daily_days
                    WHERE id = $1""",
                *(day.id, deals_in_day(day.game), _variants(day, number), number),
            )
        return (row["score"], row["place"]) if row else (0, 0)

    async def leaders_of(self, day: Day) -> tuple[int, list[Record]]:
        """The size of the field, and the scores of its first few with their players."""
        rows = await self._pool.fetch(
            """WITH day AS MATERIALIZED (
                   SELECT leaders, cardinality(scores) AS field,
                          scores[cardinality(scores) - cardinality(leaders) + 1:] AS best
                   FROM daily_days WHERE id = $1)
               SELECT field, best[cardinality(best) + 1 - position] AS score, (
                   SELECT id FROM daily_entries JOIN players ON id = player_id
                   WHERE day_id = $1 AND number = leader AND ban_reason IS NULL) AS player_id
               FROM day, unnest(leaders) WITH ORDINALITY AS listed (leader, position)
               ORDER BY position""",
            day.id,
        )
        return rows[0]["field"] if rows else 0, rows

    async def freshen(self, day: Day) -> None:
        """Looks again, since a result that the caller has read may be newer than their `day`."""
        query = "SELECT scored < changes FROM daily_days WHERE id = $1"
        if day.entrants <= SMALL_FIELD and await self._pool.fetchval(query, day.id):
            await self.score(day)

    async def score_stale_days(self) -> None:
        query = f"SELECT {COLUMNS} FROM daily_days WHERE scored < changes AND rescore_at <= now()"
        for row in await self._pool.fetch(query):
            await self.score(Day.stored(row), unless_busy=True)

    async def score(self, day: Day, *, unless_busy: bool = False) -> None:
        await self._expert.catch_up()
        borrow = self._pool.acquire if day.entrants <= SMALL_FIELD else self._pool.dedicated
        async with borrow() as connection, connection.transaction():
            lock = "pg_try_advisory_xact_lock" if unless_busy else "pg_advisory_xact_lock"
            query = f"SELECT {lock}(hashtext('daily day'), $1)"
            if await connection.fetchval(query, day.id) is False:
                return
            query = f"SELECT {COLUMNS} FROM daily_days WHERE id = $1 AND scored < changes"
            if row := await connection.fetchrow(query, day.id):
                await _score(connection, Day.stored(row))


def _variants(day: Day, number: int) -> list[int]:
    matches = range(FORMATS[day.game].MATCHES)
    return list(chain.from_iterable(day.draw.variants(number, match) for match in matches))


async def _score(connection: Connection, day: Day) -> None:
    began, is_closed = time.monotonic(), day.closed_at is not None
    await connection.execute("SET LOCAL work_mem = '64MB'; SET LOCAL enable_nestloop = off")
    if is_closed:
        query = (
            "UPDATE daily_entries SET score = NULL, place = NULL WHERE day_id = $1 AND place > 0"
        )
        await connection.execute(query, day.id)
    ((scores, leaders),) = await connection.fetch(
        f"""WITH placed AS MATERIALIZED (
                SELECT number, score, rank() OVER (ORDER BY score DESC) AS place
                FROM ({_entries_scored("daily_results")}) AS entries WHERE $4 OR ended = $3
            ), final AS (
                UPDATE daily_entries AS entry SET score = placed.score, place = placed.place
                FROM placed WHERE $4 AND day_id = $1 AND entry.number = placed.number
            )
            SELECT ARRAY(SELECT score FROM placed ORDER BY score),
                   ARRAY(SELECT number FROM placed ORDER BY place, number LIMIT {LEADERS})""",
        *(day.id, deals_in_day(day.game), FORMATS[day.game].MATCHES, is_closed),
    )
    if is_closed:
        await _list_week(connection, day)
    await connection.execute("SET LOCAL enable_nestloop = on")
    # Last and apart, since entering waits for this row.
    await connection.execute(
        """UPDATE daily_days SET scores = $2, leaders = $3, scored = $4,
               rescore_at = clock_timestamp() + $5 WHERE id = $1""",
        *(day.id, scores, leaders, day.changes),
        timedelta(seconds=REST * (time.monotonic() - began) if day.entrants > SMALL_FIELD else 0),
    )


async def _list_week(connection: Connection, day: Day) -> None:
    monday = monday_of(day.day)
    await connection.execute("SELECT pg_advisory_xact_lock(hashtext('daily weeks'))")
    query = "DELETE FROM daily_weeks WHERE game = $1 AND monday = $2"
    await connection.execute(query, day.game, monday)
    await connection.execute(
        """INSERT INTO daily_weeks (game, monday, player_id, score, days, place, field)
           SELECT $1, $2, player_id, sum(score), count(*),
                  rank() OVER (ORDER BY sum(score) DESC), count(*) OVER ()
           FROM daily_entries JOIN daily_days ON daily_days.id = day_id
           JOIN players ON players.id = player_id
           WHERE game = $1 AND day >= $2 AND day < $3 AND place > 0
           GROUP BY player_id""",
        *(day.game, monday, monday + 7 * ONE_DAY),
    )
