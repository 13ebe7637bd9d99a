"""The days of the daily contest, and when each takes entrants."""

import secrets
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from asyncpg import Record
from grpc import StatusCode

from trickhall.games.catalog import Game
from trickhall.rules.daily import Draw
from trickhall.rules.shuffle import SEED_BYTES, seed_commitment
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import Refusal, bad_request

ONE_DAY = timedelta(days=1)
GRACE = timedelta(minutes=30)
"""How long after midnight those who have begun may go on."""


class Day(NamedTuple):
    id: int
    game: Game
    day: date
    secret: bytes
    entrants: int
    closed_at: datetime | None
    revealed: bool
    changes: int

    @classmethod
    def stored(cls, row: Record) -> "Day":
        day = cls(*(row[name] for name in cls._fields))
        return day._replace(game=Game(day.game))

    @property
    def draw(self) -> Draw:
        return Draw(self.game, self.secret)

    @property
    def commitment(self) -> str:
        return seed_commitment(self.secret)

    @property
    def seal(self) -> str:
        return f"daily/{self.commitment}"

    @property
    def ends_at(self) -> datetime:
        return datetime.combine(self.day + ONE_DAY, time(), UTC)

    @property
    def closes_at(self) -> datetime:
        return self.closed_at or self.ends_at + GRACE

    @property
    def takes_entrants(self) -> bool:
        return self.closed_at is None and datetime.now(UTC) < self.ends_at

    @property
    def may_be_finished(self) -> bool:
        return self.closed_at is None and datetime.now(UTC) < self.closes_at


COLUMNS = ", ".join(Day._fields)


def today() -> date:
    return datetime.now(UTC).date()


def monday_of(day: date) -> date:
    return day - day.weekday() * ONE_DAY


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise bad_request("day must be a date, as in 2027-01-04") from None


class Days:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def find(self, game: Game, day: date) -> Day | None:
        query = f"SELECT {COLUMNS} FROM daily_days WHERE game = $1 AND day = $2"
        row = await self._pool.fetchrow(query, game, day)
        return Day.stored(row) if row else None

    async def made(self, game: Game, day: date) -> Day:
        """A day's secret is drawn when its commitment is first asked for."""
        while (found := await self.find(game, day)) is None:
            await self._pool.execute(
                """INSERT INTO daily_days (game, day, secret) VALUES ($1, $2, $3)
                   ON CONFLICT DO NOTHING""",
                *(game, day, secrets.token_bytes(SEED_BYTES)),
            )
        return found

    async def begun(self, game: Game, day: date) -> Day:
        if day == today():
            return await self.made(game, day)
        if day > today() or (found := await self.find(game, day)) is None:
            raise Refusal(StatusCode.NOT_FOUND, "DAILY_NOT_FOUND", f"there is no contest for {day}")
        return found

    async def close(self, day: Day) -> bool:
        """False if it is closed already, or someone has entered since it was read."""
        closed = await self._pool.fetchval(
            """UPDATE daily_days SET closed_at = now(), changes = changes + 1
               WHERE id = $1 AND closed_at IS NULL AND entrants = $2 RETURNING true""",
            *(day.id, day.entrants),
        )
        return bool(closed)

    async def neighbours(self, day: Day) -> tuple[date | None, date | None]:
        """The nearest days before and after it that are worth a look."""
        ((before, after),) = await self._pool.fetch(
            """SELECT max(day) FILTER (WHERE day < $2), min(day) FILTER (WHERE day > $2)
               FROM daily_days WHERE game = $1 AND entrants > 0""",
            *(day.game, day.day),
        )
        return before, after or (today() if day.day < today() else None)
