"""Players' places in the rated queue. Their table is `tickets`."""

from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from asyncpg import Record

from trickhall.api.game.v1.game_pb2 import Rules
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.runtime.database import Pool

from ..players.admission import is_admitted, refuse_if_removed
from ..seating.matches import Match, Matches
from .strikes import Strike, tally


class Wish(NamedTuple):
    rules: Rules
    partner_id: UUID | None
    rating: int
    accepts_bots: bool
    via_web: bool


class Prospects(NamedTuple):
    """What decides whether a request may put a player in the queue."""

    is_repeat: bool
    is_seated: bool
    strikes: pb.Strikes | None
    now: datetime


def is_attended(booking: str) -> str:
    """SQL for whether the player of the booking with this alias is there to be seated."""
    return f"""({booking}.asked_at > now() - interval '10 seconds'
                OR EXISTS (SELECT FROM presence WHERE player_id = {booking}.player_id))"""


class Bookings:
    def __init__(self, pool: Pool, matches: Matches, bots_after: float) -> None:
        self._pool = pool
        self._matches = matches
        self._bots_after = timedelta(seconds=bots_after)

    async def prospects(self, player_id: UUID, request_key: bytes | None) -> Prospects:
        """Read at one moment, so that a seat cannot turn into a strike unseen."""
        (row,) = await self._pool.fetch(
            f"""SELECT {_strikes_of("$1")}, request_key = $2 AS is_repeat,
                    match_id IS NOT NULL OR EXISTS (SELECT FROM timed_seats WHERE player_id = $1)
                        AS is_seated
                FROM (SELECT) one LEFT JOIN tickets ON player_id = $1""",
            *(player_id, request_key),
        )
        return Prospects(bool(row["is_repeat"]), row["is_seated"], _tally(row), row["now"])

    async def put(self, player_id: UUID, request_key: bytes | None, wish: Wish) -> bool:
        """False if an earlier request's booking has been seated, and its match is not over."""
        is_booked = await self._pool.fetchval(
            f"""WITH put AS (
                    INSERT INTO tickets AS old (player_id, request_key, rules, partner_id,
                        rating, accepts_bots, via_web)
                    SELECT $1, $2, $3, $4, $5, $6, $7 WHERE {is_admitted("$1")}
                    ON CONFLICT (player_id) DO UPDATE SET
                        (request_key, rules, partner_id, rating, accepts_bots, via_web)
                            = ($2, $3, $4, $5, $6, $7),
                        asked_at = now(), seen_at = now(), written_by = DEFAULT,
                        queued_at = CASE WHEN old.rules = $3 THEN old.queued_at ELSE now() END,
                        called_off = CASE WHEN old.rules = $3 THEN old.called_off END,
                        called_off_at = CASE WHEN old.rules = $3 THEN old.called_off_at END
                    WHERE old.match_id IS NULL RETURNING true)
                SELECT EXISTS (TABLE put)
                    OR EXISTS (SELECT FROM tickets WHERE player_id = $1 AND request_key = $2)""",
            *(player_id, request_key, wish.rules.SerializeToString()),
            *(wish.partner_id, wish.rating, wish.accepts_bots, wish.via_web),
        )
        if not is_booked:
            await refuse_if_removed(self._pool, player_id)
        return bool(is_booked)

    async def cancel(self, player_id: UUID) -> pb.QueueStatus:
        """Spares a booking that is seated. The status tells which it was, and is never waiting."""
        query = "DELETE FROM tickets WHERE player_id = $1 AND match_id IS NULL"
        while True:
            await self._pool.execute(query, player_id)
            # Its match may send it back between any two of these statements.
            status = await self.status(player_id)
            if status.state == pb.QUEUE_STATE_STARTING:
                if await self._mark_as_leaving(player_id):
                    return status
            elif status.state != pb.QUEUE_STATE_WAITING:
                return status

    async def drop(self, player_id: UUID) -> None:
        """Even one that is seated, so that its match has nothing to send back."""
        await self._pool.execute("DELETE FROM tickets WHERE player_id = $1", player_id)

    async def attend(self, player_id: UUID) -> None:
        await self._pool.execute(
            """UPDATE tickets SET asked_at = now(), seen_at = now(),
                   received = (SELECT id FROM matches WHERE id = match_id AND started)
               WHERE player_id = $1""",
            player_id,
        )

    async def status(self, player_id: UUID) -> pb.QueueStatus:
        (booking,) = await self._pool.fetch(
            f"""SELECT rules, partner_id, queued_at, accepts_bots, met_full_server, called_off,
                    called_off_at, setup, started, {_strikes_of("$1")},
                    (SELECT lost_ticket FROM timed_seats WHERE player_id = $1)
                FROM (SELECT) one LEFT JOIN tickets ON player_id = $1
                LEFT JOIN matches ON id = match_id""",
            player_id,
        )
        if booking["rules"] is None:
            return pb.QueueStatus(
                state=pb.QUEUE_STATE_NOT_QUEUED,
                strikes=_tally(booking),
                seated_elsewhere=bool(booking["lost_ticket"]),
            )
        status = pb.QueueStatus(
            state=pb.QUEUE_STATE_STARTING,
            rules=Rules.FromString(booking["rules"]),
            partner_id=str(booking["partner_id"] or ""),
            queued_at=booking["queued_at"],
            strikes=_tally(booking),
            called_off_match_id=str(booking["called_off"] or ""),
        )
        bots_at = self._bots_at(booking)
        if booking["setup"] is None:
            status.state = pb.QUEUE_STATE_WAITING
            status.wait_reason = pb.WAIT_REASON_NO_OPPONENTS
            if booking["met_full_server"]:
                status.wait_reason = pb.WAIT_REASON_SERVER_FULL
            if partner_id := booking["partner_id"]:
                theirs = await self._partners_booking(player_id, partner_id)
                trouble = _trouble_with_partner(theirs, booking["rules"])
                status.wait_reason = trouble or status.wait_reason
                bots_at = None if trouble else self._bots_at(booking, theirs)
        elif assignment := self._matches.assignment(
            Match.stored(booking["setup"], None, booking["started"]), player_id
        ):
            status.state = pb.QUEUE_STATE_MATCHED
            status.assignment.CopyFrom(assignment)
        if bots_at:
            status.bots_at.FromDatetime(bots_at)
        return status

    async def drop_unattended(self) -> None:
        await self._pool.execute(
            """UPDATE tickets SET seen_at = now() WHERE player_id IN (
                   SELECT player_id FROM tickets
                   WHERE match_id IS NULL AND seen_at < now() - interval '30 seconds'
                       AND player_id IN (SELECT player_id FROM presence)
                   FOR UPDATE SKIP LOCKED);
               DELETE FROM tickets WHERE match_id IS NULL AND seen_at < now() - interval '3 minutes'
            """
        )

    async def _mark_as_leaving(self, player_id: UUID) -> bool:
        """So that it goes with its match, should that be withdrawn. False if it is in none."""
        query = "UPDATE tickets SET leaving = match_id WHERE player_id = $1 RETURNING leaving"
        return bool(await self._pool.fetchval(query, player_id))

    def _bots_at(self, *party: Record) -> datetime | None:
        if not all(booking["accepts_bots"] for booking in party):
            return None
        sent_back = [booking["called_off_at"] for booking in party if booking["called_off_at"]]
        since: datetime = max(sent_back or [booking["queued_at"] for booking in party])
        return since + self._bots_after

    async def _partners_booking(self, player_id: UUID, partner_id: UUID) -> Record:
        (theirs,) = await self._pool.fetch(
            f"""SELECT rules, accepts_bots, queued_at, called_off_at,
                    {is_attended("theirs")} AS attended, {_strikes_of("$2")},
                    EXISTS (SELECT FROM friends WHERE player_id = $1 AND other_id = $2) AS is_friend
                FROM (SELECT) one LEFT JOIN tickets theirs
                    ON player_id = $2 AND partner_id = $1 AND match_id IS NULL""",
            *(player_id, partner_id),
        )
        return theirs


def _trouble_with_partner(theirs: Record, rules: bytes) -> pb.WaitReason.ValueType | None:
    if not theirs["is_friend"]:
        return pb.WAIT_REASON_NOT_FRIENDS
    if theirs["rules"] is None:
        must_wait = (strikes := _tally(theirs)) and strikes.HasField("wait_until")
        return pb.WAIT_REASON_PARTNER_MUST_WAIT if must_wait else pb.WAIT_REASON_PARTNER_NOT_QUEUED
    if theirs["rules"] != rules:
        return pb.WAIT_REASON_PARTNER_CHOSE_OTHERWISE
    return None if theirs["attended"] else pb.WAIT_REASON_PARTNER_OFFLINE


def _strikes_of(player: str) -> str:
    """SQL for the columns that `_tally` reads."""
    return f"now(), array(SELECT (at, fate) FROM strikes WHERE player_id = {player}) AS strikes"


def _tally(row: Record) -> pb.Strikes | None:
    return tally([Strike(*each) for each in row["strikes"]], row["now"])
