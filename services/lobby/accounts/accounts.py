"""Signing in, and the recent proof that a change to an account needs."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

import asyncpg
from grpc import StatusCode

from trickhall.api.lobby.v1.account_pb2 import Account
from trickhall.api.lobby.v1.sign_in_pb2 import SignInWithRequest, SignInWithResponse
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.revocations import Reason, refusal_for
from trickhall.runtime.rpc import Call
from trickhall.wire.refusal import Refusal

from ..players.players import Player, Players
from ..refusals import account_deleted
from ..requests import request_key
from . import codes
from .credentials import Credentials
from .evidence import Evidence, Identity
from .logins import Logins
from .refusals import session_ended, while_signed_in
from .signing import PlayerKeys
from .ways_in import WaysIn, owner_of, refuse_if_held

PROOF_LIFE = timedelta(minutes=10)
NOBODY = UUID(int=0)


@dataclass(frozen=True)
class Accounts:
    pool: Pool
    keys: PlayerKeys
    players: Players
    logins: Logins
    ways_in: WaysIn
    credentials: Credentials
    public_url: str

    async def sign_in(self, request: SignInWithRequest, call: Call) -> SignInWithResponse:
        secret = self.secret_of(request.request_id, request.credential.SerializeToString())
        try:
            evidence = await self.credentials.check(request.credential, call)
            return await self.admit(evidence, secret, request.device_name, request.even_if_banned)
        except Refusal:
            # An earlier try at this call may have used the credential up.
            if (opened := await self.logins.just_opened(secret)) is None:
                raise
            code = await codes.recovery_code_from(self.pool, secret)
            return await self._signed_in(opened, secret, code)

    async def admit(
        self, evidence: Evidence, secret: bytes, device_name: str, even_if_banned: bool
    ) -> SignInWithResponse:
        player_id = evidence.player_id
        if not even_if_banned:
            (await self._player(player_id)).unless_banned()
        async with self.logins.locked(player_id) as connection:
            recovery_code = await self._use(connection, evidence, secret)
            if evidence.code_kind == codes.Kind.RESET:
                await self.ways_in.remove_all(connection, player_id)
            if evidence.code_kind in (codes.Kind.RECOVERY, codes.Kind.RESET):
                await self.logins.end(connection, player_id)
            opened = await self.logins.open(connection, player_id, secret, device_name)
        return await self._signed_in(opened, secret, recovery_code)

    async def require_proof(
        self, call: Call, evidence: Evidence | None = None, secret: bytes = b""
    ) -> None:
        if evidence and evidence.player_id != call.player_id:
            message = "that belongs to another account"
            raise Refusal(StatusCode.PERMISSION_DENIED, "OTHER_ACCOUNT", message)
        async with self.changing(call, evidence, secret):
            pass

    async def has_proved_by(self, call: Call, secret: bytes) -> bool:
        query = "SELECT proved_by = sha256($2) FROM sessions WHERE login_id = $1"
        return bool(await self.pool.fetchval(query, login_of(call), secret))

    @asynccontextmanager
    async def changing(
        self, call: Call, evidence: Evidence | None = None, secret: bytes = b""
    ) -> AsyncIterator[Connection]:
        """Locks the account of a caller who has a recent proof, brings one, or cannot have one."""
        assert call.caller is not None
        async with self.logins.locked(call.player_id) as connection:
            recent = await self.check_login(connection, call)
            if evidence:
                with while_signed_in():
                    await self._use(connection, evidence, secret)
            elif not recent and await self.ways_in.can_sign_in(connection, call.player_id):
                message = "confirm that it is you first, with one of your ways in"
                raise Refusal(StatusCode.PERMISSION_DENIED, "PROOF_NEEDED", message)
            # A guest who adds a first way in has just shown it.
            if evidence or not recent:
                await connection.execute(
                    """UPDATE sessions SET proved_at = now(), proved_by = sha256($2)
                       WHERE login_id = $1""",
                    *(call.caller.login_id, secret),
                )
            yield connection

    async def check_login(self, connection: Connection, call: Call) -> bool:
        """Refuses a login that ended while its call waited. Tells if it has a recent proof."""
        assert call.caller is not None
        if call.caller.login_id is None:
            return False
        query = "SELECT coalesce(now() - proved_at < $2, false) FROM sessions WHERE login_id = $1"
        if (recent := await connection.fetchval(query, call.caller.login_id, PROOF_LIFE)) is None:
            raise session_ended()
        return bool(recent)

    async def link(self, connection: Connection, player_id: UUID, identity: Identity) -> None:
        owner = await owner_of(connection, identity)
        if owner is None:
            await refuse_if_held(connection, identity)
            try:
                await self.ways_in.add(connection, player_id, identity)
            except asyncpg.UniqueViolationError:
                raise _identity_taken() from None
        elif owner != player_id:
            raise _identity_taken()

    async def issue_reset(self, player_id: UUID, request_id: str) -> str:
        secret = self.secret_of(request_id, player_id.bytes)
        async with self.logins.locked(player_id) as connection:
            return await codes.issue(connection, codes.Kind.RESET, player_id, secret)

    async def describe(self, player_id: UUID) -> Account:
        return await self.ways_in.describe(await self._player(player_id))

    def secret_of(self, request_id: str, *parts: bytes) -> bytes:
        """What a call's codes and tokens derive from, so that its retries give the same ones."""
        key = request_key(NOBODY, request_id)
        return self.keys.derive(key, *parts) if key else secrets.token_bytes(32)

    def own_secret(self, call: Call, request_id: str) -> bytes:
        assert call.caller is not None
        login_id = call.caller.login_id or NOBODY
        return self.secret_of(request_id, call.player_id.bytes, login_id.bytes)

    async def clear_out(self) -> None:
        await self.pool.execute("DELETE FROM ceremonies WHERE expires_at < now()")
        await self.pool.execute("DELETE FROM codes WHERE expires_at < now()")
        await self.logins.expire(self.ways_in.issuers)

    async def _use(self, connection: Connection, evidence: Evidence, secret: bytes) -> str:
        """Gives the recovery code that takes the place of a used one."""
        await evidence.use(connection)
        if evidence.code_kind != codes.Kind.RECOVERY:
            return ""
        return await self.ways_in.replace_recovery_code(connection, evidence.player_id, secret)

    async def _signed_in(
        self, opened: asyncpg.Record, secret: bytes, recovery_code: str
    ) -> SignInWithResponse:
        return SignInWithResponse(
            login=await self.logins.login_of(opened, secret),
            account=await self.describe(opened["player_id"]),
            recovery_code=recovery_code,
        )

    async def _player(self, player_id: UUID) -> Player:
        if (player := await self.players.with_id(player_id)) is None:
            raise account_deleted()
        return player


def login_of(call: Call) -> UUID:
    """The last release's tokens name no login, and a refresh gives one that does."""
    if call.caller is None or call.caller.login_id is None:
        raise refusal_for(Reason.TOKEN_INVALID)
    return call.caller.login_id


def _identity_taken() -> Refusal:
    message = "that already signs in to another account"
    return Refusal(StatusCode.ALREADY_EXISTS, "IDENTITY_TAKEN", message)
