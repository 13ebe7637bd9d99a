"""A player's login: where it is kept, and how its tokens stay fresh."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

from trickhall.api.lobby.v1 import account_pb2 as pb

if TYPE_CHECKING:
    from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceAsyncStub

# The share of an access token's life after which it is replaced.
REFRESH_AT = 0.8


class LoginStore:
    """Keeps a login in memory, and tells `on_change` of each new one so that it can be saved.

    A subclass can keep it where several programs share it.
    """

    def __init__(
        self,
        login: pb.Login | None = None,
        on_change: Callable[[pb.Login | None], object] | None = None,
    ) -> None:
        self._login = login
        self._on_change = on_change
        self._lock = asyncio.Lock()

    def load(self) -> pb.Login | None:
        return self._login

    def save(self, login: pb.Login | None) -> None:
        self._login = login
        if self._on_change:
            self._on_change(login)

    def locked(self) -> AbstractAsyncContextManager[object]:
        """Held from loading a refresh token to saving its successor."""
        return self._lock


class Session:
    """The `Credentials` of a `Client`. `accounts` is a stub that sends no token."""

    def __init__(
        self, accounts: "AccountServiceAsyncStub", store: LoginStore, device_name: str = ""
    ) -> None:
        self.store = store
        self.login = store.load()
        self._accounts = accounts
        self._device_name = device_name
        # A stored token's age is unknown, so it is used until the server refuses it.
        self._refresh_at = float("inf")

    def adopt(self, login: pb.Login | None) -> None:
        self.store.save(login)
        self.login = login
        if login is not None:
            lifetime = login.access_token_lifetime.ToSeconds()
            self._refresh_at = time.time() + lifetime * REFRESH_AT

    async def switch_to(self, login: pb.Login | None) -> None:
        """Waits out a refresh of the login before, whose answer would take this one's place."""
        async with self.store.locked():
            self.adopt(login)

    def latest(self) -> pb.Login | None:
        """Our player's newest login, which another program on the same store may have made."""
        stored = self.store.load()
        if stored and self.login and stored.player_id == self.login.player_id:
            return stored
        return None

    async def token(self) -> str | None:
        if self.login and time.time() > self._refresh_at:
            await self.renew(self.login.access_token)
        return self.login.access_token if self.login else None

    async def renew(self, refused: str) -> bool:
        async with self.store.locked():
            if self.login and self.login.access_token != refused:
                return True
            # With a challenge, a request that arrives long after we gave it up does no harm.
            request = pb.RefreshRequest(challenge="", device_name=self._device_name)
            while latest := self.latest():
                request.refresh_token = latest.refresh_token
                answer = await self._accounts.Refresh(request)
                if answer.HasField("login"):
                    self.adopt(answer.login)
                    return True
                request.challenge = answer.challenge
            return False
