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

from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE, MatchSetup
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import Refusal, try_again
from trickhall.wire.setup import NO_RULES, start_request

from ..accounts.signing import PlayerKeys
from ..queue.strikes import KEPT_FOR
from ..refusals import not_now
from .timed_seats import SeatsHeld

if TYPE_CHECKING:
    from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceAsyncStub

MAX_LISTED = 100
MAX_UNFINISHED = 1000
MAX_RETRIED = 200
START_TIMEOUT = 10.0
AFTERMATH = timedelta(minutes=10)
"""How long the players of an ended match may go on talking."""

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

    async def in_progress(self, player_id: UUID) -> list[Assignment]:
        """The newest, of which a timed match is one however many others have begun since."""
        rows = await self._pool.fetch(
            """WITH mine AS MATERIALIZED (SELECT * FROM matches WHERE people @> ARRAY[$1::uuid])
               SELECT setup, room_id, started, released FROM mine WHERE started
               ORDER BY cardinality(people) > 1 DESC, id DESC LIMIT $2""",
            *(player_id, MAX_LISTED),
        )
        matches = sorted((Match.stored(*row) for row in rows), key=attrgetter("id"), reverse=True)
        return list(filter(None, (self.assignment(match, player_id) for match in matches)))

    async def store(
        self, match: Match, request_key: bytes | None, staging: StartMatchRequest | None = None
    ) -> Match:
        """Returns the match that this request stored before, if it did. May raise `SeatsHeld`."""
        with storing(match):
            (row,) = await self._pool.fetch(
                """INSERT INTO matches (id, setup, people, request_key, staging, exclusive)
                   VALUES ($1, $2, $3, $4, $5, true)
                   ON CONFLICT (request_key) DO UPDATE SET request_key = $4
                   RETURNING setup, room_id, started""",
                *(match.id, match.setup.SerializeToString(), match.people, request_key),
                staging and staging.SerializeToString(),
            )
        return Match.stored(*row)

    async def start(self, match: Match) -> Match:
        """Starts a stored match. If table says no, its players are back where they were."""
        if match.started:
            return match
        await self._refuse_a_pile(match)
        request = start_request(match.setup)
        if match.setup.staged_deals:
            query = "SELECT staging FROM matches WHERE id = $1"
            if (staging := await self._pool.fetchval(query, match.id)) is None:
                raise try_again("the match was withdrawn meanwhile")
            request.MergeFromString(staging)
        try:
            await self._table.StartMatch(request, timeout=START_TIMEOUT)
        except Refusal as refusal:
            if refusal.reason == "TABLE_FULL" or refusal.code is StatusCode.INVALID_ARGUMENT:
                await self._withdraw(match)
                if request.HasField("rules") and str(refusal).startswith(NO_RULES):
                    raise try_again("these house rules must wait for table's upgrade") from None
                raise
            log.warning("table did not start a match", match=str(match.id), cause=str(refusal))
            raise try_again("the table service is unavailable") from None
        await self._pool.execute(
            "UPDATE matches SET started = true WHERE id = $1 AND NOT started", match.id
        )
        return match._replace(started=True)

    async def start_forgotten(self) -> None:
        async def start(match: Match) -> None:
            with suppress(Refusal):
                await self.start(match)

        rows = await self._pool.fetch(
            """UPDATE matches SET retry_at = DEFAULT WHERE id = ANY(array(
                   SELECT id FROM matches WHERE NOT started AND retry_at < now()
                   ORDER BY retry_at LIMIT $1 FOR UPDATE SKIP LOCKED))
               RETURNING setup, room_id, started""",
            MAX_RETRIED,
        )
        await asyncio.gather(*(start(Match.stored(*row)) for row in rows))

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

    async def _withdraw(self, match: Match) -> None:
        async with self._pool.acquire() as connection, connection.transaction():
            query = "SELECT true FROM matches WHERE id = $1 AND NOT started FOR UPDATE"
            if not await connection.fetchval(query, match.id):
                return
            await connection.execute(
                "UPDATE tickets SET match_id = NULL, met_full_server = true WHERE match_id = $1",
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
