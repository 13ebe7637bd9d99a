"""Tells a player what another did about them, whether or not they are there to see it."""

from datetime import timedelta
from uuid import UUID

from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.runtime.database import Connection, Pool

from ..players.players import profile_of

MAX_NOTICES = 50
KEPT_FOR = timedelta(days=30)


async def tell(
    database: Pool | Connection,
    player_id: UUID,
    kind: pb.NoticeKind.ValueType,
    *,
    by: UUID,
    room_id: UUID | None = None,
) -> None:
    await database.execute(
        """INSERT INTO notices (player_id, other_id, kind, room_id)
           SELECT told.id, teller.id, $3, $4 FROM players told, players teller
           WHERE told.id = $1 AND teller.id = $2 FOR KEY SHARE
           ON CONFLICT (player_id, other_id, kind)
               DO UPDATE SET id = DEFAULT, at = DEFAULT, room_id = $4""",
        *(player_id, by, kind, room_id),
    )


class Notices:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def of(self, player_id: UUID) -> list[pb.Notice]:
        rows = await self._pool.fetch(
            """SELECT players.id, name, avatar, notices.id::text AS notice_id, kind,
                   room_id::text, at
               FROM notices JOIN players ON players.id = other_id
               WHERE player_id = $1 AND other_id NOT IN (
                   SELECT other_id FROM contacts WHERE player_id = $1 AND blocks)
               ORDER BY at DESC LIMIT $2""",
            *(player_id, MAX_NOTICES),
        )
        return [
            pb.Notice(
                id=row["notice_id"],
                kind=row["kind"],
                player=profile_of(row),
                room_id=row["room_id"],
                at=row["at"],
            )
            for row in rows
        ]

    async def tell_of_kick(self, player_id: UUID, host_id: UUID, room_id: UUID) -> None:
        await tell(self._pool, player_id, pb.NOTICE_KIND_KICKED, by=host_id, room_id=room_id)

    async def dismiss(self, player_id: UUID, ids: list[UUID]) -> None:
        query = "DELETE FROM notices WHERE player_id = $1 AND id = ANY($2)"
        await self._pool.execute(query, player_id, ids)

    async def drop_lapsed(self) -> None:
        await self._pool.execute("DELETE FROM notices WHERE at < now() - $1::interval", KEPT_FOR)
