"""Passkeys' challenges and visits to providers, which any replica can finish."""

import secrets
from datetime import timedelta
from hashlib import sha256

import asyncpg

from trickhall.runtime.database import Connection, Pool

LIFETIME = timedelta(minutes=10)


async def begin(pool: Pool, purpose: str) -> bytes:
    secret = secrets.token_bytes(32)
    await pool.execute(
        "INSERT INTO ceremonies (hash, purpose, expires_at) VALUES ($1, $2, now() + $3)",
        *(_hash(secret), purpose, LIFETIME),
    )
    return secret


async def finish(connection: Connection, secret: bytes, purpose: str) -> bool:
    """True just once, and only in time."""
    finished = await connection.fetchval(
        """DELETE FROM ceremonies WHERE hash = $1 AND purpose = $2 AND expires_at > now()
           RETURNING true""",
        *(_hash(secret), purpose),
    )
    return bool(finished)


async def read(pool: Pool, secret: bytes) -> asyncpg.Record | None:
    query = "SELECT purpose, subject FROM ceremonies WHERE hash = $1 AND expires_at > now()"
    return await pool.fetchrow(query, _hash(secret))


async def note_subject(pool: Pool, secret: bytes, subject: str) -> None:
    await pool.execute("UPDATE ceremonies SET subject = $2 WHERE hash = $1", _hash(secret), subject)


def _hash(secret: bytes) -> bytes:
    return sha256(secret).digest()
