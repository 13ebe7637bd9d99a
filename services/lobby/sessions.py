"""Sessions and their rotating refresh tokens, of which only hashes are stored.

A token is `SESSION.SECRET`. Its successor derives from it and the call's `request_id`, so that
copies of one call, in whatever order they arrive, all give the same successor.
"""

import hmac
import secrets
from hashlib import sha256
from uuid import UUID, uuid4

from google.protobuf.duration_pb2 import Duration
from grpc import StatusCode

from trickhall.api.lobby.v1.account_pb2 import Login, SessionTimes
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import Refusal

from .requests import request_key
from .signing import PlayerKeys

MAX_SESSIONS = 50


class Sessions:
    def __init__(self, pool: Pool, keys: PlayerKeys, access_token_seconds: int) -> None:
        self._pool = pool
        self._keys = keys
        self._lifetime = access_token_seconds

    async def open(self, player_id: UUID, password_hash: str | None = None) -> Login:
        """With `password_hash`, only if the password has not changed since it was checked."""
        session_id = uuid4()
        token = f"{session_id.hex}.{secrets.token_hex(32)}"
        opened = await self._pool.fetchval(
            """WITH stalest AS (
                   DELETE FROM sessions WHERE id IN (
                       SELECT id FROM sessions WHERE player_id = $2
                       ORDER BY refreshed_at DESC OFFSET $6))
               INSERT INTO sessions (id, player_id, salt, token_hash)
               SELECT $1, id, $3, $4 FROM players
               WHERE id = $2 AND ($5::text IS NULL OR password_hash = $5) FOR SHARE
               RETURNING true""",
            *(session_id, player_id, secrets.token_bytes(16), _hash(token)),
            *(password_hash, MAX_SESSIONS - 1),
        )
        if not opened:
            raise _session_ended()
        return await self._login(player_id, token)

    async def refresh(self, token: str, request_id: str) -> Login:
        """Even when banned: services refuse such a token for all but taking one's own data."""
        token, session_id = token.strip(), _session_of(token)
        query = "SELECT player_id, salt FROM sessions WHERE id = $1"
        session = await self._pool.fetchrow(query, session_id)
        if session_id is None or session is None:
            raise _session_ended()

        call = request_key(session["player_id"], request_id) or secrets.token_bytes(16)
        secret = hmac.digest(session["salt"], token.encode() + call, "sha256")
        successor = f"{session_id.hex}.{secret.hex()}"
        rotated = await self._pool.fetchval(
            """UPDATE sessions SET previous_token_hash = $2, token_hash = $3, refreshed_at = now()
               WHERE id = $1 AND $2 IN (token_hash, previous_token_hash) RETURNING true""",
            *(session_id, _hash(token), _hash(successor)),
        )
        if not rotated:
            await self.end(token)
            raise _session_ended()
        return await self._login(session["player_id"], successor)

    async def end(self, token: str) -> None:
        await self._pool.execute("DELETE FROM sessions WHERE id = $1", _session_of(token))

    async def set_password(self, player_id: UUID, password_hash: str, keep_token: str) -> None:
        async with self._pool.acquire() as connection, connection.transaction():
            await connection.execute(
                "UPDATE players SET password_hash = $2 WHERE id = $1", player_id, password_hash
            )
            await connection.execute(
                "DELETE FROM sessions WHERE player_id = $1 AND id IS DISTINCT FROM $2",
                *(player_id, _session_of(keep_token)),
            )

    async def times(self, player_id: UUID) -> list[SessionTimes]:
        query = "SELECT signed_in_at, refreshed_at FROM sessions WHERE player_id = $1 ORDER BY 1"
        return [SessionTimes(**row) for row in await self._pool.fetch(query, player_id)]

    async def _login(self, player_id: UUID, refresh_token: str) -> Login:
        return Login(
            player_id=str(player_id),
            access_token=await self._keys.access_token(player_id, self._lifetime),
            access_token_lifetime=Duration(seconds=self._lifetime),
            refresh_token=refresh_token,
        )


def _hash(token: str) -> bytes:
    return sha256(token.encode()).digest()


def _session_of(token: str) -> UUID | None:
    try:
        return UUID(token.strip().partition(".")[0])
    except ValueError:
        return None


def _session_ended() -> Refusal:
    message = "this session has ended; sign in again"
    return Refusal(StatusCode.UNAUTHENTICATED, "SESSION_ENDED", message)
