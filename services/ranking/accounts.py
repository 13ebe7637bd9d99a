"""The projection of the lobby's feed: banned players leave the lists, deleted ones everything.

A deleted player's skill and rated plays stay under the opaque id, where no call shows them,
because other people's ratings were worked out against them and must come out the same again.
"""

from collections.abc import Collection, Sequence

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
            """WITH lifted AS (
                   DELETE FROM hidden_players WHERE player_id = ANY($2) AND NOT deleted
               )
               INSERT INTO hidden_players SELECT unnest($1::uuid[]), false
               ON CONFLICT DO NOTHING""",
            [player for player, banned in bans.items() if banned],
            [player for player, banned in bans.items() if not banned],
        )
        await connection.execute(
            """WITH no_career AS (DELETE FROM careers WHERE player_id = ANY($1)),
                    no_unrated AS (DELETE FROM plays WHERE player_id = ANY($1) AND unrated <> 0),
                    bare_rated AS (
                        UPDATE plays SET tally = '{}', achievements = '{}',
                            experience_gained = 0, experience_after = 0
                        WHERE player_id = ANY($1) AND unrated = 0
                    )
               INSERT INTO hidden_players SELECT unnest($1::uuid[]), true
               ON CONFLICT (player_id) DO UPDATE SET deleted = true""",
            deleted,
        )
        await _list_again(connection, deleted | bans.keys())

    async def reset(self, connection: Connection) -> None:
        """Lifts the bans, which the feed will repeat. Nothing undoes a deletion."""
        await take_turn(connection)
        lifted = await connection.fetch(
            "DELETE FROM hidden_players WHERE NOT deleted RETURNING player_id::text"
        )
        await _list_again(connection, [row["player_id"] for row in lifted])


async def _list_again(connection: Connection, players: Collection[str]) -> None:
    await connection.execute(
        """UPDATE standings SET listed = NOT EXISTS (
               SELECT FROM hidden_players WHERE hidden_players.player_id = standings.player_id
           ) WHERE player_id = ANY($1)""",
        players,
    )
