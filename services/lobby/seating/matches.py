"""Matches in progress: storing them, and starting them at table exactly once.

A match is stored first, in the transaction that takes its players, and table is asked after. If
this process dies between the two, any replica finds the row and asks again.
"""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID

import asyncpg
import structlog
from grpc import StatusCode

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE, MatchSetup
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.table.v1.internal_pb2 import (
    GetSummaryRequest,
    OpenSealRequest,
    StartMatchRequest,
    StopMatchRequest,
)
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import Refusal, try_again
from trickhall.wire.sealing import match_sealed
from trickhall.wire.setup import NO_RULES

from ..accounts.signing import PlayerKeys
from ..queue.strikes import KEPT_FOR
from ..refusals import not_now
from . import askings
from .timed_seats import SeatsHeld

if TYPE_CHECKING:
    from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceAsyncStub

MAX_LISTED = 100
MAX_UNFINISHED = 1000
MAX_RETRIED = 200
START_TIMEOUT = 10.0
RETRY_AFTER = timedelta(seconds=2)
AFTERMATH = timedelta(minutes=10)
"""How long the players of an ended match may go on talking."""

_FINAL = ("TABLE_FULL", "MATCH_NOT_FOUND", "MATCH_IN_PROGRESS", "MATCH_SEALED", "MATCH_QUARANTINED")

log = structlog.get_logger()


class Match(NamedTuple):
    setup: MatchSetup
    room_id: UUID | None = None
    started: bool = False
    released: Collection[UUID] = ()
    """Those who are known to have left it for good."""

    @classmethod
    def stored(
        cls, setup: bytes, room_id: UUID | None, started: bool, released: Collection[UUID] = ()
    ) -> "Match":
        return cls(MatchSetup.FromString(setup), room_id, started, released)

    @property
    def id(self) -> UUID:
        return UUID(self.setup.match_id)

    @property
    def people(self) -> list[UUID]:
        return [UUID(seat.player_id) for seat in self.setup.seats if seat.player_id]


def made_at_ms(match_id: UUID) -> int:
    """A match's id begins with the time at which it was made."""
    return match_id.int >> 80


@contextmanager
def storing(match: Match) -> Iterator[None]:
    """Raises `SeatsHeld` if PostgreSQL refuses one of the match's people a second timed seat."""
    try:
        yield
    except asyncpg.UniqueViolationError as error:
        if error.as_dict()["table_name"] != "timed_seats":
            raise
        raise SeatsHeld(match.people) from None


@contextmanager
def _asking_table() -> Iterator[None]:
    """What table says of a match is the caller's to hear. Anything else is an outage."""
    try:
        yield
    except Refusal as refusal:
        if refusal.reason in _FINAL:
            raise
        raise try_again("the table service is unavailable") from None


class Matches:
    def __init__(
        self, pool: Pool, table: "TableInternalServiceAsyncStub", keys: PlayerKeys
    ) -> None:
        self._pool = pool
        self._table = table
        self._keys = keys

    def assignment(self, match: Match, player_id: UUID) -> Assignment | None:
        """None unless the match has started and the player sits in it."""
        occupants = [seat.player_id for seat in match.setup.seats]
        if not match.started or str(player_id) not in occupants or player_id in match.released:
            return None
        assignment = Assignment(
            match_id=match.setup.match_id,
            seat=occupants.index(str(player_id)),
            ticket=self._keys.seat_ticket(player_id, match.id),
            setup=match.setup,
            room_id=str(match.room_id or ""),
        )
        assignment.started_at.FromMilliseconds(made_at_ms(match.id))
        return assignment

    async def in_progress(self, player_id: UUID, most: int = MAX_LISTED) -> list[Assignment]:
        return (await self.page(player_id, None, most))[0]

    async def page(
        self, player_id: UUID, before: UUID | None, size: int = MAX_LISTED
    ) -> tuple[list[Assignment], UUID | None]:
        """The newest, and where the next page begins. The first has every timed match."""
        rows = await self._pool.fetch(
            """WITH mine AS MATERIALIZED (SELECT * FROM matches WHERE people @> ARRAY[$1::uuid])
               SELECT setup, room_id, started, released FROM mine
               WHERE started AND ($3::uuid IS NULL OR (id < $3 AND cardinality(people) = 1))
               ORDER BY cardinality(people) > 1 OR in_tournament DESC, id DESC LIMIT $2""",
            *(player_id, size + 1, before),
        )
        matches = [Match.stored(*row) for row in rows[:size]]
        last = matches[-1].id if len(rows) > size else None
        matches.sort(key=attrgetter("id"), reverse=True)
        return list(filter(None, (self.assignment(match, player_id) for match in matches))), last

    async def store(
        self,
        match: Match,
        request_key: bytes | None,
        staging: StartMatchRequest | None = None,
        connection: Connection | None = None,
    ) -> Match:
        """Returns the match that this request stored before, if it did. May raise `SeatsHeld`."""
        with storing(match):
            (row,) = await (connection or self._pool).fetch(
                """INSERT INTO matches (
                       id, setup, people, request_key, staging, exclusive,
                       retry_at, contest_retry_at)
                   VALUES ($1, $2, $3, $4, $5, true,
                           CASE WHEN $6 THEN 'infinity' ELSE now() + $7::interval END,
                           CASE WHEN $6 THEN now() + $7::interval END)
                   ON CONFLICT (request_key) DO UPDATE SET request_key = $4
                   RETURNING setup, room_id, started""",
                *(match.id, match.setup.SerializeToString(), match.people, request_key),
                staging and staging.SerializeToString(),
                *(match.setup.HasField("contest"), RETRY_AFTER),
            )
        return Match.stored(*row)

    async def start(self, match: Match) -> Match:
        """Starts a stored match. If table says no, its players are back where they were."""
        if match.started:
            return match
        await self._refuse_a_pile(match)
        if (request := (await askings.begin(self._pool, [match.setup])).get(match.id)) is None:
            raise try_again("the match was withdrawn meanwhile")
        try:
            await self._table.StartMatch(request, timeout=START_TIMEOUT)
        except Refusal as refusal:
            is_too_new = request.HasField("rules") and str(refusal).startswith(NO_RULES)
            if is_too_new or refusal.reason == "TABLE_FULL":
                await askings.count_one_off(self._pool, [match.id])
            elif refusal.reason in _FINAL or refusal.code is StatusCode.INVALID_ARGUMENT:
                await askings.count_all_off(self._pool, match.id)
            else:
                log.warning("table did not start a match", match=str(match.id), cause=str(refusal))
                raise try_again("the table service is unavailable") from None
            if not await self._withdraw(match):
                raise try_again("the match is waiting for table") from None
            if is_too_new:
                raise try_again("this kind of match must wait for table's upgrade") from None
            raise
        await self._pool.execute(
            "UPDATE matches SET started = true WHERE id = $1 AND NOT started", match.id
        )
        return match._replace(started=True)

    async def start_forgotten(self) -> None:
        async def start(match: Match) -> None:
            with suppress(Refusal):
                await self.start(match)

        rows = await self._pool.fetch(
            """UPDATE matches SET
                   retry_at = greatest(retry_at, now() + $2::interval),
                   contest_retry_at = CASE WHEN retry_at = 'infinity' THEN now() + $2::interval END
               WHERE id = ANY(array(
                   SELECT id FROM matches
                   WHERE NOT started AND least(retry_at, contest_retry_at) < now()
                   ORDER BY least(retry_at, contest_retry_at) LIMIT $1 FOR UPDATE SKIP LOCKED))
               RETURNING setup, room_id, started""",
            *(MAX_RETRIED, RETRY_AFTER),
        )
        await asyncio.gather(*(start(Match.stored(*row)) for row in rows))

    async def summary(self, match_id: UUID) -> MatchSummary:
        """Of a match that has ended, and is not sealed."""
        request = GetSummaryRequest(match_id=str(match_id))
        with _asking_table():
            answer = await self._table.GetSummary(request, timeout=START_TIMEOUT)
        if answer.sealed:
            raise match_sealed()
        return answer.summary

    async def call_time(self, match_id: UUID, *, cancelled: bool = False) -> None:
        """Ends a contest's match where it stands, unless it has ended."""
        request = StopMatchRequest(match_id=str(match_id), cancelled=cancelled)
        with _asking_table():
            await self._table.StopMatch(request, timeout=START_TIMEOUT)

    async def open_seal(self, name: str) -> None:
        with _asking_table():
            await self._table.OpenSeal(OpenSealRequest(seal=name), timeout=START_TIMEOUT)

    async def forget_ended(self) -> None:
        await self._pool.execute(
            """WITH expired AS (DELETE FROM strikes WHERE at < now() - $2::interval)
               DELETE FROM ended_matches WHERE ended_at < now() - $1::interval""",
            *(AFTERMATH, KEPT_FOR),
        )

    async def _refuse_a_pile(self, match: Match) -> None:
        """A match with one person has no clock, so nothing else bounds how many they leave open."""
        if len(match.people) != 1 or match.setup.mode == MODE_MATCHMADE:
            return
        query = "SELECT count(*) FROM matches WHERE people @> $1 AND started AND id <> $2"
        if await self._pool.fetchval(query, match.people, match.id) >= MAX_UNFINISHED:
            await self._withdraw(match)
            message = f"you have {MAX_UNFINISHED} unfinished matches: finish or leave one first"
            raise not_now("TOO_MANY_MATCHES", message)

    async def _withdraw(self, match: Match) -> bool:
        """Returns whether it is gone. One that table may have is kept."""
        async with self._pool.acquire() as connection, connection.transaction():
            if await askings.may_be_at_table(connection, [match.id]):
                return False
            # The bookings of those who have asked to leave go with the match's row.
            await connection.execute(
                """UPDATE tickets SET match_id = NULL, met_full_server = true
                   WHERE match_id = $1 AND leaving IS DISTINCT FROM $1""",
                match.id,
            )
            await connection.execute(
                """UPDATE rooms SET match_id = NULL, round = round - 1, version = version + 1,
                       ready = array(SELECT unnest(array_remove(people, NULL))
                                     EXCEPT SELECT unnest(unaware))
                   WHERE id = $1 AND match_id = $2""",
                *(match.room_id, match.id),
            )
            await connection.execute("DELETE FROM matches WHERE id = $1", match.id)
        return True
