"""Keeps a player who is banned or deleted during a call out of rooms and the queue."""

from uuid import UUID

from trickhall.runtime.database import Pool

from .. import refusals


def is_admitted(player: str) -> str:
    """SQL for the statement that lets them in.

    By the lock, a removal either commits first and is seen, or waits and then finds them inside.
    """
    return f"EXISTS (SELECT FROM players WHERE id = {player} AND ban_reason IS NULL FOR SHARE)"


async def refuse_if_removed(pool: Pool, player_id: UUID) -> None:
    """For when that statement has written nothing."""
    ban = await pool.fetchrow("SELECT ban_reason, ban_until FROM players WHERE id = $1", player_id)
    if ban is None:
        raise refusals.account_deleted()
    if ban["ban_reason"] is not None:
        raise refusals.banned(*ban)
