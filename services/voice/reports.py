"""Players' reports, and a player's export of their own words."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from grpc import StatusCode

from trickhall.api.voice.v1.admin_pb2 import ListReportsRequest, Report
from trickhall.api.voice.v1.chat_pb2 import ExportChatResponse
from trickhall.api.voice.v1.internal_pb2 import NewReport
from trickhall.runtime.database import Pool
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, rate_limited
from trickhall.wire.times import stamp

from . import rows
from .settings import VoiceSettings

MOST_IN_AN_HOUR = 10
ATTACHED = 50
PAGE = 100


class Reports:
    def __init__(self, pool: Pool, settings: VoiceSettings) -> None:
        self._pool = pool
        self._life = timedelta(days=settings.report_keep_days)

    async def add(
        self,
        reporter_id: UUID,
        request_id: str | None,
        player_id: UUID,
        table_id: UUID | None,
        reason: int,
        comment: str,
    ) -> None:
        async with self._pool.acquire() as connection, connection.transaction():
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", str(reporter_id))
            report = await connection.fetchval(
                """INSERT INTO reports
                       (reporter_id, request_id, player_id, table_id, reason, comment)
                   VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING report""",
                *(reporter_id, request_id, player_id, table_id, reason, comment),
            )
            if report is None:
                return
            wait = await connection.fetchval(
                """SELECT 3600 - extract(epoch FROM now() - made_at)::float8 FROM reports
                   WHERE reporter_id = $1 AND made_at > now() - interval '1 hour'
                   ORDER BY made_at DESC OFFSET $2 LIMIT 1""",
                *(reporter_id, MOST_IN_AN_HOUR),
            )
            if wait is not None:
                raise rate_limited(f"you may make {MOST_IN_AN_HOUR} reports in an hour", wait)
            # The reported player's texts are counted apart, so that chatter cannot bury them.
            await connection.execute(
                f"""INSERT INTO reported_messages (report, table_id, {rows.MESSAGE})
                   SELECT $1, table_id, {rows.MESSAGE} FROM (
                       SELECT *, row_number() OVER (
                           PARTITION BY sender_id = $3 AND typed IS NOT NULL ORDER BY number DESC
                       ) AS age FROM messages WHERE table_id = $2
                   ) AS recent WHERE age <= $4""",
                *(report, table_id, player_id, ATTACHED),
            )

    async def page(self, wanted: ListReportsRequest) -> list[Report]:
        about = parse_id(wanted.player_id, "player_id") if wanted.player_id else None
        found = await self._pool.fetch(
            f"""SELECT report, made_at, reporter_id, player_id, table_id, reason, comment, closed,
                   ARRAY(SELECT ({rows.MESSAGE}) FROM reported_messages m
                         WHERE m.report = reports.report AND NOT $6 ORDER BY number) AS messages
               FROM reports WHERE report > $1::bigint AND ($2 OR NOT closed)
                   AND ($4::uuid IS NULL OR player_id = $4)
                   AND (cardinality($5::bigint[]) = 0 OR report = ANY($5))
               ORDER BY report LIMIT $3""",
            *(wanted.after_number, wanted.include_closed, PAGE),
            *(about, list(wanted.numbers), wanted.without_messages),
        )
        return [
            Report(
                number=row["report"],
                made_at=stamp(row["made_at"]),
                reporter_id=str(row["reporter_id"]),
                player_id=str(row["player_id"]),
                table_id=str(row["table_id"] or ""),
                reason=row["reason"],
                comment=row["comment"],
                messages=[rows.chat_message(message, as_typed=True) for message in row["messages"]],
                closed=row["closed"],
            )
            for row in found
        ]

    async def made_after(self, after: datetime) -> list[NewReport]:
        found = await self._pool.fetch(
            """SELECT report AS number, made_at, player_id::text, reason FROM reports
               WHERE made_at > $1 ORDER BY made_at LIMIT $2""",
            *(after, PAGE),
        )
        return [NewReport(**row) for row in found]

    async def close(self, numbers: Sequence[int]) -> None:
        async with self._pool.acquire() as connection, connection.transaction():
            closed = await connection.fetch(
                """UPDATE reports SET closed = true WHERE report = ANY($1::bigint[])
                   RETURNING report""",
                numbers,
            )
            if missing := set(numbers) - {report for (report,) in closed}:
                message = f"there is no report {min(missing)}"
                raise Refusal(StatusCode.NOT_FOUND, "REPORT_NOT_FOUND", message)

    async def export(self, player_id: UUID) -> ExportChatResponse:
        columns = f"table_id, {rows.MESSAGE}"
        said = await self._pool.fetch(
            f"""SELECT {columns} FROM messages WHERE sender_id = $1
                UNION SELECT {columns} FROM reported_messages WHERE sender_id = $1
                ORDER BY sent_at""",
            player_id,
        )
        export = ExportChatResponse()
        for table_id, *row in said:
            message = rows.chat_message(row, as_typed=True)
            export.messages.add(table_id=str(table_id), message=message)
        for report in await self._pool.fetch(
            """SELECT player_id, reason, comment, made_at FROM reports
               WHERE reporter_id = $1 ORDER BY report""",
            player_id,
        ):
            export.reports.add(
                player_id=str(report["player_id"]),
                reason=report["reason"],
                comment=report["comment"],
                made_at=stamp(report["made_at"]),
            )
        return export

    async def expire(self) -> None:
        query = "DELETE FROM reports WHERE made_at < now() - $1::interval"
        await self._pool.execute(query, self._life)
