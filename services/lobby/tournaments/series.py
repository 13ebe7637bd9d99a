"""The operators' tournaments that recur."""

from datetime import UTC
from uuid import UUID

from asyncpg import Record

from trickhall.api.lobby.v1.tournament_admin_pb2 import Series
from trickhall.api.lobby.v1.tournament_pb2 import TournamentPlan
from trickhall.runtime.database import Pool
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import bad_request

from . import rows
from .course import CANCELLED
from .plans import MAX_NOTICE, checked_plan, seconds_in

LEAST_SECONDS = 600
_COLUMNS = "id, plan, every, time_zone, last_at"


class Schedule:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def add(self, asked: Series, request_key: bytes | None) -> Series:
        if not LEAST_SECONDS <= seconds_in(asked.every) <= MAX_NOTICE.total_seconds():
            raise bad_request(f"every must be from 10 minutes to {MAX_NOTICE.days} days")
        async with self._pool.acquire() as connection, connection.transaction():
            await connection.execute("LOCK tournament_series IN SHARE ROW EXCLUSIVE MODE")
            query = f"SELECT {_COLUMNS} FROM tournament_series WHERE request_key = $1"
            if row := await connection.fetchrow(query, request_key):
                return _series(row)
            plan = checked_plan(asked.plan, await rows.now_at(connection))
            zone = await connection.fetchval(
                "SELECT name FROM pg_timezone_names WHERE lower(name) = lower($1)",
                asked.time_zone.strip() or "UTC",
            )
            if zone is None:
                raise bad_request("time_zone must be a zone's name, as in Europe/Kyiv")
            (row,) = await connection.fetch(
                f"""INSERT INTO tournament_series (
                        id, request_key, plan, every, time_zone, first_at, last_at)
                    VALUES ($1, $2, $3, $4, $5, $6, $6) RETURNING {_COLUMNS}""",
                *(new_id(), request_key, plan.SerializeToString(), asked.every.ToTimedelta()),
                *(zone, plan.starts_at.ToDatetime(UTC)),
            )
            await rows.insert(connection, None, plan, series_id=row["id"])
            return _series(row)

    async def listed(self) -> list[Series]:
        query = f"SELECT {_COLUMNS} FROM tournament_series ORDER BY last_at"
        return list(map(_series, await self._pool.fetch(query)))

    async def end(self, series_id: UUID) -> bool:
        async with self._pool.acquire() as connection, connection.transaction():
            query = "SELECT true FROM tournament_series WHERE id = $1 FOR UPDATE"
            exists = await connection.fetchval(query, series_id)
            await connection.execute(
                f"""UPDATE tournaments SET state = {CANCELLED}, next_at = now(), due_at = now(),
                        version = version + 1
                    WHERE series_id = $1 AND round = 0 AND {rows.UNDER_WAY}""",
                series_id,
            )
            await connection.execute("DELETE FROM tournament_series WHERE id = $1", series_id)
        return bool(exists)

    async def make_next(self) -> None:
        """Starts that fell within an outage are left out."""
        query = "SELECT true FROM tournament_series WHERE last_at <= now() LIMIT 1"
        if not await self._pool.fetchval(query):
            return
        async with self._pool.acquire() as connection, connection.transaction():
            # In local time, so that an evening's tournament keeps its hour when the clocks change.
            for row in await connection.fetch(
                f"""UPDATE tournament_series SET last_at = greatest(
                        now() + interval '1 second',
                        (date_bin(every, now() AT TIME ZONE time_zone,
                                  first_at AT TIME ZONE time_zone) + every) AT TIME ZONE time_zone)
                    WHERE last_at <= now() RETURNING {_COLUMNS}"""
            ):
                await rows.insert(connection, None, _series(row).plan, series_id=row["id"])


def _series(row: Record) -> Series:
    plan = TournamentPlan.FromString(row["plan"])
    plan.starts_at.FromDatetime(row["last_at"])
    return Series(
        series_id=str(row["id"]), plan=plan, every=row["every"], time_zone=row["time_zone"]
    )
