"""Logins: a device's stay in an account, from signing in to signing out."""

import secrets
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from datetime import timedelta
from uuid import UUID

import asyncpg
import structlog
from google.protobuf.duration_pb2 import Duration

from trickhall.api.lobby.v1.account_pb2 import Device, Login, RefreshRequest, RefreshResponse
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import bad_request

from ..feed import AccountsFeed
from ..requests import request_key
from .lineage import Lineage, challenge_for, session_of, session_of_secret
from .refusals import session_ended
from .signing import PlayerKeys

MAX_LOGINS = 50
MAX_OTHER_TOKENS = 50
MAX_DEVICE_NAME = 60
RETRY_WINDOW = timedelta(minutes=10)
UNUSED_LOGIN_LIFE = timedelta(days=365)

_COLUMNS = f"player_id, login_id, {', '.join(Lineage._fields)}"

log = structlog.get_logger()


class Logins:
    def __init__(
        self, pool: Pool, feed: AccountsFeed, keys: PlayerKeys, access_token_seconds: int
    ) -> None:
        self._pool = pool
        self._feed = feed
        self._keys = keys
        self._lifetime = access_token_seconds

    @asynccontextmanager
    async def locked(self, player_id: UUID) -> AsyncIterator[Connection]:
        """Changes to one account's logins and ways in take turns, so that none outruns a check."""
        async with self._feed.transaction() as connection:
            query = "SELECT true FROM players WHERE id = $1 FOR NO KEY UPDATE"
            if not await connection.fetchval(query, player_id):
                raise session_ended()
            yield connection

    async def open_first(self, player_id: UUID, device_name: str) -> Login:
        """For a player who has just been made."""
        secret = secrets.token_bytes(32)
        row = await _insert(self._pool, player_id, secret, device_name, proved=False)
        return await self.login_of(row, secret)

    async def open(
        self, connection: Connection, player_id: UUID, secret: bytes, device_name: str
    ) -> asyncpg.Record:
        """Opens a login with a recent proof, or finds the one that this secret has opened."""
        row = await _insert(connection, player_id, secret, device_name, proved=True)
        stalest = await connection.fetch(
            """SELECT login_id FROM sessions WHERE player_id = $1
               ORDER BY refreshed_at DESC OFFSET $2""",
            *(player_id, MAX_LOGINS),
        )
        if stalest:
            await self.end(connection, player_id, only=[each["login_id"] for each in stalest])
        return row

    async def just_opened(self, secret: bytes) -> asyncpg.Record | None:
        return await self._pool.fetchrow(
            f"SELECT {_COLUMNS} FROM sessions WHERE id = $1 AND now() - signed_in_at < $2",
            *(session_of_secret(secret), RETRY_WINDOW),
        )

    async def login_of(self, opened: asyncpg.Record, secret: bytes) -> Login:
        return await self._login(opened, _lineage(opened).token_for(secret))

    async def refresh(self, request: RefreshRequest) -> RefreshResponse:
        """Even when banned: services refuse such a token for all but taking one's own data."""
        if len(request.other_refresh_tokens) > MAX_OTHER_TOKENS:
            raise bad_request(f"other_refresh_tokens has at most {MAX_OTHER_TOKENS} tokens")
        shown = [token.strip() for token in (request.refresh_token, *request.other_refresh_tokens)]
        while row := await self._newest_of(shown):
            tokens = [token for token in shown if session_of(token) == row["id"]]
            call = request_key(row["player_id"], request.request_id) or secrets.token_bytes(16)
            if used := _lineage(row).use(tokens, call):
                if await self._advance(row, used[0], request.device_name):
                    return RefreshResponse(login=await self._login(row, used[1]))
            elif request.HasField("challenge") and request.challenge != challenge_for(tokens):
                return RefreshResponse(challenge=challenge_for(tokens))
            else:
                log.warning("a refresh token was copied", player_id=str(row["player_id"]))
                await self._end_one(row)
                break
        raise session_ended()

    async def sign_out(self, token: str) -> None:
        if row := await self._newest_of([token]):
            await self._end_one(row)

    async def id_of(self, token: str) -> UUID | None:
        row = await self._newest_of([token])
        return row["login_id"] if row else None

    async def end(
        self,
        connection: Connection,
        player_id: UUID,
        *,
        only: Collection[UUID] | None = None,
        but: Collection[UUID | None] = (),
    ) -> None:
        """Ends all of a player's logins, or `only` some, in every service."""
        ended = await connection.fetch(
            """DELETE FROM sessions WHERE player_id = $1
               AND ($2::uuid[] IS NULL OR login_id = ANY($2)) AND login_id <> ALL($3)
               RETURNING login_id""",
            *(player_id, only, list(filter(None, but))),
        )
        login_ids = [row["login_id"] for row in ended]
        await self._feed.end_logins(connection, player_id, login_ids, self._lifetime)

    async def devices(self, player_id: UUID, asking: UUID | None) -> list[Device]:
        rows = await self._pool.fetch(
            """SELECT login_id::text AS id, device_name AS name, signed_in_at,
                   refreshed_at AS used_at, login_id = $2 AS current
               FROM sessions WHERE player_id = $1 ORDER BY refreshed_at DESC""",
            *(player_id, asking),
        )
        return [Device(**row) for row in rows]

    async def device_name(self, login_id: UUID) -> str:
        query = "SELECT device_name FROM sessions WHERE login_id = $1"
        return await self._pool.fetchval(query, login_id) or ""

    async def expire(self, issuers: Collection[str]) -> None:
        """Never a login that is its player's only way in. Their other tokens are long dead."""
        await self._pool.execute(
            """DELETE FROM sessions WHERE id IN (
                   SELECT id FROM sessions
                   WHERE refreshed_at < now() - $1::interval AND can_sign_in(player_id, $2)
                   LIMIT 10000 FOR UPDATE SKIP LOCKED)""",
            *(UNUSED_LOGIN_LIFE, issuers),
        )

    async def _newest_of(self, tokens: list[str]) -> asyncpg.Record | None:
        return await self._pool.fetchrow(
            f"SELECT {_COLUMNS} FROM sessions WHERE id = ANY($1) ORDER BY signed_in_at DESC",
            list(map(session_of, tokens)),
        )

    async def _advance(self, row: asyncpg.Record, to: Lineage, device_name: str) -> bool:
        """False if another call has moved the lineage on since it was read."""
        advanced = await self._pool.fetchval(
            """UPDATE sessions SET generation = $3, previous_token_hash = $4, token_hash = $5,
                   root_check = $6, refreshed_at = now(),
                   device_name = coalesce(nullif(device_name, ''), $7)
               WHERE id = $1 AND previous_token_hash IS NOT DISTINCT FROM $2 RETURNING true""",
            *(row["id"], row["previous_token_hash"], to.generation, to.previous_token_hash),
            *(to.token_hash, to.root_check, _shown(device_name)),
        )
        return bool(advanced)

    async def _end_one(self, row: asyncpg.Record) -> None:
        async with self.locked(row["player_id"]) as connection:
            await self.end(connection, row["player_id"], only=[row["login_id"]])

    async def _login(self, row: asyncpg.Record, refresh_token: str) -> Login:
        player_id = row["player_id"]
        return Login(
            player_id=str(player_id),
            access_token=await self._keys.access_token(player_id, self._lifetime, row["login_id"]),
            access_token_lifetime=Duration(seconds=self._lifetime),
            refresh_token=refresh_token,
        )


async def _insert(
    database: Pool | Connection, player_id: UUID, secret: bytes, device_name: str, *, proved: bool
) -> asyncpg.Record:
    lineage = Lineage.begin(secret, secrets.token_bytes(16))
    (row,) = await database.fetch(
        f"""INSERT INTO sessions
                (id, player_id, salt, token_hash, root_check, device_name, proved_at)
            VALUES ($1, $2, $3, $4, $5, $6, CASE WHEN $7 THEN now() END)
            ON CONFLICT (id) DO UPDATE SET proved_at = excluded.proved_at RETURNING {_COLUMNS}""",
        *(lineage.id, player_id, lineage.salt, lineage.token_hash, lineage.root_check),
        *(_shown(device_name), proved),
    )
    return row


def _lineage(row: asyncpg.Record) -> Lineage:
    return Lineage(*(row[field] for field in Lineage._fields))


def _shown(device_name: str) -> str:
    spaced = " ".join(device_name[: 4 * MAX_DEVICE_NAME].split())
    return "".join(filter(str.isprintable, spaced))[:MAX_DEVICE_NAME]
