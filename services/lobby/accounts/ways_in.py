"""An account's ways in and its recovery code. Whoever changes them holds the account's lock."""

from collections.abc import Mapping
from uuid import UUID

from grpc import StatusCode

from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry, WayInEnded
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import Refusal

from ..feed import AccountsFeed
from ..players import holds
from ..players.players import Player
from ..refusals import not_now
from . import codes
from .evidence import Evidence, Identity

MAX_WAYS_IN = 20
# The ids of what an account has only one of.
PASSWORD, GAME_CENTER, RECOVERY_CODE = "password", "game-center", "recovery-code"

_RECOVERY_HASH = "SELECT hash FROM codes WHERE player_id = $1 AND kind = 'recovery'"
_FORGETTING = {
    PASSWORD: "UPDATE players SET password_hash = NULL WHERE id = $1 AND password_hash <> ''",
    GAME_CENTER: "UPDATE players SET game_center_id = NULL WHERE id = $1 AND game_center_id <> ''",
    RECOVERY_CODE: "DELETE FROM codes WHERE player_id = $1 AND kind = 'recovery'",
}


async def forget(connection: Connection, player_id: UUID, way_in_id: str) -> bool:
    """Removes a way in or the recovery code, and tells whether the player had it."""
    if query := _FORGETTING.get(way_in_id):
        return bool(await connection.fetchval(f"{query} RETURNING true", player_id))
    query = "DELETE FROM ways_in WHERE player_id = $1 AND id::text = $2 RETURNING true"
    return bool(await connection.fetchval(query, player_id, way_in_id))


class WaysIn:
    def __init__(self, pool: Pool, feed: AccountsFeed, offered: Mapping[str, str]) -> None:
        """`offered` has each issuer that this server accepts today, with its provider's id."""
        self.issuers = list(offered)
        self._pool = pool
        self._feed = feed
        self._offered = offered

    async def describe(self, player: Player) -> pb.Account:
        account = player.account()
        ((sign_in_name, recovery_hash, is_saved, others),) = await self._pool.fetch(
            f"""SELECT (SELECT name FROM sign_in_names WHERE player_id = $1),
                   ({_RECOVERY_HASH}), EXISTS ({_RECOVERY_HASH} AND saved),
                   ARRAY(SELECT (id::text, issuer, subject, name, public_key IS NOT NULL,
                                 added_at, used_at)
                         FROM ways_in WHERE player_id = $1 ORDER BY added_at)""",
            player.id,
        )
        account.has_recovery_code = is_saved
        account.recovery_code_id = _code_id(recovery_hash)
        if account.has_password:
            name = account.sign_in_name = sign_in_name or player.name
            account.ways_in.add(id=PASSWORD, kind=pb.WAY_IN_KIND_PASSWORD, name=name)
        if player.game_center_id:
            account.ways_in.add(
                id=GAME_CENTER,
                kind=pb.WAY_IN_KIND_GAME_CENTER,
                name="Game Center",
                subject=player.game_center_id,
            )
        for way_in_id, issuer, subject, name, is_passkey, added_at, used_at in others:
            account.ways_in.add(
                id=way_in_id,
                kind=pb.WAY_IN_KIND_PASSKEY if is_passkey else pb.WAY_IN_KIND_PROVIDER,
                name=name,
                added_at=added_at,
                used_at=used_at,
                provider_id=self._offered.get(issuer),
                subject=subject,
            )
        return account

    async def can_sign_in(self, connection: Connection, player_id: UUID) -> bool:
        query = "SELECT can_sign_in($1, $2)"
        return bool(await connection.fetchval(query, player_id, self.issuers))

    async def evidence_of(self, identity: Identity) -> Evidence:
        if (player_id := await owner_of(self._pool, identity)) is None:
            raise _identity_unknown(identity)

        async def use(connection: Connection) -> None:
            if await owner_of(connection, identity) != player_id:
                raise _identity_unknown(identity)
            query = "UPDATE ways_in SET used_at = now() WHERE issuer = $1 AND subject = $2"
            await connection.execute(query, identity.issuer, identity.subject)

        return Evidence(player_id, use)

    async def add(self, connection: Connection, player_id: UUID, identity: Identity) -> None:
        if identity.issuer == GAME_CENTER:
            if not await connection.fetchval(
                """UPDATE players SET game_center_id = $2
                   WHERE id = $1 AND game_center_id IS NULL RETURNING true""",
                *(player_id, identity.subject),
            ):
                message = "this account is tied to another Game Center player"
                raise Refusal(StatusCode.ALREADY_EXISTS, "ALREADY_LINKED", message)
        elif not await connection.fetchval(
            """INSERT INTO ways_in (player_id, issuer, subject, name, public_key, sign_count)
               SELECT $1, $2, $3, $4, $5, $6
               WHERE (SELECT count(*) FROM ways_in WHERE player_id = $1) < $7 RETURNING true""",
            *(player_id, *identity, MAX_WAYS_IN),
        ):
            message = f"an account has at most {MAX_WAYS_IN} passkeys and providers; remove one"
            raise not_now("TOO_MANY_WAYS_IN", message)

    async def set_password(self, connection: Connection, player_id: UUID, hashed: str) -> bool:
        """Tells whether another password was replaced."""
        query = "SELECT password_hash <> $2 FROM players WHERE id = $1"
        replaced = bool(await connection.fetchval(query, player_id, hashed))
        query = "UPDATE players SET password_hash = $2 WHERE id = $1"
        await connection.execute(query, player_id, hashed)
        if replaced:
            await self._tell_of_end(connection, player_id, PASSWORD)
        return replaced

    async def remove(self, connection: Connection, player_id: UUID, way_in_id: str) -> None:
        if way_in_id == RECOVERY_CODE or not await forget(connection, player_id, way_in_id):
            return
        if not await self.can_sign_in(connection, player_id):
            raise not_now("LAST_WAY_IN", "that is your last way in; add another first")
        await self._tell_of_end(connection, player_id, way_in_id)

    async def remove_all(self, connection: Connection, player_id: UUID) -> None:
        rows = await connection.fetch("SELECT id FROM ways_in WHERE player_id = $1", player_id)
        for way_in_id in (*_FORGETTING, *(str(row["id"]) for row in rows)):
            if await forget(connection, player_id, way_in_id):
                await self._tell_of_end(connection, player_id, way_in_id)

    async def ensure_recovery_code(
        self, connection: Connection, player_id: UUID, secret: bytes
    ) -> str:
        """Gives the code only if this call, or an earlier try at it, made it."""
        if await connection.fetchval(_RECOVERY_HASH, player_id):
            return await codes.recovery_code_from(connection, secret)
        return await codes.issue(connection, codes.Kind.RECOVERY, player_id, secret)

    async def replace_recovery_code(
        self, connection: Connection, player_id: UUID, secret: bytes, replaces: str | None = None
    ) -> str:
        if code := await codes.recovery_code_from(connection, secret):
            return code
        if replaces not in (None, _code_id(await connection.fetchval(_RECOVERY_HASH, player_id))):
            message = "the recovery code has changed meanwhile; look at the account, and ask again"
            raise Refusal(StatusCode.ABORTED, "CODE_CHANGED", message)
        code = await codes.issue(connection, codes.Kind.RECOVERY, player_id, secret)
        await self._tell_of_end(connection, player_id, RECOVERY_CODE)
        return code

    async def _tell_of_end(self, connection: Connection, player_id: UUID, way_in_id: str) -> None:
        entry = AccountEntry(player_id=str(player_id), way_in_ended=WayInEnded(way_in_id=way_in_id))
        await self._feed.append(connection, entry)


async def owner_of(database: Pool | Connection, identity: Identity) -> UUID | None:
    owner: UUID | None = await database.fetchval(
        """SELECT player_id FROM ways_in WHERE issuer = $1 AND subject = $2
           UNION ALL SELECT id FROM players WHERE $1 = $3 AND game_center_id = $2""",
        *(identity.issuer, identity.subject, GAME_CENTER),
    )
    return owner


async def refuse_if_held(database: Pool | Connection, identity: Identity) -> None:
    """A banned player does not start afresh by deleting their account."""
    issuer, subject = identity.issuer, identity.subject
    await holds.refuse_if_banned(
        database, subject if issuer == GAME_CENTER else f"{issuer} {subject}"
    )


def _code_id(code_hash: bytes | None) -> str:
    return code_hash[:6].hex() if code_hash else ""


def _identity_unknown(identity: Identity) -> Refusal:
    message = f"no account here signs in with that user of {identity.name}"
    return Refusal(StatusCode.NOT_FOUND, "IDENTITY_UNKNOWN", message)
