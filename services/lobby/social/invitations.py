"""Invitations from friends, to a room or to be partners in the rated queue."""

from uuid import UUID

from trickhall.api.game.v1.game_pb2 import Rules
from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.runtime.database import Pool

from ..players.players import profile_of


class Invitations:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def of(self, player_id: UUID) -> pb.Invitations:
        """Those that can still be accepted."""
        rows = await self._pool.fetch(
            """WITH invited (sender_id, rules, room_id, code) AS (
                   SELECT sender_id, rules, room_id::text, code
                   FROM invitations JOIN rooms ON rooms.id = room_id
                   WHERE player_id = $1 AND people @> ARRAY[sender_id]
                       AND NOT people @> ARRAY[$1::uuid] AND $1 <> ALL(kicked)
                   UNION ALL
                   SELECT player_id, rules, '', '' FROM tickets theirs
                   WHERE partner_id = $1 AND match_id IS NULL AND NOT EXISTS (
                       SELECT FROM tickets WHERE player_id = $1 AND partner_id = theirs.player_id
                           AND rules = theirs.rules)
               )
               SELECT id, name, avatar, rules, room_id, code
               FROM invited JOIN players ON id = sender_id
               WHERE EXISTS (SELECT FROM friends WHERE player_id = $1 AND other_id = sender_id)
               ORDER BY name_key, room_id""",
            player_id,
        )
        return pb.Invitations(
            invitations=[
                pb.Invitation(
                    sender=profile_of(row),
                    rules=Rules.FromString(row["rules"]),
                    room_id=row["room_id"],
                    code=row["code"],
                )
                for row in rows
            ]
        )

    async def send(self, sender_id: UUID, player_id: UUID, room_id: UUID) -> None:
        await self._pool.execute(
            """INSERT INTO invitations
               SELECT players.id, rooms.id, $3 FROM players, rooms
               WHERE players.id = $1 AND rooms.id = $2 FOR KEY SHARE
               ON CONFLICT (player_id, room_id) DO UPDATE SET sender_id = $3""",
            *(player_id, room_id, sender_id),
        )

    async def decline(self, player_id: UUID, room_id: UUID) -> None:
        query = "DELETE FROM invitations WHERE player_id = $1 AND room_id = $2"
        await self._pool.execute(query, player_id, room_id)
