"""Signs players' tokens, and replaces the key that does so.

The secrets folder's key signs until an operator first rotates over gRPC. From then on it only
vouches for keys that the lobby makes, and services honour just those that the lobby lists.
"""

import hmac
import secrets
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import UUID

import asyncpg
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from trickhall.api.lobby.v1.internal_pb2 import ListKeysResponse
from trickhall.runtime.database import Pool
from trickhall.runtime.lobby_keys import honour
from trickhall.runtime.secrets import LONGEST_PLAYER_TOKEN
from trickhall.runtime.tokens import CALLER, FOLDER_KEYS, Role, Signer, Verifier

TOKEN_LIFE = timedelta(seconds=LONGEST_PLAYER_TOKEN)


class FolderKey:
    """Follows its file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._written_at = path.stat().st_mtime_ns
        self._signer = Signer.from_file(path)

    def current(self) -> Signer:
        if (written_at := self._path.stat().st_mtime_ns) != self._written_at:
            self._signer, self._written_at = Signer.from_file(self._path), written_at
        return self._signer


class PlayerKeys:
    def __init__(self, folder_key: FolderKey, pool: Pool, verifier: Verifier) -> None:
        self._folder_key = folder_key
        self._pool = pool
        self._verifier = verifier
        self._signer = folder_key.current()

    async def access_token(self, player_id: UUID, lifetime: float, login_id: UUID | None) -> str:
        # A client whose token was revoked asks only once, and may ask a replica that has not heard.
        await self.catch_up()
        return self._signer.sign(Role.PLAYER, str(player_id), lifetime, login_id=login_id)

    def seat_ticket(self, player_id: UUID, match_id: UUID) -> str:
        """Only for the player whose call is being served. It ends with their login."""
        caller = CALLER.get()
        assert caller.subject == str(player_id)
        return self._signer.sign(
            Role.SEAT, caller.subject, LONGEST_PLAYER_TOKEN, match_id, caller.login_id
        )

    def derive(self, *parts: bytes) -> bytes:
        """A secret that every replica works out alike from these parts, and no backup holds."""
        message = b"derive" + b"".join(len(part).to_bytes(4) + part for part in parts)
        return hmac.digest(self._folder_key.current().key.private_bytes_raw(), message, "sha256")

    async def catch_up(self) -> ListKeysResponse:
        """Takes up what any replica or the folder has changed, and returns the keys."""
        folder_key = self._folder_key.current()
        # The newest key is the one without an end, whatever the clock said when it was made.
        rows = await self._pool.fetch(
            """SELECT id, folder_key_id, salt, made_at, honoured_until FROM signing_keys
               ORDER BY honoured_until DESC NULLS FIRST, made_at DESC"""
        )
        ours = next((row for row in rows if row["folder_key_id"] == folder_key.key_id), None)
        if not rows:
            self._signer = folder_key
        elif ours is None or not _outlasts_a_token(ours):
            # The folder has a new key, or our copy of it lags behind another replica's.
            await self._add_key(f"{folder_key.key_id} {rows[0]['id']}".encode(), revoke=False)
            return await self.catch_up()
        elif ours["id"] != self._signer.fingerprint:
            key = _derived(folder_key, ours["salt"])
            self._signer = folder_key.deputy(key, ours["made_at"].timestamp())

        listing = ListKeysResponse()
        for row in rows:
            listing.keys.add(key_id=row["id"], honoured_until=row["honoured_until"])
        honour(self._verifier, listing)
        return listing

    async def rotate(self, request_key: bytes | None, *, revoke: bool) -> str:
        """Returns the new key's id."""
        key_id = await self._add_key(request_key, revoke=revoke)
        await self.catch_up()
        return key_id

    async def _add_key(self, request_key: bytes | None, *, revoke: bool) -> str:
        folder_key, salt = self._folder_key.current(), secrets.token_bytes(32)
        key_id = Signer(_derived(folder_key, salt)).fingerprint
        # A revoked key's time is far in the past, so that no slow clock honours it.
        old_keys_last = -TOKEN_LIFE if revoke else 2 * TOKEN_LIFE
        async with self._pool.acquire() as connection, connection.transaction():
            await connection.execute("LOCK signing_keys IN EXCLUSIVE MODE")
            query = "SELECT id FROM signing_keys WHERE request_key = $1"
            if earlier := await connection.fetchval(query, request_key):
                return str(earlier)
            await connection.execute(
                "INSERT INTO signing_keys (id) SELECT $1 WHERE NOT EXISTS (TABLE signing_keys)",
                FOLDER_KEYS,
            )
            await connection.execute(
                "DELETE FROM signing_keys WHERE honoured_until < now() - interval '1 day'"
            )
            await connection.execute(
                "UPDATE signing_keys SET honoured_until = least(honoured_until, now() + $1)",
                old_keys_last,
            )
            await connection.execute(
                """INSERT INTO signing_keys (id, folder_key_id, salt, request_key)
                   VALUES ($1, $2, $3, $4)""",
                *(key_id, folder_key.key_id, salt, request_key),
            )
        return key_id


def _derived(folder_key: Signer, salt: bytes) -> Ed25519PrivateKey:
    seed = hmac.digest(folder_key.key.private_bytes_raw(), salt, "sha256")
    return Ed25519PrivateKey.from_private_bytes(seed)


def _outlasts_a_token(row: asyncpg.Record) -> bool:
    until: datetime | None = row["honoured_until"]
    return until is None or until > datetime.now(UTC) + TOKEN_LIFE
