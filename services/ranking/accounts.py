"""The projection of the lobby's feed: banned players leave the lists, deleted ones everything.

It keeps `hidden_players`, whose trigger does the rest. A deleted player's form and rated plays stay
under the opaque id, where no call shows them, because other people's ratings were worked out
against them and must come out the same again.
"""

from collections.abc import Sequence

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.runtime.database import Connection

from .rows import take_turn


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

    async def reset(self, connection: Connection) -> None:
        """Lifts the bans, which the feed will repeat. Nothing undoes a deletion."""
        await take_turn(connection)
        await connection.execute("DELETE FROM hidden_players WHERE NOT deleted")
