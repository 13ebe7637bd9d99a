"""Players' places in the rated queue."""

from datetime import timedelta
from uuid import UUID

from trickhall.api.game.v1.game_pb2 import Rules
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.runtime.database import Pool

from .matches import Match, Matches


def is_attended(ticket: str) -> str:
    """SQL for whether the player of the ticket with this alias is there to be seated."""
    return f"""({ticket}.asked_at > now() - interval '10 seconds'
                OR EXISTS (SELECT FROM presence WHERE player_id = {ticket}.player_id))"""


class Tickets:
    def __init__(self, pool: Pool, matches: Matches, bots_after: float) -> None:
        self._pool = pool
        self._matches = matches
        self._bots_after = timedelta(seconds=bots_after)

    async def put(
        self,
        player_id: UUID,
        request_key: bytes | None,
        rules: Rules,
        partner_id: UUID | None,
        rating: int,
        accepts_bots: bool,
    ) -> bool:
        """False if an earlier request's ticket has been seated, and its match is not over."""
        return bool(
            await self._pool.fetchval(
                """WITH put AS (
                       INSERT INTO tickets AS old
                           (player_id, request_key, rules, partner_id, rating, accepts_bots)
                       VALUES ($1, $2, $3, $4, $5, $6)
                       ON CONFLICT (player_id) DO UPDATE SET
                           (request_key, rules, partner_id, rating, accepts_bots, asked_at, seen_at)
                               = ($2, $3, $4, $5, $6, now(), now()),
                           written_by = DEFAULT,
                           queued_at = CASE WHEN old.rules = $3 THEN old.queued_at ELSE now() END
                       WHERE old.match_id IS NULL RETURNING true)
                   SELECT EXISTS (TABLE put)
                       OR EXISTS (SELECT FROM tickets WHERE player_id = $1 AND request_key = $2)""",
                *(player_id, request_key, rules.SerializeToString()),
                *(partner_id, rating, accepts_bots),
            )
        )

    async def cancel(self, player_id: UUID) -> None:
        query = "DELETE FROM tickets WHERE player_id = $1 AND match_id IS NULL"
        await self._pool.execute(query, player_id)

    async def attend(self, player_id: UUID) -> None:
        query = "UPDATE tickets SET asked_at = now(), seen_at = now() WHERE player_id = $1"
        await self._pool.execute(query, player_id)

    async def status(self, player_id: UUID) -> pb.QueueStatus:
        ticket = await self._pool.fetchrow(
            """SELECT tickets.*, setup, started FROM tickets LEFT JOIN matches ON id = match_id
               WHERE player_id = $1""",
            player_id,
        )
        if ticket is None:
            return pb.QueueStatus(state=pb.QUEUE_STATE_NOT_QUEUED)
        status = pb.QueueStatus(
            state=pb.QUEUE_STATE_STARTING,
            rules=Rules.FromString(ticket["rules"]),
            partner_id=str(ticket["partner_id"] or ""),
            queued_at=ticket["queued_at"],
            bots_at=ticket["queued_at"] + self._bots_after if ticket["accepts_bots"] else None,
        )
        if ticket["setup"] is None:
            status.state = pb.QUEUE_STATE_WAITING
            status.wait_reason = pb.WAIT_REASON_NO_OPPONENTS
            if ticket["met_full_server"]:
                status.wait_reason = pb.WAIT_REASON_SERVER_FULL
            if partner_id := ticket["partner_id"]:
                trouble = await self._trouble_with_partner(player_id, partner_id, ticket["rules"])
                status.wait_reason = trouble or status.wait_reason
        elif assignment := self._matches.assignment(
            Match.stored(ticket["setup"], None, ticket["started"]), player_id
        ):
            status.state = pb.QUEUE_STATE_MATCHED
            status.assignment.CopyFrom(assignment)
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

    async def _trouble_with_partner(
        self, player_id: UUID, partner_id: UUID, rules: bytes
    ) -> pb.WaitReason.ValueType | None:
        ((are_friends, their_rules, attended),) = await self._pool.fetch(
            f"""SELECT EXISTS (SELECT FROM friends WHERE player_id = $1 AND other_id = $2),
                    theirs.rules, {is_attended("theirs")}
                FROM (SELECT) one LEFT JOIN tickets theirs
                    ON player_id = $2 AND partner_id = $1 AND match_id IS NULL""",
            *(player_id, partner_id),
        )
        if not are_friends:
            return pb.WAIT_REASON_NOT_FRIENDS
        if their_rules is None:
            return pb.WAIT_REASON_PARTNER_NOT_QUEUED
        if their_rules != rules:
            return pb.WAIT_REASON_PARTNER_CHOSE_OTHERWISE
        return None if attended else pb.WAIT_REASON_PARTNER_OFFLINE
