"""What players are told of the moderators' decisions."""

from collections.abc import Mapping
from uuid import UUID

from trickhall.api.lobby.v1.rulings_pb2 import Correction, Ruling
from trickhall.runtime.database import Connection, Pool

LATEST = 50
LAST_NUMBER = 2**63 - 1


class Rulings:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def of(
        self, player_id: UUID, *, only_unseen: bool = False, limit: int | None = LATEST
    ) -> list[Ruling]:
        rows = await self._pool.fetch(
            """SELECT number, at, seen, body FROM rulings
               WHERE player_id = $1 AND NOT held AND NOT (seen AND $2)
               ORDER BY number DESC LIMIT $3""",
            *(player_id, only_unseen, limit),
        )
        rulings = [Ruling(number=number, at=at, seen=seen) for number, at, seen, _ in rows]
        for ruling, row in zip(rulings, rows, strict=True):
            ruling.MergeFromString(row["body"])
        return rulings

    async def mark_seen(self, player_id: UUID, numbers: list[int]) -> None:
        await self._pool.execute(
            """UPDATE rulings SET seen = true
               WHERE player_id = $1 AND number = ANY($2) AND NOT seen AND NOT held""",
            *(player_id, [min(number, LAST_NUMBER) for number in numbers]),
        )


async def tell(
    connection: Connection, rulings: Mapping[UUID, Ruling], void_id: UUID | None = None
) -> None:
    """Passes over deleted players. What tells of a void is held until `release`."""
    await connection.execute(
        """INSERT INTO rulings (player_id, body, void_id, held)
           SELECT id, body, $3, $3::uuid IS NOT NULL
           FROM unnest($1::uuid[], $2::bytea[]) told (id, body)
           JOIN players USING (id) FOR KEY SHARE OF players""",
        *(list(rulings), [each.SerializeToString() for each in rulings.values()], void_id),
    )


async def release(connection: Connection, void_id: UUID) -> None:
    query = "UPDATE rulings SET held = false, at = now() WHERE void_id = $1 AND held"
    await connection.execute(query, void_id)


async def take_back(connection: Connection, void_id: UUID) -> None:
    """Of a void that is undone, only those hear who were told of it."""
    await connection.execute("DELETE FROM rulings WHERE void_id = $1 AND held", void_id)
    query = "SELECT player_id, body FROM rulings WHERE void_id = $1"
    undoings = {}
    for player_id, body in await connection.fetch(query, void_id):
        match_ids = Ruling.FromString(body).correction.match_ids
        undoings[player_id] = Ruling(correction=Correction(match_ids=match_ids, undone=True))
    await tell(connection, undoings, void_id)
