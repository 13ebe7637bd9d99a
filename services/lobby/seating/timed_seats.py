"""Who sits in a match with a running clock, and may therefore be seated in no other.

The table `timed_seats` enforces that. It runs behind, though: the lobby hears late that a match
has ended, and never that someone has left one. So table is asked before anyone is refused.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from typing import TYPE_CHECKING, TypeAlias, TypeVar
from uuid import UUID

from grpc import StatusCode

from trickhall.api.game.v1.match_pb2 import FATE_LEFT, MODE_MATCHMADE, MatchSetup
from trickhall.api.table.v1.internal_pb2 import ReleaseSeatRequest
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import Refusal, try_again

from ..refusals import not_now

if TYPE_CHECKING:
    from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceAsyncStub

When: TypeAlias = ReleaseSeatRequest.When.ValueType
ASK_ONLY, IF_AWAY = ReleaseSeatRequest.WHEN_ASK_ONLY, ReleaseSeatRequest.WHEN_IF_AWAY
RELEASE_TIMEOUT = 5.0
# No clock runs in a match that table has lost or set aside, and it may never end.
_STOPPED = ("MATCH_NOT_FOUND", "MATCH_QUARANTINED")

T = TypeVar("T")


class SeatsHeld(Exception):
    """A match was not stored, because some of these people have a timed seat on record."""

    def __init__(self, people: Collection[UUID]) -> None:
        self.people = people


def already_playing() -> Refusal:
    return not_now("ALREADY_PLAYING", "you are in another match: finish it or leave it first")


class TimedSeats:
    def __init__(
        self,
        pool: Pool,
        table: "TableInternalServiceAsyncStub",
        hear_of_ended_matches: Callable[[], Awaitable[None]],
    ) -> None:
        self._pool = pool
        self._table = table
        self._hear_of_ended_matches = hear_of_ended_matches

    async def taking(self, store: Callable[[], Awaitable[T]], caller: UUID | None = None) -> T:
        """Runs something that may store a match, and again after asking for the seats in its way.

        With a caller, everyone has asked for this match. An operator's, which has none, costs
        nobody a seat.
        """
        try:
            return await store()
        except SeatsHeld as first:
            busy = await self.free(first.people, moving_on=caller is not None)
        try:
            # Even if some are busy: that may be with this very match, begun by another call.
            return await store()
        except SeatsHeld:
            if caller in busy:
                raise already_playing() from None
            if busy:
                raise not_now("PLAYER_BUSY", "one of the players is in another match") from None
            raise try_again("one of the players was seated elsewhere meanwhile") from None

    async def is_seated(self, player_id: UUID) -> bool:
        query = "SELECT true FROM timed_seats WHERE player_id = $1"
        on_record = await self._pool.fetchval(query, player_id)
        return bool(on_record and await self.free([player_id], moving_on=False))

    async def free(self, people: Collection[UUID], *, moving_on: bool) -> set[UUID]:
        """Drops the seats that they can no longer play in, and returns who still has one.

        Those who are `moving_on` to another match also give up a seat that a bot holds for them,
        but not a rated one: that would cost them the match while they may still come back.
        """

        async def keeps_seat(player_id: UUID, match_id: UUID, started: bool, setup: bytes) -> bool:
            is_rated = MatchSetup.FromString(setup).mode == MODE_MATCHMADE
            when = IF_AWAY if moving_on and not is_rated else ASK_ONLY
            return not (started and await self.release(match_id, player_id, when))

        await self._hear_of_ended_matches()
        seats = await self._pool.fetch(
            """SELECT player_id, match_id, started, setup
               FROM timed_seats JOIN matches ON id = match_id WHERE player_id = ANY($1)""",
            people,
        )
        kept = await asyncio.gather(*(keeps_seat(*seat) for seat in seats))
        return {seat["player_id"] for seat, is_kept in zip(seats, kept, strict=True) if is_kept}

    async def release(self, match_id: UUID, player_id: UUID, when: When) -> bool:
        """True if the person can no longer play in the match, which is then on record."""
        request = ReleaseSeatRequest(match_id=str(match_id), player_id=str(player_id), when=when)
        try:
            answer = await self._table.ReleaseSeat(request, timeout=RELEASE_TIMEOUT)
        except Refusal as refusal:
            if refusal.code is StatusCode.UNIMPLEMENTED:
                return False  # A replica of the last release lets anyone come back.
            if refusal.reason not in _STOPPED:
                raise try_again("the table service is unavailable") from None
            await self._record_release(match_id, player_id, left_rated_match=False)
            return True
        if answer.released:
            # If the match has just ended, its result says what became of them and of their booking.
            await self._hear_of_ended_matches()
            is_rated = answer.setup.HasField("away_grace")
            await self._record_release(match_id, player_id, left_rated_match=is_rated)
        return answer.released

    async def _record_release(
        self, match_id: UUID, player_id: UUID, *, left_rated_match: bool
    ) -> None:
        """The strike counts from now, so that a match that goes on does not put off the wait."""
        await self._pool.execute(
            """WITH running AS (
                   UPDATE matches SET released = released || $2::uuid
                   WHERE id = $1 AND $2 <> ALL(released) RETURNING id
               ), seat AS (
                   DELETE FROM timed_seats WHERE player_id = $2 AND match_id = (TABLE running)
               ), booking AS (
                   DELETE FROM tickets WHERE player_id = $2 AND match_id = (TABLE running)
               )
               INSERT INTO strikes (player_id, match_id, fate)
               SELECT players.id, running.id, $4 FROM players, running WHERE players.id = $2 AND $3
               FOR KEY SHARE OF players ON CONFLICT DO NOTHING""",
            *(match_id, player_id, left_rated_match, FATE_LEFT),
        )
