"""Ed25519 tokens, which any service verifies without asking another.

Each public key lists the roles that it may vouch for, so the lobby's key, which signs for
players all day, cannot make an operator or a reader of the log.

A key may name a deputy, whose tokens carry that appointment in their header. So the lobby changes
keys without writing to anyone's secrets folder, and a service that never hears from it still works.
"""

import json
import time
from contextvars import ContextVar
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from grpc import StatusCode
from jwt.algorithms import OKPAlgorithm

from trickhall.files import read_kept
from trickhall.wire.refusal import Refusal, try_again

ALGORITHM = "EdDSA"
KEY_FILE_POLL = 1.0
FOLDER_KEYS = ""
"""In the lobby's list, the id that stands for every key of the secrets folder."""
NEWS_SECONDS = 60.0
"""For this long, a deputy missing from the lobby's list may be one that we have yet to hear of."""
LONGEST_STAFF_TOKEN = 366 * 86400
"""Of an analyst, a moderator or an operator, in seconds."""
LONGEST_HOLDER = 200


class Role(StrEnum):
    PLAYER = "player"
    SEAT = "seat"
    """A player's ticket to one match."""
    ANALYST = "analyst"
    MODERATOR = "moderator"
    OPERATOR = "operator"
    LOBBY = "lobby"
    RANKING = "ranking"
    REPLAY = "replay"
    VOICE = "voice"
    TABLE = "table"


PLAYER_ROLES = (Role.PLAYER, Role.SEAT)
MODERATORS = (Role.MODERATOR, Role.OPERATOR)
"""Who may use the console."""


class SigningKey(NamedTuple):
    folder_key_id: str = ""
    deputy_id: str = FOLDER_KEYS
    deputy_since: float = 0


class Caller(NamedTuple):
    """Who a token speaks for. `subject` is a player's id, or the name of any other holder."""

    role: Role
    subject: str
    expires_at: float | None = None
    match_id: UUID | None = None
    login_id: UUID | None = None
    """None for anyone but a player, and in a token of release 0.1."""
    issued_at: float = 0
    """0 in a token of release 0.1."""
    key: SigningKey = SigningKey()

    @property
    def token_id(self) -> str:
        """Made from the claims, since one signed token can be spelled in several ways."""
        claims = (self.role.value, self.subject, self.expires_at, self.issued_at)
        return sha256(json.dumps(claims).encode()).hexdigest()[:16]


CALLER: ContextVar[Caller] = ContextVar("caller")
"""Whose call is being served. A seat ticket made for it lasts only as long as their login."""


class Signer:
    def __init__(self, key: Ed25519PrivateKey) -> None:
        self.key = key
        self.fingerprint = _fingerprint(key.public_key())
        self.key_id = self.fingerprint[:12]
        self._headers = {"kid": self.key_id}

    @classmethod
    def from_file(cls, path: Path) -> "Signer":
        def parse(text: str) -> "Signer":
            key = load_pem_private_key(text.encode(), password=None)
            assert isinstance(key, Ed25519PrivateKey)
            return cls(key)

        return read_kept(path, "an Ed25519 private key", parse)

    def deputy(self, key: Ed25519PrivateKey, since: float) -> "Signer":
        """A signer with another key, whose tokens pass wherever this one's key is known."""
        deputy = Signer(key)
        public = OKPAlgorithm.to_jwk(key.public_key(), as_dict=True)
        appointment = jwt.encode({"jwk": public, "since": int(since)}, self.key, ALGORITHM)
        deputy._headers = {"kid": self.key_id, "deputy": appointment}
        return deputy

    def sign(
        self,
        role: Role,
        subject: str,
        lifetime: float | None,
        match_id: UUID | None = None,
        login_id: UUID | None = None,
    ) -> str:
        now = time.time()
        # Not `iat`, for which PyJWT refuses a token from a clock that is ahead.
        claims: dict[str, Any] = {"role": role.value, "sub": subject}
        claims["issued"] = int(now) if role in PLAYER_ROLES else now
        if lifetime is not None:
            claims["exp"] = int(now + lifetime)
        if login_id is not None:
            claims["sid"] = str(login_id)
        if match_id is not None:
            claims["match"] = str(match_id)
        return jwt.encode(claims, self.key, ALGORITHM, headers=self._headers)


class Verifier:
    """Checks tokens against a JSON Web Key Set, and follows changes to its file."""

    def __init__(self, key_file: Path) -> None:
        self.honoured_until: dict[str, float] = {}
        """The lobby's list of keys. Once it has any, no other key speaks for a player."""
        self._key_file = key_file
        self._key_text: str | None = None
        self._next_look = 0.0
        self._keys: dict[str, tuple[jwt.PyJWK, list[str]]] = {}
        # A signature costs as much as a move, and a client shows the same token again and again.
        self._decode_cached = lru_cache(maxsize=20_000)(self._decode)
        self._read_keys()

    def verify(self, token: str) -> Caller:
        self._follow_file()
        caller = self._decode_cached(token)
        if caller.expires_at is not None and caller.expires_at <= time.time():
            raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_EXPIRED", "the token has expired")
        if refusal := self.refusal_of_key(caller):
            raise refusal
        return caller

    def refusal_of_key(self, caller: Caller) -> Refusal | None:
        key = caller.key
        if key.folder_key_id not in self._keys:
            return _invalid()
        if not self.honoured_until or caller.role not in PLAYER_ROLES:
            return None
        until = self.honoured_until.get(key.deputy_id)
        if until is None and time.time() < key.deputy_since + NEWS_SECONDS:
            return try_again("the token's key is too new to be known here")
        return _invalid() if until is None or until <= time.time() else None

    def keys(self) -> object:
        """A value that changes whenever a key comes or goes."""
        self._follow_file()
        return self._key_text, self.honoured_until

    def _follow_file(self) -> None:
        if time.monotonic() > self._next_look:
            self._read_keys()

    def _read_keys(self) -> None:
        self._next_look = time.monotonic() + KEY_FILE_POLL
        read_kept(self._key_file, "a set of public keys", self._take_keys)

    def _take_keys(self, text: str) -> None:
        if text != self._key_text:
            keys = json.loads(text)["keys"]
            self._keys = {key["kid"]: (jwt.PyJWK(key), key["roles"]) for key in keys}
            self._key_text = text
            self._decode_cached.cache_clear()

    def _decode(self, token: str) -> Caller:
        try:
            header = jwt.get_unverified_header(token)
            key_id = header["kid"]
            if key_id not in self._keys:
                self._read_keys()
            key, roles = self._keys[key_id]
            deputy_id, since = FOLDER_KEYS, 0
            if "deputy" in header:
                appointment = jwt.decode(header["deputy"], key, [ALGORITHM])
                key = jwt.PyJWK(appointment["jwk"])
                deputy_id, since = _fingerprint(key.key), appointment["since"]
            claims = jwt.decode(token, key, [ALGORITHM], options={"verify_exp": False})
            if claims["role"] in roles:
                return _caller_of(claims, SigningKey(key_id, deputy_id, since))
        except (jwt.PyJWTError, KeyError, UnicodeError):
            pass
        raise _invalid()


def unverified(token: str) -> Caller:
    """Whom a token claims to speak for."""
    return _caller_of(jwt.decode(token, options={"verify_signature": False}), SigningKey())


def _caller_of(claims: dict[str, Any], key: SigningKey) -> Caller:
    return Caller(
        Role(claims["role"]),
        claims["sub"],
        expires_at=claims.get("exp"),
        match_id=UUID(claims["match"]) if "match" in claims else None,
        login_id=UUID(claims["sid"]) if "sid" in claims else None,
        issued_at=claims.get("issued", 0),
        key=key,
    )


def _fingerprint(key: Ed25519PublicKey) -> str:
    return sha256(key.public_bytes_raw()).hexdigest()


def _invalid() -> Refusal:
    return Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_INVALID", "the token is not valid here")
