"""What outlasts an account or a name for a while. Only digests are kept."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from uuid import UUID

from trickhall.runtime.database import Connection, Pool

from .. import refusals


class Cause(StrEnum):
    DELETED = "deleted"
    BANNED = "banned"
    TAKEN_AWAY = "taken away"


LASTS = {
    Cause.DELETED: timedelta(days=30),
    Cause.BANNED: timedelta(days=365),
    Cause.TAKEN_AWAY: timedelta(days=365),
}


async def hold_name(
    connection: Connection, player_id: UUID, skeletons: Iterable[str], cause: Cause
) -> None:
    await _hold(connection, player_id, _digests("name", skeletons), cause)


async def free_name(connection: Connection, player_id: UUID, skeletons: Iterable[str]) -> None:
    await connection.execute(
        "DELETE FROM holds WHERE player_id = $1 AND digest = ANY($2) AND cause = $3",
        *(player_id, _digests("name", skeletons), Cause.TAKEN_AWAY),
    )


async def causes_against_name(connection: Connection, skeletons: Iterable[str]) -> set[Cause]:
    return await _causes(connection, _digests("name", skeletons))


async def hold_identities(connection: Connection, player_id: UUID) -> None:
    """Of a banned player: their Game Center id, and their ids at OpenID Connect providers."""
    rows = await connection.fetch(
        """SELECT game_center_id FROM players WHERE id = $1 AND game_center_id IS NOT NULL
           UNION SELECT issuer || ' ' || subject FROM ways_in
           WHERE player_id = $1 AND public_key IS NULL""",
        player_id,
    )
    digests = _digests("identity", (identity for (identity,) in rows))
    await _hold(connection, player_id, digests, Cause.BANNED)


async def refuse_if_banned(database: Pool | Connection, identity: str) -> None:
    """Call before an outside identity is given an account, or is tied to one."""
    if await _causes(database, _digests("identity", [identity])):
        raise refusals.banned("it was deleted while banned, and the ban has not ended")


async def end_ban_by(connection: Connection, player_id: UUID, until: datetime | None) -> None:
    """A ban for a time is no longer for the account's having been deleted."""
    query = "UPDATE holds SET until = least(until, $3) WHERE player_id = $1 AND cause = $2"
    await connection.execute(query, player_id, Cause.BANNED, until)


async def lift_ban(database: Pool | Connection, player_id: UUID) -> bool:
    """False unless the player deleted their account while banned."""
    query = "DELETE FROM holds WHERE player_id = $1 AND cause = $2 RETURNING true"
    return bool(await database.fetchval(query, player_id, Cause.BANNED))


async def drop_lapsed(pool: Pool) -> None:
    await pool.execute("DELETE FROM holds WHERE until < now()")


async def _hold(
    connection: Connection, player_id: UUID, digests: list[bytes], cause: Cause
) -> None:
    await connection.execute(
        """INSERT INTO holds (digest, cause, player_id, until)
           SELECT unnest($1::bytea[]), $2, $3, now() + $4
           ON CONFLICT (digest, cause) DO UPDATE SET player_id = $3, until = excluded.until""",
        *(digests, cause, player_id, LASTS[cause]),
    )


async def _causes(database: Pool | Connection, digests: list[bytes]) -> set[Cause]:
    query = "SELECT cause FROM holds WHERE digest = ANY($1) AND until > now()"
    return {Cause(cause) for (cause,) in await database.fetch(query, digests)}


def _digests(kind: str, texts: Iterable[str]) -> list[bytes]:
    return [sha256(f"{kind} {text}".encode()).digest() for text in texts]
