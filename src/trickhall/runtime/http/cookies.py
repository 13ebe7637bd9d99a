"""A browser's refresh tokens, in cookies that its scripts cannot read.

Answers reach a browser in any order, and each writes its cookies blindly. So no token overwrites
another: each has a cookie of its own, and an answer removes only those that its request showed. A
late answer then adds a stale token beside the good one, and the next refresh sweeps it away.
"""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

# The longest that browsers allow. Each refresh starts it again.
LIFETIME = 400 * 24 * 3600
MOST_LOGINS = 8
MOST_TOKENS = 50

_COOKIE = re.compile(r"([^.]+\.(\d{1,9})\.([0-9a-f]{16})\.[0-9a-f]{16})=([!-~]+)", re.ASCII)


class _Cookie(NamedTuple):
    name: str
    rank: int
    """Above those of the other logins that the browser had when it got this cookie."""
    key: str
    token: str


class Cookies:
    """Those of one request, and the `Set-Cookie` lines that change them.

    A login's tokens share a key, which is no secret. A browser may have several logins for a while.
    """

    def __init__(self, headers: Iterable[str], origin: str) -> None:
        secure = origin.startswith("https:")
        # Servers on different ports of one host share their cookies.
        port = re.search(r":([0-9]{1,5})$", origin)
        self._prefix = f"{'__Host-' if secure else ''}trickhall{port[1] if port else ''}."
        self._attributes = f"Path=/; HttpOnly; SameSite=Strict{'; Secure' if secure else ''}"
        parts = (part.strip() for header in headers for part in header.split(";"))
        found = (_COOKIE.fullmatch(part) for part in parts if part.startswith(self._prefix))
        self._shown = [_Cookie(m[1], int(m[2]), m[3], m[4]) for m in found if m]
        self.changes: list[str] = []

    def logins(self) -> dict[str, list[str]]:
        """Each login's tokens by its key, with the latest first in both."""
        tokens: dict[str, list[str]] = {}
        for cookie in sorted(self._shown, key=lambda cookie: cookie.rank)[::-1]:
            tokens.setdefault(cookie.key, []).append(cookie.token)
        return {key: tokens[key][:MOST_TOKENS] for key in list(tokens)[:MOST_LOGINS]}

    def keep(self, key: str, token: str) -> None:
        rank = max((cookie.rank for cookie in self._shown if cookie.key != key), default=0) + 1
        self.forget(key)
        self._write(f"{self._prefix}{rank}.{key}.{fingerprint(token)}", token, LIFETIME)

    def forget(self, key: str) -> None:
        for cookie in self._shown:
            if cookie.key == key:
                self._write(cookie.name, "", 0)

    def _write(self, name: str, token: str, seconds: int) -> None:
        self.changes.append(f"{name}={token}; Max-Age={seconds}; {self._attributes}")


def fingerprint(token: str) -> str:
    return sha256(f"cookie {token}".encode()).hexdigest()[:16]
