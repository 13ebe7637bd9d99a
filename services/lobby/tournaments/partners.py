"""What a block does to requests for a partner."""

from uuid import UUID

from trickhall.runtime.database import Connection

from .rows import UNDER_WAY


async def heed_block(
    connection: Connection, player_id: UUID, other_id: UUID, blocked: bool
) -> None:
    """The other's request stays unheard while it lasts, since losing it would give a block away."""
    await connection.execute(
        f"""UPDATE tournaments SET version = version + 1 WHERE {UNDER_WAY} AND id = ANY(array(
                SELECT tournament_id FROM entrants
                WHERE (player_id, partner_id) IN (($1, $2), ($2, $1))))""",
        *(player_id, other_id),
    )
    await connection.execute(
        """UPDATE entrants SET partner_id = NULL
           WHERE (player_id, partner_id) = ($1, $2)
               OR (NOT $3 AND (player_id, partner_id) = ($2, $1))""",
        *(player_id, other_id, blocked),
    )
