"""The lobby's projection of table's results: seats come free, strikes fall, bookings go back."""

from collections.abc import Sequence
from uuid import UUID

from trickhall.api.events.v1.events_pb2 import LogEntry, MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.runtime.database import Connection

from ..queue.strikes import at_fault, fates_in
from ..social.presence import steady_since
from .matches import made_at_ms

LATE_START_MS = 5000


class EndedMatches:
    """Only a match that still has its row can give a strike, so a rebuild repeats nothing."""

    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        ended = {
            UUID(each.ended.setup.match_id): each.ended
            for each in entries
            if each.HasField("ended")
        }
        if rated := [key for key, each in ended.items() if each.setup.HasField("away_grace")]:
            query = "SELECT id, released FROM matches WHERE id = ANY($1) FOR UPDATE"
            for match_id, released in await connection.fetch(query, rated):
                await _settle(connection, match_id, ended[match_id], released)
        # A match's seats and remaining bookings go with its row.
        await connection.execute(
            """WITH ended AS (
                   DELETE FROM matches WHERE id = ANY($1) RETURNING id, people, room_id
               ), kept AS (INSERT INTO ended_matches TABLE ended ON CONFLICT DO NOTHING)
               UPDATE rooms SET touched_at = now()
               WHERE id = ANY(array(SELECT room_id FROM ended))""",
            list(ended),
        )
        if ours := [
            each.voided.match_id
            for each in entries
            if each.voided.reason == match_pb2.VOID_REASON_SERVER_FAULT
        ]:
            await connection.execute("DELETE FROM strikes WHERE match_id = ANY($1)", ours)

    async def reset(self, connection: Connection) -> None:
        """A match that has ended stays so: there is nothing to undo."""


async def _settle(
    connection: Connection, match_id: UUID, summary: MatchSummary, released: list[UUID]
) -> None:
    faults = at_fault(summary)
    if summary.reason == match_pb2.END_REASON_NOT_JOINED:
        returning = {
            player for player, fate in fates_in(summary) if fate == match_pb2.FATE_FINISHED
        }
        if await _was_outage(connection, match_id, summary):
            returning |= faults.keys()
            faults = {}
        # These do not go back: a browser that has gone to sleep would be seated over and over.
        for player in await _out_of_reach(connection, match_id):
            faults.pop(player, None)
        await connection.execute(
            """UPDATE tickets SET match_id = NULL, called_off = $1, called_off_at = now(),
                   seen_at = now(), met_full_server = false, written_by = DEFAULT
               WHERE match_id = $1 AND player_id = ANY($2)""",
            *(match_id, returning),
        )
    if faults or released:
        # The result has the last word on the strikes of those who were seen to leave early.
        await connection.execute(
            """WITH cleared AS (
                   DELETE FROM strikes WHERE match_id = $1 AND player_id = ANY($4))
               INSERT INTO strikes (player_id, match_id, fate)
               SELECT id, $1, fate FROM unnest($2::uuid[], $3::smallint[]) fault (id, fate)
               JOIN players USING (id) FOR KEY SHARE OF players
               ON CONFLICT (player_id, match_id) DO UPDATE SET fate = excluded.fate""",
            *(match_id, list(faults), list(faults.values()), set(released) - faults.keys()),
        )


async def _was_outage(connection: Connection, match_id: UUID, summary: MatchSummary) -> bool:
    """Whether the lobby has been away since the match was made, or table kept it from starting."""
    made_at, since = made_at_ms(match_id), await steady_since(connection)
    if summary.started_at.ToMilliseconds() > made_at + LATE_START_MS:
        return True
    return since is None or since.timestamp() * 1000 > made_at


async def _out_of_reach(connection: Connection, match_id: UUID) -> set[UUID]:
    """Those on HTTP, behind gateways whose outages we cannot see, who never confirmed the news."""
    rows = await connection.fetch(
        """SELECT player_id FROM tickets
           WHERE match_id = $1 AND via_web AND received IS DISTINCT FROM $1""",
        match_id,
    )
    return {row["player_id"] for row in rows}
