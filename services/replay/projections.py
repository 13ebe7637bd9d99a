"""How table's log and the lobby's deletions change the archive."""

from collections.abc import Sequence
from uuid import UUID

import structlog

from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.runtime.database import Connection

from .rows import Row, people_in, row_of

log = structlog.get_logger()

_STORE = f"""
    WITH stored AS (
        INSERT INTO matches ({", ".join(Row._fields)})
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
    )
    INSERT INTO histories
    SELECT $2, $1, player, $4, $5 FROM unnest($7::uuid[]) AS player WHERE player IS NOT NULL
"""
# A player's first matchmade match must come here first.
_ALIAS = """
    WITH named AS (
        INSERT INTO aliases AS known (player_id, alias) VALUES ($1, $2::bigint * 4 + $3::integer)
        ON CONFLICT (player_id) DO UPDATE SET alias = known.alias RETURNING alias
    )
    UPDATE matches SET former_players = ARRAY(
        SELECT CASE WHEN seat = $3 + 1 THEN alias ELSE coalesce(former_players[seat], 0) END
        FROM named, generate_subscripts(players, 1) AS seat ORDER BY seat)
    WHERE sequence = $2
"""


class Matches:
    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        await _hold_deletions(connection)
        ended = [entry for entry in entries if entry.HasField("ended")]
        found = await connection.fetch(
            "SELECT player_id FROM forgotten WHERE player_id = ANY($1)",
            [player for entry in ended for player in people_in(entry.ended) if player],
        )
        forgotten = {row["player_id"] for row in found}
        people = [people_in(entry.ended) for entry in ended]
        rows = [row_of(entry, forgotten) for entry in ended]
        await connection.executemany(_STORE, rows)
        for row, players in zip(rows, people, strict=True):
            if row.mode == MODE_MATCHMADE:
                for player in forgotten.intersection(players):
                    await connection.execute(_ALIAS, player, row.sequence, players.index(player))
        for row in rows:
            if row.unreadable:
                log.warning("kept a match that this release cannot read", match=str(row.match_id))

        for entry in entries:
            if entry.HasField("voided"):
                stands = not entry.voided.undone
                await connection.execute(
                    "UPDATE matches SET voided = $2, void_reason = $3 WHERE match_id = $1",
                    *(entry.voided.match_id, stands, entry.voided.reason if stands else 0),
                )
            elif not entry.HasField("ended"):
                log.error(
                    "an entry is of an unknown kind: upgrade, then rebuild", at=entry.sequence
                )

    async def reset(self, connection: Connection) -> None:
        await _hold_deletions(connection)
        await connection.execute("DELETE FROM histories; DELETE FROM matches; DELETE FROM aliases")


class Deletions:
    async def apply(self, connection: Connection, entries: Sequence[AccountEntry]) -> None:
        players = [(UUID(entry.player_id),) for entry in entries if entry.HasField("deleted")]
        if not players:
            return
        await connection.executemany(
            "INSERT INTO forgotten VALUES ($1) ON CONFLICT DO NOTHING", players
        )
        await connection.executemany("DELETE FROM shares WHERE player_id = $1", players)
        seats = await connection.fetch(
            """SELECT player_id, sequence, array_position(players, player_id) - 1
               FROM histories JOIN matches USING (sequence)
               WHERE player_id = ANY($1) AND histories.mode = $2 ORDER BY sequence""",
            *([player for (player,) in players], MODE_MATCHMADE),
        )
        await connection.executemany(_ALIAS, map(tuple, seats))
        await connection.executemany(
            """WITH played AS (DELETE FROM histories WHERE player_id = $1 RETURNING sequence)
               UPDATE matches SET players = array_replace(players, $1, NULL)
               WHERE sequence IN (SELECT sequence FROM played)""",
            players,
        )

    async def reset(self, connection: Connection) -> None:
        await connection.execute("DELETE FROM forgotten")


async def _hold_deletions(connection: Connection) -> None:
    """Otherwise a match and its player's deletion could commit together, each missing the other."""
    await connection.execute("LOCK TABLE forgotten IN SHARE MODE")
