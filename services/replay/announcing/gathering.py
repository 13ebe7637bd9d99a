"""Puts what has happened in all the services into one order. It works only when someone asks."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, TypeAlias
from uuid import UUID

from trickhall.api.events.v1.events_pb2 import MatchSummary, MatchVoided
from trickhall.api.game.v1.match_pb2 import MODE_CONTEST
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.trouble import Trouble
from trickhall.wire.refusal import Refusal

from ..archive import Archive
from ..seals import Seals
from .elsewhere import ANSWER_SECONDS
from .events import MATCH_ENDED, MATCH_OPENED, MATCH_VOIDED, Item

if TYPE_CHECKING:
    from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceAsyncStub

Source: TypeAlias = Callable[[datetime], Awaitable[Sequence[Item]]]
"""Gives the first few of another service's events after a time, earliest first."""

AT_A_STEP = 1000
LOOK_SECONDS, LOOK_ELSEWHERE_SECONDS, AWAY_SECONDS = 0.25, 1.0, 10.0
OVERLAP = timedelta(minutes=1)
"""An event may be committed this long after the time that it bears."""
POSITION = "announced"
LONG_AGO = datetime.fromtimestamp(0, UTC)


class Gatherer:
    """Any number of replicas may gather at once: they only find the same things."""

    def __init__(
        self,
        pool: Pool,
        archive: Archive,
        seals: Seals,
        table: "TableInternalServiceAsyncStub",
        sources: dict[str, Source],
    ) -> None:
        self._pool = pool
        self._archive = archive
        self._seals = seals
        self._table = table
        elsewhere = {event: partial(self._from, event, each) for event, each in sources.items()}
        self._steps = [
            _Step("matches", self._from_archive, LOOK_SECONDS),
            _Step("seals", self._from_seals, LOOK_ELSEWHERE_SECONDS),
            *(_Step(event, work, LOOK_ELSEWHERE_SECONDS) for event, work in elsewhere.items()),
        ]

    async def gather(self) -> bool:
        """Takes a step with each source, and says whether there may be more at once."""
        return any(await asyncio.gather(*(step.take() for step in self._steps)))

    async def _from_archive(self) -> bool:
        epoch, head = await self._archive.position()
        query = "SELECT sequence FROM feed_positions WHERE name = $1 AND epoch = $2"
        after = await self._pool.fetchval(query, POSITION, epoch) or 0
        if after >= head:
            return False
        last = min(head, after + AT_A_STEP)
        items = await self._ended(after, last)
        # The archive keeps no order of voids, but each leaves a gap among its matches.
        if gaps := set(range(after + 1, last + 1)) - items.keys():
            request = ReadLogRequest(after_sequence=min(gaps) - 1, limit=last - min(gaps) + 1)
            entries = (await self._table.ReadLog(request, timeout=ANSWER_SECONDS)).batch.entries
            last = entries[-1].sequence if entries else min(gaps) - 1
            items |= {e.sequence: _void(e.voided) for e in entries if e.HasField("voided")}
        async with self._pool.acquire() as connection, connection.transaction():
            await _add(connection, [items[at] for at in sorted(items) if at <= last])
            await connection.execute(
                """INSERT INTO feed_positions (name, epoch, sequence) VALUES ($1, $2, $3)
                   ON CONFLICT (name) DO UPDATE SET epoch = $2, sequence = $3""",
                *(POSITION, epoch, last),
            )
        return after < last < head

    async def _ended(self, after: int, last: int) -> dict[int, Item]:
        # Release 0.1 files a contest's match under mode 0.
        rows = await self._pool.fetch(
            """SELECT sequence, match_id, to_timestamp(ended_ms / 1000.0) AS at,
                   CASE WHEN mode IN (0, $3) THEN summary ELSE '' END AS summary
               FROM matches WHERE sequence > $1 AND sequence <= $2""",
            *(after, last, MODE_CONTEST),
        )
        seals = [MatchSummary.FromString(row["summary"]).setup.contest.seal for row in rows]
        opened = await self._seals.keys(set(filter(None, seals)))
        return {
            sequence: Item.of(MATCH_ENDED, match_id, at)._replace(
                match_id=match_id, awaits=seal if seal and seal not in opened else None
            )
            for (sequence, match_id, at, _), seal in zip(rows, seals, strict=True)
        }

    async def _from_seals(self) -> bool:
        # One look at the index for each seal, however many matches wait for it.
        rows = await self._pool.fetch(
            """WITH RECURSIVE seals (seal) AS (
                   SELECT min(awaits) FROM announcements
                   UNION ALL SELECT (SELECT min(awaits) FROM announcements WHERE awaits > seal)
                   FROM seals WHERE seal IS NOT NULL)
               SELECT seal FROM seals WHERE seal IS NOT NULL"""
        )
        if not (opened := await self._seals.keys({seal for (seal,) in rows})):
            return False
        async with self._pool.acquire() as connection, connection.transaction():
            await _lock(connection)
            found = await connection.fetch(
                """UPDATE announcements SET awaits = NULL WHERE number = ANY(array(
                       SELECT number FROM announcements WHERE awaits = $1 ORDER BY number LIMIT $2))
                   RETURNING number, match_id, now()""",
                *(min(opened), AT_A_STEP),
            )
            items = [
                Item.of(MATCH_OPENED, match_id, at)._replace(match_id=match_id)
                for _, match_id, at in sorted(map(tuple, found))
            ]
            await _add(connection, items)
        return True

    async def _from(self, event: str, source: Source) -> bool:
        query = "SELECT max(at) FROM announcements WHERE event = $1 AND match_id IS NULL"
        after = (await self._pool.fetchval(query, event) or LONG_AGO + OVERLAP) - OVERLAP
        while items := await source(after):
            query = "SELECT id FROM announcements WHERE id = ANY($1)"
            if len(await self._pool.fetch(query, [item.id for item in items])) < len(items):
                async with self._pool.acquire() as connection, connection.transaction():
                    await _add(connection, items)
                return True
            after = items[-1].at
        return False


class _Step:
    """Those who ask together share one look, and a service that is away holds up no other."""

    def __init__(self, name: str, work: Callable[[], Awaitable[bool]], rest: float) -> None:
        self._work = work
        self._rest = rest
        self._rests_until = 0.0
        self._is_busy = False
        self._trouble = Trouble("announcements must wait", source=name)

    async def take(self) -> bool:
        if self._is_busy or time.monotonic() < self._rests_until:
            return False
        self._is_busy, has_more, rest = True, False, self._rest
        try:
            has_more = await self._work()
            self._trouble.end()
        except Refusal as refusal:
            self._trouble.report(refusal)
            rest = AWAY_SECONDS
        finally:
            self._is_busy = False
        self._rests_until = 0.0 if has_more else time.monotonic() + rest
        return has_more


def _void(voided: MatchVoided) -> Item:
    subject = f"{voided.match_id}_{voided.at.ToMilliseconds()}{'_undone' * voided.undone}"
    item = Item.of(MATCH_VOIDED, subject, voided.at.ToDatetime(UTC))
    return item._replace(match_id=UUID(voided.match_id), body=voided.SerializeToString())


async def _lock(connection: Connection) -> None:
    await connection.execute("LOCK TABLE announcements IN SHARE ROW EXCLUSIVE MODE")


async def _add(connection: Connection, items: Sequence[Item]) -> None:
    await _lock(connection)
    await connection.executemany(
        f"""INSERT INTO announcements ({", ".join(Item._fields)}, was_sealed)
            VALUES ($1, $2, $3, $4, $5, $6, $6::text IS NOT NULL) ON CONFLICT DO NOTHING""",
        items,
    )
