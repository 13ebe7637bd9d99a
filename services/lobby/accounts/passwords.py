"""Argon2id, on threads of its own so that play goes on meanwhile."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from grpc import StatusCode

from trickhall.wire.refusal import Refusal, rate_limited

SHORTEST, LONGEST = 8, 256
THREADS = 2
MAX_WAITING = 200

T = TypeVar("T")


class Passwords:
    def __init__(self) -> None:
        self._hasher = PasswordHasher(time_cost=2, memory_cost=19 << 10, parallelism=1)
        self._threads = ThreadPoolExecutor(THREADS, "passwords")
        self._waiting = 0

    async def hash(self, password: str, salt: bytes) -> str:
        if not SHORTEST <= len(normalize("NFC", password)) <= LONGEST:
            message = f"a password has {SHORTEST} to {LONGEST} characters"
            raise Refusal(StatusCode.INVALID_ARGUMENT, "PASSWORD_INVALID", message)
        return await self._run(lambda: self._hasher.hash(normalize("NFKC", password), salt=salt))

    async def matches(self, password_hash: str | None, password: str) -> bool:
        """Takes as long when there is no hash, so that timing does not tell who has one."""
        try:
            return await self._run(
                lambda: self._hasher.verify(
                    password_hash or self._decoy, normalize("NFKC", password)
                )
            )
        except VerifyMismatchError:
            return False

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    @cached_property
    def _decoy(self) -> str:
        return self._hasher.hash(secrets.token_hex())

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise rate_limited("too many passwords are being checked just now", 2)
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1
