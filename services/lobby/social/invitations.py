"""Invitations from friends, to a room or to be partners in the rated queue."""

from uuid import UUID

from trickhall.api.game.v1.game_pb2 import Rules
from trickhall.api.lobby.v1 import social_pb2 as pb
from trickhall.runtime.database import Pool

from ..players.players import profile_of
from .notices import Notices, tell

# The booking `theirs` names player $1 as its partner, who has not yet queued to match.
_WANTS_AS_PARTNER = """partner_id = $1 AND match_id IS NULL AND NOT EXISTS (
    SELECT FROM tickets
    WHERE player_id = $1 AND partner_id = theirs.player_id AND rules = theirs.rules)"""


class Invitations:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.notices = Notices(pool)

    async def of(self, player_id: UUID) -> pb.Invitations:
        # The answers are read first, so that none is shown beside the invitation that it ended.
        return pb.Invitations(
            notices=await self.notices.of(player_id),
            invitations=await self._received(player_id),
            sent=await self._sent(player_id),
        )

    async def send(self, sender_id: UUID, player_id: UUID, room_id: UUID) -> None:
        await self._pool.execute(
            """INSERT INTO invitations (player_id, room_id, sender_id)
               SELECT players.id, rooms.id, $3 FROM players, rooms
               WHERE players.id = $1 AND rooms.id = $2 AND NOT people @> ARRAY[players.id]
               FOR KEY SHARE
               ON CONFLICT (player_id, room_id) DO UPDATE SET sender_id = $3, sent_at = DEFAULT""",
            *(player_id, room_id, sender_id),
        )

    async def use(self, player_id: UUID, room_id: UUID) -> None:
        """For someone who has sat down. If they had been kicked, that is no longer news."""
        if await self._answer(player_id, room_id, pb.NOTICE_KIND_INVITATION_ACCEPTED):
            query = "DELETE FROM notices WHERE player_id = $1 AND room_id = $2 AND kind = $3"
            await self._pool.execute(query, player_id, room_id, pb.NOTICE_KIND_KICKED)

    async def decline(self, player_id: UUID, room_id: UUID) -> None:
        await self._answer(player_id, room_id, pb.NOTICE_KIND_INVITATION_DECLINED)

    async def decline_partner(self, player_id: UUID, sender_id: UUID) -> None:
        query = f"""DELETE FROM tickets theirs WHERE player_id = $2 AND {_WANTS_AS_PARTNER}
                    RETURNING true"""
        if await self._pool.fetchval(query, player_id, sender_id):
            await tell(self._pool, sender_id, pb.NOTICE_KIND_PARTNER_DECLINED, by=player_id)

    async def _answer(self, player_id: UUID, room_id: UUID, kind: pb.NoticeKind.ValueType) -> bool:
        query = "DELETE FROM invitations WHERE player_id = $1 AND room_id = $2 RETURNING sender_id"
        if sender_id := await self._pool.fetchval(query, player_id, room_id):
            await tell(self._pool, sender_id, kind, by=player_id, room_id=room_id)
        return bool(sender_id)

    async def _sent(self, sender_id: UUID) -> list[pb.SentInvitation]:
        rows = await self._pool.fetch(
            """SELECT id, name, avatar, room_id::text
               FROM invitations JOIN players ON id = player_id
               WHERE sender_id = $1 ORDER BY name_key, room_id""",
            sender_id,
        )
        return [
            pb.SentInvitation(recipient=profile_of(row), room_id=row["room_id"]) for row in rows
        ]

    async def _received(self, player_id: UUID) -> list[pb.Invitation]:
        """Those that can still be accepted."""
        rows = await self._pool.fetch(
            f"""WITH invited (sender_id, rules, room_id, code, sent_at) AS (
                   SELECT sender_id, rules, room_id::text, code, sent_at
                   FROM invitations JOIN rooms ON rooms.id = room_id
                   WHERE player_id = $1 AND people @> ARRAY[sender_id]
                       AND NOT people @> ARRAY[$1::uuid] AND $1 <> ALL(kicked)
                   UNION ALL
                   SELECT player_id, rules, '', '', queued_at FROM tickets theirs
                   WHERE {_WANTS_AS_PARTNER}
               )
               SELECT id, name, avatar, rules, room_id, code, sent_at
               FROM invited JOIN players ON id = sender_id
               WHERE EXISTS (SELECT FROM friends WHERE player_id = $1 AND other_id = sender_id)
               ORDER BY name_key, room_id""",
            player_id,
        )
        return [
            pb.Invitation(
                sender=profile_of(row),
                rules=Rules.FromString(row["rules"]),
                room_id=row["room_id"],
                code=row["code"],
                sent_at=row["sent_at"],
            )
            for row in rows
        ]
