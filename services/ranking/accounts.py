"""The projection of the lobby's feed: banned players leave the lists, deleted ones everything.

It keeps `hidden_players`, whose trigger does the rest. A deleted player's form and rated plays stay
under the opaque id, where no call shows them, because other people's ratings were worked out
against them and must come out the same again. `hidings` says who was hidden when, for the seasons'
final lists.
"""

from collections.abc import Sequence
from datetime import UTC

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.runtime.database import Connection
from trickhall.runtime.feeds import ACCOUNTS_FEED

from .final_places import place_again
from .rows import take_turn

ACCOUNTS_POSITION = f"{ACCOUNTS_FEED.name} v2"
"""Apart from the first release's, which keeps no `hidings` of what it hears."""


class Accounts:
    async def apply(self, connection: Connection, entries: Sequence[AccountEntry]) -> None:
        deleted = {entry.player_id for entry in entries if entry.HasField("deleted")}
        bans = {entry.player_id: entry.ban.banned for entry in entries if entry.HasField("ban")}
        if not deleted and not bans:
            return
        await take_turn(connection)
        await connection.execute(
            "DELETE FROM hidden_players WHERE player_id = ANY($1) AND NOT deleted",
            [player for player, banned in bans.items() if not banned],
        )
        await connection.execute(
            """INSERT INTO hidden_players (player_id, deleted)
               SELECT id, id = ANY($2) FROM unnest($1::uuid[]) AS id
               ON CONFLICT (player_id) DO UPDATE SET deleted = true WHERE excluded.deleted""",
            deleted | {player for player, banned in bans.items() if banned},
            deleted,
        )
        await _note_hidings(connection, entries)

    async def reset(self, connection: Connection) -> None:
        """Lifts the bans, which the feed will repeat. Nothing undoes a deletion."""
        await take_turn(connection)
        await connection.execute("DELETE FROM hidden_players WHERE NOT deleted")
        await connection.execute("DELETE FROM hidings WHERE NOT for_good")
        seasons = await connection.fetch("SELECT season FROM seasons")
        await place_again(connection, [row["season"] for row in seasons])


async def _note_hidings(connection: Connection, entries: Sequence[AccountEntry]) -> None:
    changes = [entry for entry in entries if entry.WhichOneof("kind") in ("deleted", "ban")]
    overtaken = await connection.fetch(
        """WITH noted AS (
               INSERT INTO hidings (player_id, for_good, at, hidden)
               SELECT id, for_good, at, for_good OR banned
               FROM unnest($1::uuid[], $2::bool[], $3::timestamptz[], $4::bool[])
                   AS change (id, for_good, at, banned)
               ON CONFLICT DO NOTHING RETURNING player_id, at
           )
           SELECT DISTINCT season FROM noted JOIN final_places USING (player_id)
           WHERE at AT TIME ZONE 'UTC' < season + interval '3 months'""",
        [entry.player_id for entry in changes],
        [entry.HasField("deleted") for entry in changes],
        [entry.at.ToDatetime(UTC) for entry in changes],
        [entry.ban.banned for entry in changes],
    )
    await place_again(connection, [row["season"] for row in overtaken])
