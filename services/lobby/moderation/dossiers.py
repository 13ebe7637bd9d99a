"""Finds players for the moderators, and gathers what the lobby knows of one."""

from datetime import timedelta
from uuid import UUID

from trickhall.api.lobby.v1 import moderation_pb2 as pb
from trickhall.runtime.database import Pool

from ..names.forms import name_key
from ..players.players import Players, profile_of
from . import sanctions
from .flags import Flags

MOST_FOUND = 30
KEPT_FOR = timedelta(days=365)


class Dossiers:
    def __init__(self, pool: Pool, players: Players, flags: Flags) -> None:
        self._pool = pool
        self._players = players
        self._flags = flags

    async def search(self, typed: str) -> list[pb.FoundPlayer]:
        try:
            (profile,) = await self._players.profiles([UUID(typed.strip())])
            return [pb.FoundPlayer(profile=profile)]
        except ValueError:
            pass
        rows = await self._pool.fetch(
            f"""SELECT id, name, avatar, former FROM (
                    SELECT DISTINCT ON (id) id, former, key FROM (
                        SELECT id, '' AS former, name_key AS key FROM players
                        UNION ALL SELECT player_id, name, name_key FROM former_names
                    ) AS held WHERE $1 <> '' AND strpos(key, $1) > 0
                    ORDER BY id, former <> '', length(key)
                ) AS found JOIN players USING (id)
                ORDER BY length(key), former <> '', key LIMIT {MOST_FOUND}""",
            name_key(typed),
        )
        return [pb.FoundPlayer(profile=profile_of(row), former_name=row["former"]) for row in rows]

    async def of(self, player_id: UUID) -> pb.GetDossierResponse:
        (profile,) = await self._players.profiles([player_id])
        account = await self._pool.fetchrow(
            """SELECT created_at, EXISTS (SELECT FROM presence WHERE player_id = $1) AS online,
                   ban_reason IS NOT NULL AS banned, ban_until AS banned_until
               FROM players WHERE id = $1""",
            player_id,
        )
        decisions = await self._pool.fetch(
            """SELECT at, moderator, upheld, reports, flag_ids::text[] FROM decisions
               WHERE player_id = $1 ORDER BY at DESC""",
            player_id,
        )
        return pb.GetDossierResponse(
            **dict(account or {}),
            profile=profile,
            former_names=await self._players.names.former(player_id),
            sanctions=[each.record() for each in await sanctions.against(self._pool, player_id)],
            flags=await self._flags.about(player_id),
            decisions=[pb.Decision(**row) for row in decisions],
        )

    async def drop_old(self) -> None:
        for statement in (
            "DELETE FROM former_names WHERE until < now() - $1::interval",
            "DELETE FROM decisions WHERE at < now() - $1::interval",
            "DELETE FROM flags WHERE judged IS NOT NULL AND raised_at < now() - $1::interval",
        ):
            await self._pool.execute(statement, KEPT_FOR)
