"""Takes each tournament's next step when it is due, on whichever replica comes to it first.

A step decides in one transaction, with the tournament locked. What it then asks of table may be
asked again, so nothing is lost or done twice if a replica dies at any point.
"""

import asyncio
import time
from datetime import timedelta
from uuid import UUID

import asyncpg

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.projector import IDLE_SECONDS, Projector
from trickhall.runtime.restoring import Doors

from ..seating.timed_seats import TimedSeats
from . import rows
from .course import FINISHED, PLAYING, PULSE, Tournament
from .field import Field
from .scoring import field_of
from .seating import Tables, begin_round

AT_ONCE = 4
MOST_PER_PASS = 100
RETRY_AFTER = timedelta(seconds=1)
KEPT_UNFINISHED = timedelta(days=7)


class Director:
    def __init__(
        self,
        pool: Pool,
        tables: Tables,
        timed_seats: TimedSeats,
        results: Projector[LogBatch],
        doors: Doors,
    ) -> None:
        self._pool = pool
        self._tables = tables
        self._timed_seats = timed_seats
        self._results = results
        self._doors = doors
        self._heard_at = -IDLE_SECONDS

    async def direct(self) -> None:
        # A restore that keeps players out is an outage: nobody could come to a round.
        is_wanted = not self._doors.closed and await self._pool.fetchval(
            f"""SELECT EXISTS (SELECT FROM tournaments WHERE state = {PLAYING})
                    OR EXISTS (SELECT FROM tournaments WHERE due_at <= now())"""
        )
        if is_wanted or time.monotonic() > self._heard_at + IDLE_SECONDS:
            # While table is away this raises, so no step is taken and tournaments' time stands.
            await self._results.catch_up()
            self._heard_at = time.monotonic()
        for _ in range(MOST_PER_PASS // AT_ONCE if is_wanted else 0):
            if self._doors.closed:  # They may have closed during this pass.
                return
            due = await self._pool.fetch(
                """UPDATE tournaments SET due_at = now() + $2::interval WHERE id = ANY(array(
                       SELECT id FROM tournaments WHERE due_at <= now()
                       ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED))
                   RETURNING id""",
                *(AT_ONCE, PULSE),
            )
            steps = (self.step(tournament_id) for (tournament_id,) in due)
            for outcome in await asyncio.gather(*steps, return_exceptions=True):
                if outcome is not None:
                    raise outcome
            if len(due) < AT_ONCE:
                return

    async def step(self, tournament_id: UUID) -> None:
        may_draw = await self._free_seats(tournament_id)
        try:
            async with rows.changing(self._pool, tournament_id) as change:
                connection, tournament, now = change
                playing = await _has_tables_playing(connection, tournament)
                tournament.keep_time(now, tables_playing=playing)
                if tournament.wants_round(now) and may_draw:
                    await begin_round(change)
                    playing = tournament.state == PLAYING
                if tournament.state == FINISHED:
                    await _award(connection, await rows.read_field(connection, tournament))
                tournament.plan_next_look(now)
                ended_round = (tournament.round - playing) * tournament.plan.duplicate
                due_at = None if tournament.is_over else tournament.wake_at
                if tournament.wants_round(now) and not may_draw:
                    due_at = now
                elif tournament.opened_round < ended_round or (playing and tournament.is_over):
                    due_at = min(due_at or now + RETRY_AFTER, now + RETRY_AFTER)
                query = "UPDATE tournaments SET due_at = $2 WHERE id = $1"
                await connection.execute(query, tournament_id, due_at)
        except asyncpg.UniqueViolationError:
            # Another match has just taken someone. The next draw does without them.
            await self._again_soon(tournament_id, timedelta(0))
            return
        if playing:
            stopping = tournament.wants_tables_stopped(now)
            if not await (self._tables.stop if stopping else self._tables.start)(tournament):
                await self._again_soon(tournament_id, RETRY_AFTER)
        await self._tables.open_seals(tournament, ended_round)

    async def forget_unfinished(self) -> None:
        await self._pool.execute(
            f"""DELETE FROM tournaments WHERE {rows.NEVER_FINISHED}
                AND next_at < now() - $1::interval AND due_at IS NULL""",
            KEPT_UNFINISHED,
        )

    async def _free_seats(self, tournament_id: UUID) -> bool:
        """If a round is due, drops its players' seats in matches that they can no longer play.

        As for a room, that includes an unrated seat that a bot holds. False if no round is due.
        """
        tournament = await rows.read(self._pool, tournament_id)
        if not tournament.wants_round(await rows.now_at(self._pool)):
            return False
        seated = await self._pool.fetchval(
            """SELECT array(
                   SELECT player_id FROM entrants JOIN timed_seats USING (player_id)
                   WHERE tournament_id = $1 AND ready_from IS NOT NULL
                       AND NOT withdrawn AND NOT removed)""",
            tournament_id,
        )
        if seated:
            await self._timed_seats.free(seated, moving_on=True)
        return True

    async def _again_soon(self, tournament_id: UUID, delay: timedelta) -> None:
        query = "UPDATE tournaments SET due_at = least(due_at, now() + $2::interval) WHERE id = $1"
        await self._pool.execute(query, tournament_id, delay)


async def _has_tables_playing(connection: Connection, tournament: Tournament) -> bool:
    query = "SELECT true FROM tables_playing WHERE tournament_id = $1 AND round = $2 LIMIT 1"
    return bool(await connection.fetchval(query, tournament.id, tournament.round))


async def _award(connection: Connection, field: Field) -> None:
    await connection.execute("DELETE FROM trophies WHERE tournament_id = $1", field.tournament.id)
    await connection.execute(
        """INSERT INTO trophies (player_id, tournament_id, place, sides)
           SELECT id, $1, place, $4 FROM unnest($2::uuid[], $3::smallint[]) won (id, place)""",
        *(field.tournament.id, list(field.trophies), list(field.trophies.values())),
        field_of(field.standings),
    )
