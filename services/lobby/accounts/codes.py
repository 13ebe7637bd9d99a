"""Codes that a person types and that work once. Only their hashes are stored."""

import unicodedata
from datetime import timedelta
from enum import StrEnum
from hashlib import sha256
from uuid import UUID

import regex
from google.protobuf.duration_pb2 import Duration

from trickhall.runtime.database import Connection, Pool
from trickhall.wire.refusal import Refusal

from ..join_codes import end_of_link
from .evidence import Evidence
from .refusals import unproven


class Kind(StrEnum):
    LINK = "link"
    RECOVERY = "recovery"
    RESET = "reset"


# Crockford's base 32, so each character is five bits.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTHS = {Kind.LINK: 12, Kind.RECOVERY: 24, Kind.RESET: 20}
LIFETIMES = {Kind.LINK: timedelta(minutes=5), Kind.RESET: timedelta(days=3)}
GROUP = 4
MAX_TYPED = 500

# What people type for our characters: Latin look-alikes, and then Cyrillic ones.
_MISTAKEN = str.maketrans("OIL" + "АВЕЗІКМНОРСТУХ", "011" + "ABE31KMH0PCTYX")


def code_from(kind: Kind, secret: bytes) -> str:
    digest = sha256(kind.encode() + secret).digest()
    code = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[: LENGTHS[kind]])
    return "-".join(code[start : start + GROUP] for start in range(0, len(code), GROUP))


def code_hash(typed: str) -> bytes:
    """The same however the code was typed, and for the address that ends with it."""
    last_part = end_of_link(typed[:MAX_TYPED])
    plain = unicodedata.normalize("NFKC", last_part).upper().translate(_MISTAKEN)
    return sha256(regex.sub(r"[^\p{L}\p{N}]", "", plain).encode()).digest()


def lifetime_of(kind: Kind) -> Duration:
    return Duration(seconds=int(LIFETIMES[kind].total_seconds()))


def address_of(site: str, code: str) -> str:
    """After the `#`, the code stays out of servers' logs."""
    return f"{site}/#/link/{code}"


async def issue(
    connection: Connection, kind: Kind, player_id: UUID, secret: bytes, login_id: UUID | None = None
) -> str:
    """Ends the player's earlier code of this kind; for a link code, the login's."""
    code = code_from(kind, secret)
    await connection.execute(
        """INSERT INTO codes (hash, kind, player_id, login_id, expires_at)
           VALUES ($1, $2, $3, $4, coalesce(now() + $5, 'infinity'))
           ON CONFLICT (player_id, kind, login_id)
           DO UPDATE SET hash = excluded.hash, expires_at = excluded.expires_at, saved = false""",
        *(code_hash(code), kind, player_id, login_id, LIFETIMES.get(kind)),
    )
    return code


async def recovery_code_from(database: Pool | Connection, secret: bytes) -> str:
    """The code that this secret made, if it still works, for a call that is being retried."""
    code = code_from(Kind.RECOVERY, secret)
    works = await database.fetchval("SELECT true FROM codes WHERE hash = $1", code_hash(code))
    return code if works else ""


async def note_saved(pool: Pool, player_id: UUID, typed: str) -> None:
    query = "UPDATE codes SET saved = true WHERE hash = $1 AND player_id = $2"
    await pool.execute(query, code_hash(typed), player_id)


async def check(pool: Pool, typed: str) -> Evidence:
    digest = code_hash(typed)
    query = "SELECT player_id, kind FROM codes WHERE hash = $1 AND expires_at > now()"
    if (row := await pool.fetchrow(query, digest)) is None:
        raise wrong_code()

    async def use(connection: Connection) -> None:
        query = "DELETE FROM codes WHERE hash = $1 RETURNING true"
        if not await connection.fetchval(query, digest):
            raise wrong_code()

    return Evidence(row["player_id"], use, Kind(row["kind"]))


def wrong_code() -> Refusal:
    return unproven("WRONG_CODE", "that code is wrong, has been used, or has run out")
