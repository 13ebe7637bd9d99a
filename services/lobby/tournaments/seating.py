"""Seats a round: stores its draw and its matches together, and has table start and stop them."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence, Set
from datetime import timedelta
from itertools import compress, islice
from typing import TYPE_CHECKING
from uuid import UUID

import structlog
from grpc import StatusCode

from trickhall.api.game.v1 import match_pb2
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import Refusal
from trickhall.wire.times import stamp

from ..seating import askings
from ..seating.matches import START_TIMEOUT, Matches
from .course import CANCELLED, PLAYING, Tournament
from .field import Blocks, Field
from .rows import Change, changing, now_at, read_field
from .scoring import Table

if TYPE_CHECKING:
    from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceAsyncStub

BATCH, BATCHES_AT_ONCE = 20, 3
"""Table stays busy while a batch is noted. More would make it lag, and it would refuse them."""
USUAL_SEATING = timedelta(seconds=10)
"""Matches that start later than this after the draw get the time back.

If table has refused them all for as long, the round is put off.
"""

_LOST = ("MATCH_NOT_FOUND", "MATCH_QUARANTINED")

log = structlog.get_logger()


async def begin_round(change: Change) -> None:
    """Draws and stores the next round, if two sides are ready for it."""
    connection, tournament, now = change
    field = await read_field(connection, tournament)
    checked_in = field.checked_in
    busy = await connection.fetchval(
        "SELECT array(SELECT player_id FROM timed_seats WHERE player_id = ANY($1))", checked_in
    )
    present = set(checked_in) - set(busy)
    blocks = await blocks_among(connection, field.by_player)
    sides = field.sides_for(present, blocks)
    if len(sides) < 2:
        tournament.lack_sides(now, more_may_come=field.may_go_on)
        return
    tournament.begin_round(now)
    tables = await asyncio.to_thread(field.draw, sides, present, blocks)

    newcomers = {e.number: side for side, members in sides.items() for e in members if not e.side}
    await connection.execute(
        """UPDATE entrants SET side = new.side, partner_id = NULL
           FROM unnest($2::integer[], $3::integer[]) new (number, side)
           WHERE tournament_id = $1 AND entrants.number = new.number""",
        *(tournament.id, list(newcomers), list(newcomers.values())),
    )
    await connection.executemany(
        """INSERT INTO tournament_tables (tournament_id, round, number, sides, match_id, seats)
           VALUES ($1, $2, $3, $4, $5, $6)""",
        [
            (tournament.id, table.round, number, table.sides, table.match_id, table.seats)
            for number, table in enumerate(tables, 1)
        ],
    )
    # Nothing but `Tables.start` may start these: any other would withdraw one from a full table.
    await connection.executemany(
        """INSERT INTO matches (id, setup, people, exclusive, in_tournament, retry_at)
           VALUES ($1, $2, $3, true, true, 'infinity')""",
        [
            (table.match_id, setup.SerializeToString(), [p for p in _people(field, table) if p])
            for table, setup in ((t, _setup(field, t)) for t in tables if t.match_id)
        ],
    )


async def blocks_among(connection: Connection, players: Collection[UUID]) -> Blocks:
    blocks = defaultdict[UUID | None, set[UUID]](set)
    query = "SELECT player_id, other_id FROM contacts WHERE blocks AND player_id = ANY($1)"
    for one, other in await connection.fetch(query, list(players)):
        blocks[one].add(other)
        blocks[other].add(one)
    return dict(blocks)


def occupants(field: Field, table: Table) -> list[match_pb2.Occupant]:
    bot = match_pb2.Occupant(bot=field.tournament.plan.bot_level)
    return [match_pb2.Occupant(player_id=str(p)) if p else bot for p in _people(field, table)]


def _people(field: Field, table: Table) -> list[UUID | None]:
    return [field.entrants[number].player_id if number else None for number in table.seats]


def _setup(field: Field, table: Table) -> match_pb2.MatchSetup:
    tournament, plan = field.tournament, field.tournament.plan
    return match_pb2.MatchSetup(
        match_id=str(table.match_id),
        rules=plan.rules,
        settings=plan.settings,
        mode=match_pb2.MODE_CONTEST,
        seats=occupants(field, table),
        # The seats are drawn, so this favours nobody.
        first_dealer=0,
        contest=match_pb2.Contest(
            kind=match_pb2.CONTEST_KIND_TOURNAMENT,
            id=str(tournament.id),
            round=table.round,
            seal=tournament.seal(table.round) if plan.duplicate else "",
            ends_at=stamp(tournament.next_at),
        ),
    )


class Tables:
    """Every method may be repeated, by any replica, and says whether it has left nothing undone."""

    def __init__(
        self, pool: Pool, table: "TableInternalServiceAsyncStub", matches: Matches
    ) -> None:
        self._pool = pool
        self._table = table
        self._matches = matches

    async def start(self, tournament: Tournament) -> bool:
        async def start_one(match_id: UUID) -> None:
            waiting[match_id].MergeFrom(deals)
            not_at_table.remove(match_id)
            try:
                await self._table.StartMatch(waiting[match_id], timeout=START_TIMEOUT)
            except Refusal as refusal:
                # The last release finds the request bad. After any other, the match may exist.
                if refusal.reason == "TABLE_FULL" or refusal.code is StatusCode.INVALID_ARGUMENT:
                    not_at_table.add(match_id)
                raise

        async def note(started: list[UUID]) -> None:
            query = "UPDATE matches SET started = true WHERE id = ANY($1) AND NOT started"
            await self._pool.execute(query, started)

        unstarted = await self._pool.fetchval(
            """SELECT array(
                   SELECT setup FROM tables_playing JOIN matches ON id = match_id
                   WHERE tournament_id = $1 AND round = $2 AND NOT started)""",
            *(tournament.id, tournament.round),
        )
        if not unstarted:
            return True
        waiting = await askings.begin(self._pool, map(match_pb2.MatchSetup.FromString, unstarted))
        deals, not_at_table = StartMatchRequest(), set(waiting)
        if tournament.plan.duplicate:
            deals.shuffles.add(seed=tournament.seed("deals").hex())
        started = await _in_batches(list(waiting), start_one, note)
        await askings.count_one_off(self._pool, not_at_table)
        if started:
            async with changing(self._pool, tournament.id) as (_, latest, now):
                if (latest.state, latest.round) == (PLAYING, tournament.round):
                    ends_at = now + latest.plan.round_limit.ToTimedelta() - USUAL_SEATING
                    latest.next_at = max(latest.next_at, ends_at)
        elif not await askings.may_be_at_table(self._pool, waiting):
            # `_put_off` checks too, but in a change that makes the next step due at once. Without
            # this check, a round that must be kept would be tried again with no pause.
            await self._put_off(tournament, waiting.keys())
        return started == len(waiting)

    async def stop(self, tournament: Tournament) -> bool:
        async def stop_one(match_id: UUID) -> None:
            try:
                await self._matches.call_time(match_id, cancelled=tournament.state == CANCELLED)
            except Refusal as refusal:
                if refusal.reason not in _LOST:
                    raise
                await self._give_up(tournament.id, match_id)

        playing = await self._pool.fetchval(
            """SELECT array(
                   SELECT match_id FROM tables_playing WHERE tournament_id = $1 AND round = $2)""",
            *(tournament.id, tournament.round),
        )
        return await _in_batches(playing, stop_one) == len(playing)

    async def open_seals(self, tournament: Tournament, ended_round: int) -> None:
        for number in range(tournament.opened_round + 1, ended_round + 1):
            await self._matches.open_seal(tournament.seal(number))
            await self._pool.execute(
                "UPDATE tournaments SET opened_round = greatest(opened_round, $2) WHERE id = $1",
                *(tournament.id, number),
            )

    async def _put_off(self, tournament: Tournament, refused: Set[UUID]) -> None:
        """Takes back a draw that has come to nothing, which frees its players' timed seats."""
        drawn_at = tournament.next_at - tournament.plan.round_limit.ToTimedelta()
        if await now_at(self._pool) < drawn_at + USUAL_SEATING:
            return
        async with changing(self._pool, tournament.id) as (connection, latest, now):
            drawn = await connection.fetchval(
                """SELECT array(
                       SELECT match_id FROM tournament_tables
                       WHERE tournament_id = $1 AND round = $2 AND match_id IS NOT NULL)""",
                *(latest.id, latest.round),
            )
            if latest.state != PLAYING or set(drawn) != refused:
                return
            if await askings.may_be_at_table(connection, drawn):
                return
            log.warning("table takes none of a round, which is put off", tournament=str(latest.id))
            await connection.execute(
                """WITH freed AS (DELETE FROM matches WHERE id = ANY($3))
                   DELETE FROM tournament_tables WHERE tournament_id = $1 AND round = $2""",
                *(latest.id, latest.round, list(refused)),
            )
            latest.put_round_off(now)

    async def _give_up(self, tournament_id: UUID, match_id: UUID) -> None:
        log.warning("a tournament's match is lost, and counts as a draw", match=str(match_id))
        async with changing(self._pool, tournament_id) as (connection, tournament, _):
            await connection.execute(
                """WITH freed AS (DELETE FROM matches WHERE id = $1)
                   UPDATE tournament_tables SET lost = true WHERE match_id = $1""",
                match_id,
            )
            tournament.version += 1


async def _in_batches(
    ids: Sequence[UUID],
    ask: Callable[[UUID], Awaitable[None]],
    note: Callable[[list[UUID]], Awaitable[None]] | None = None,
) -> int:
    """How many table did. It is left alone once it refuses whole batches."""

    async def is_done(match_id: UUID) -> bool:
        try:
            await ask(match_id)
        except Refusal as refusal:
            causes.add(str(refusal))
            return False
        return True

    async def take_batches() -> int:
        count = 0
        while batch := list(islice(waiting, BATCH)):
            outcomes = await asyncio.gather(*map(is_done, batch))
            if not (done := list(compress(batch, outcomes))):
                break
            if note:
                await note(done)
            count += len(done)
        return count

    waiting, causes = iter(ids), set[str]()
    count = sum(await asyncio.gather(*(take_batches() for _ in range(BATCHES_AT_ONCE))))
    if causes:
        log.warning("a round's tables must wait", tables=len(ids) - count, causes=sorted(causes))
    return count
