"""Which names are free: unlike any other player's, and not reserved, filtered or held."""

from collections.abc import Sequence
from uuid import UUID

from grpc import StatusCode

from trickhall.api.lobby.v1.rulings_pb2 import FormerName
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.lookalikes import EDITION, WordFilter
from trickhall.wire.refusal import Refusal

from ..players import holds
from .forms import name_key, name_taken, skeletons_of
from .reserved import has_listed_word, is_reserved

BATCH = 500


class NameRegister:
    def __init__(self, pool: Pool) -> None:
        self.word_filter = WordFilter()
        self._pool = pool

    def screen(self, name: str) -> None:
        """Refuses words that a player may name nothing with."""
        if is_reserved(name):
            problem = "that name could pass for staff, a bot, a guest or a deleted player"
            raise Refusal(StatusCode.INVALID_ARGUMENT, "NAME_RESERVED", problem)
        if has_listed_word(name, self.word_filter):
            raise _not_allowed()

    async def claim(self, connection: Connection, name: str, former: str = "") -> None:
        """Refuses a name that a player may not have. Write it in the same transaction."""
        if name_key(name) != name_key(former):
            self.screen(name)
        wanted = await self.claim_for_operator(connection, name, former)
        if causes := await holds.causes_against_name(connection, wanted):
            raise _not_allowed() if holds.Cause.TAKEN_AWAY in causes else name_taken(name)

    async def claim_for_operator(self, connection: Connection, name: str, former: str) -> set[str]:
        """Refuses only a likeness to another player's name. Returns the skeletons that are new."""
        wanted = skeletons_of(name) - skeletons_of(former)
        # Those who want names that look alike take turns, until they commit.
        await connection.execute(
            """SELECT pg_advisory_xact_lock(hashtextextended('trickhall_lobby' || skeleton, 0))
               FROM unnest($1::text[]) skeleton""",
            sorted(wanted),
        )
        query = "SELECT true FROM name_skeletons WHERE skeleton = ANY($1)"
        if await connection.fetchval(query, wanted):
            raise name_taken(name)
        return wanted

    async def record(self, connection: Connection, names: Sequence[tuple[UUID, str]]) -> None:
        """Call once the names are written, with their players' rows locked."""
        pairs = [(each, player_id) for player_id, name in names for each in skeletons_of(name)]
        await connection.execute(
            """WITH done AS (DELETE FROM new_names WHERE player_id = ANY($1))
               DELETE FROM name_skeletons WHERE player_id = ANY($1)""",
            [player_id for player_id, _ in names],
        )
        await connection.execute(
            """INSERT INTO name_skeletons (skeleton, player_id)
               SELECT * FROM unnest($1::text[], $2::uuid[])""",
            *([each for each, _ in pairs], [player_id for _, player_id in pairs]),
        )

    async def former(self, player_id: UUID) -> list[FormerName]:
        query = "SELECT name, until FROM former_names WHERE player_id = $1 ORDER BY until DESC"
        return [FormerName(**row) for row in await self._pool.fetch(query, player_id)]

    async def open(self) -> None:
        """Makes the skeletons of all names, if they were never made or by other rules."""
        await self._pool.execute(
            """WITH changed AS (
                   UPDATE skeleton_edition SET edition = $1 WHERE edition <> $1 RETURNING true)
               INSERT INTO new_names (player_id)
               SELECT id FROM players, changed WHERE name !~ '^Guest [0-9]{8}$'
               ON CONFLICT DO NOTHING""",
            EDITION,
        )
        await self.record_new_names()

    async def record_new_names(self) -> None:
        """In order of id, so that a batch costs the same however many have gone before it."""
        waiting = """SELECT array(SELECT player_id FROM new_names WHERE player_id > $1
                                  ORDER BY player_id LIMIT $2)"""
        after = UUID(int=0)
        while ids := await self._pool.fetchval(waiting, after, BATCH):
            async with self._pool.acquire() as connection, connection.transaction():
                rows = await connection.fetch(
                    "SELECT id, name FROM players WHERE id = ANY($1) FOR NO KEY UPDATE SKIP LOCKED",
                    ids,
                )
                await self.record(connection, [(row["id"], row["name"]) for row in rows])
            after = ids[-1]


def _not_allowed() -> Refusal:
    return Refusal(StatusCode.INVALID_ARGUMENT, "NAME_NOT_ALLOWED", "that name is not allowed here")
