"""Ed25519 tokens, which any service verifies without asking another.

Each public key lists the roles that it may vouch for, so the lobby's key, which signs for
players all day, cannot make an operator or a reader of the log.
"""

import json
import time
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from grpc import StatusCode

from trickhall.wire.refusal import Refusal

ALGORITHM = "EdDSA"
KEY_FILE_POLL = 1.0


class Role(StrEnum):
    PLAYER = "player"
    SEAT = "seat"
    """A player's ticket to one match."""
    ANALYST = "analyst"
    OPERATOR = "operator"
    LOBBY = "lobby"
    RANKING = "ranking"
    REPLAY = "replay"
    VOICE = "voice"
    TABLE = "table"


class Caller(NamedTuple):
    """Who a token speaks for. `subject` is a player's id, or the name of any other holder."""

    role: Role
    subject: str
    expires_at: float | None = None
    match_id: UUID | None = None


class Signer:
    def __init__(self, key: Ed25519PrivateKey) -> None:
        self.key = key
        self.key_id = sha256(key.public_key().public_bytes_raw()).hexdigest()[:12]

    @classmethod
    def from_file(cls, path: Path) -> "Signer":
        key = load_pem_private_key(path.read_bytes(), password=None)
        if not isinstance(key, Ed25519PrivateKey):
            raise ValueError(f"{path} is not an Ed25519 key")
        return cls(key)

    def sign(
        self, role: Role, subject: str, lifetime: float | None, match_id: UUID | None = None
    ) -> str:
        claims: dict[str, Any] = {"role": role.value, "sub": subject}
        if lifetime is not None:
            claims["exp"] = int(time.time() + lifetime)
        if match_id is not None:
            claims["match"] = str(match_id)
        return jwt.encode(claims, self.key, ALGORITHM, headers={"kid": self.key_id})


class Verifier:
    """Checks tokens against a JSON Web Key Set, and follows changes to its file."""

    def __init__(self, key_file: Path) -> None:
        self._key_file = key_file
        self._key_text = ""
        self._next_look = 0.0
        self._keys: dict[str, tuple[jwt.PyJWK, list[str]]] = {}
        # A signature costs as much as a move, and a client shows the same token again and again.
        self._decode_cached = lru_cache(maxsize=20_000)(self._decode)
        self._read_keys()

    def verify(self, token: str) -> Caller:
        if time.monotonic() > self._next_look:
            self._read_keys()
        caller = self._decode_cached(token)
        if caller.expires_at is not None and caller.expires_at <= time.time():
            raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_EXPIRED", "the token has expired")
        return caller

    def _read_keys(self) -> None:
        self._next_look = time.monotonic() + KEY_FILE_POLL
        text = self._key_file.read_text()
        if text != self._key_text:
            keys = json.loads(text)["keys"]
            self._keys = {key["kid"]: (jwt.PyJWK(key), key["roles"]) for key in keys}
            self._key_text = text
            self._decode_cached.cache_clear()

    def _decode(self, token: str) -> Caller:
        try:
            key_id = jwt.get_unverified_header(token)["kid"]
            if key_id not in self._keys:
                self._read_keys()
            key, roles = self._keys[key_id]
            claims = jwt.decode(token, key, [ALGORITHM], options={"verify_exp": False})
            if claims["role"] in roles:
                match_id = UUID(claims["match"]) if "match" in claims else None
                return Caller(Role(claims["role"]), claims["sub"], claims.get("exp"), match_id)
        except (jwt.PyJWTError, KeyError):
            pass
        raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_INVALID", "the token is not valid here")
