"""Which of a login's refresh tokens work. It does no I/O.

Each use of a token gives it a successor of the next generation, another for each call. The token
last used and all its successors work, so requests may be lost, late or repeated. Using one of the
successors ends the rest, so two holders of one token cannot both go on.

A token is `SESSION.ROOT.GENERATION.NONCE.SEAL`. The seal needs the salt, which only the database
has, and the root, which only tokens have. So neither can make a token alone, and a database that
is restored from a backup still knows those that were issued after it.

The last release's tokens are `SESSION.SECRET`. It knows just the two whose hashes are stored.
"""

import hmac
import re
from hashlib import sha256
from typing import NamedTuple, Self
from uuid import UUID

_SEALED = re.compile(r"(\w{32}\.(\w{32})\.(\d{1,18})\.\w{16})\.(\w{32})", re.ASCII)


class Lineage(NamedTuple):
    id: UUID
    salt: bytes
    generation: int
    """That of the token last used."""
    previous_token_hash: bytes | None
    """Of the token last used."""
    token_hash: bytes
    """Of the token last issued."""
    root_check: bytes | None
    """It covers `previous_token_hash`, and so lapses if the last release serves a refresh."""

    @classmethod
    def begin(cls, secret: bytes, salt: bytes) -> Self:
        lineage = cls(session_of_secret(secret), salt, 0, None, b"", _check(_root(secret), None))
        return lineage._replace(token_hash=_hash(lineage.token_for(secret)))

    def token_for(self, secret: bytes) -> str:
        """A token that works now, for whoever knows the secret that the lineage began with."""
        return self._issue(_root(secret), b"")

    def use(self, tokens: list[str], call: bytes) -> tuple[Self, str] | None:
        """Uses the newest of the tokens and gives its successor, unless all have been replaced."""
        working = [(age, token) for token in tokens if (age := self._generation(token)) is not None]
        if not working:
            return None
        generation, token = max(working)
        sealed = _SEALED.fullmatch(token)
        root = sealed[2] if sealed else _root(token.encode())
        used = self._replace(
            generation=max(generation, int(sealed[3]) if sealed else 0),
            previous_token_hash=_hash(token),
            root_check=_check(root, _hash(token)),
        )
        successor = used._issue(root, token.encode() + call)
        return used._replace(token_hash=_hash(successor)), successor

    def _generation(self, token: str) -> int | None:
        sealed = _SEALED.fullmatch(token)
        if (
            sealed
            and int(sealed[3]) > self.generation
            and hmac.compare_digest(sealed[4], self._seal(sealed[1].encode()))
            and _check(sealed[2], self.previous_token_hash) == self.root_check
        ):
            return int(sealed[3])
        stored = {self.previous_token_hash: self.generation, self.token_hash: self.generation + 1}
        return stored.get(_hash(token))

    def _issue(self, root: str, call: bytes) -> str:
        body = f"{self.id.hex}.{root}.{self.generation + 1}.{self._seal(b'nonce' + call)[:16]}"
        return f"{body}.{self._seal(body.encode())}"

    def _seal(self, data: bytes) -> str:
        return hmac.digest(self.salt, data, "sha256")[:16].hex()


def session_of(token: str) -> UUID | None:
    try:
        return UUID(token.strip().partition(".")[0])
    except ValueError:
        return None


def session_of_secret(secret: bytes) -> UUID:
    return UUID(bytes=sha256(b"session" + secret).digest()[:16])


def challenge_for(replaced: list[str]) -> str:
    """A store whose request was merely late holds a newer token by the time that it gets this."""
    return _hash(" ".join(sorted(set(replaced))))[:16].hex()


def _root(secret: bytes) -> str:
    return sha256(b"root" + secret).hexdigest()[:32]


def _check(root: str, previous_token_hash: bytes | None) -> bytes:
    return sha256(root.encode() + (previous_token_hash or b"")).digest()


def _hash(token: str) -> bytes:
    return sha256(token.encode()).digest()
