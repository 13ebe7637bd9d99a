"""The name that goes with a password. It stays when the display name changes."""

from itertools import count
from uuid import UUID

from grpc import StatusCode

from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import Refusal

from ..names.forms import checked_name, name_key
from ..players.players import Player


async def holders(pool: Pool, name: str) -> list[tuple[UUID, str]]:
    """Who may sign in by this name: the account that chose it, then the one that is shown by it."""
    rows = await pool.fetch(
        """SELECT id, password_hash FROM (
               SELECT player_id AS id, 1 AS claim FROM sign_in_names WHERE name_key = $1
               UNION ALL SELECT id, 2 FROM players WHERE name_key = $1) AS named
           JOIN players USING (id) WHERE password_hash IS NOT NULL
           GROUP BY id, password_hash ORDER BY min(claim)""",
        name_key(name),
    )
    return [(row["id"], row["password_hash"]) for row in rows]


async def choose(connection: Connection, player_id: UUID, typed: str) -> None:
    name = checked_name(typed)
    await connection.execute("DELETE FROM sign_in_names WHERE player_id = $1", player_id)
    if not await _take(connection, player_id, name):
        raise Refusal(StatusCode.ALREADY_EXISTS, "NAME_TAKEN", f"the name {name} is taken")


async def choose_default(connection: Connection, player: Player) -> None:
    """Unless the player has one."""
    query = "SELECT true FROM sign_in_names WHERE player_id = $1"
    if await connection.fetchval(query, player.id):
        return
    name, numbers = player.name, count(2)
    while not await _take(connection, player.id, name):
        name = f"{player.name} {next(numbers)}"


async def _take(connection: Connection, player_id: UUID, name: str) -> bool:
    taken = await connection.fetchval(
        """INSERT INTO sign_in_names (player_id, name, name_key) SELECT $1, $2, $3
           WHERE NOT EXISTS (SELECT FROM players WHERE name_key = $3 AND id <> $1)
           ON CONFLICT DO NOTHING RETURNING true""",
        *(player_id, name, name_key(name)),
    )
    return bool(taken)
