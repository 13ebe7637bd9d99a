"""Checks any kind of credential, within the limits on guessing."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from trickhall.api.lobby.v1.sign_in_pb2 import Credential
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.rpc import Call
from trickhall.wire.refusal import bad_request

from ..limits import Limits
from ..names.forms import name_key
from ..players.players import Player
from ..refusals import not_now
from . import codes, sign_in_names
from .evidence import Evidence, Identity
from .game_center import GameCenter
from .passkeys import Passkeys
from .passwords import Passwords
from .providers import Providers
from .refusals import unproven
from .ways_in import GAME_CENTER, WaysIn


@dataclass(frozen=True)
class Credentials:
    pool: Pool
    limits: Limits
    ways_in: WaysIn
    passwords: Passwords
    passkeys: Passkeys
    providers: Providers
    game_center: GameCenter | None

    async def check(self, credential: Credential, call: Call, of: Player | None = None) -> Evidence:
        """With `of`, a password is that player's and needs no name."""
        address = self.limits.address_of(call)
        self.limits.sign_ins_by_address.count(address)
        match credential.WhichOneof("kind"):
            case "password" if of:
                return await self.check_own_password(of, credential.password.password, call)
            case "password":
                name, password = credential.password.name, credential.password.password
                with self._guessing_password(hash(name_key(name)), address):
                    holders = await sign_in_names.holders(self.pool, name)
                    complaint = "that name and password do not match"
                    return await self._check_password(holders, password, complaint)
            case "passkey_json":
                return await self.passkeys.check(credential.passkey_json)
            case "code":
                with self.limits.wrong_sign_in_codes.count_refusals(address, "WRONG_CODE"):
                    return await codes.check(self.pool, credential.code)
        return await self.ways_in.evidence_of(await self.identify(credential))

    async def check_own_password(self, player: Player, password: str, call: Call) -> Evidence:
        # Counted apart from guesses at the name, by which a stranger could otherwise stop this.
        with self._guessing_password(player.id, self.limits.address_of(call)):
            holder = [(player.id, player.password_hash)]
            return await self._check_password(holder, password, "the password is wrong")

    async def identify(self, credential: Credential) -> Identity:
        """Who a provider or Game Center vouches for."""
        if credential.HasField("provider"):
            return await self.providers.identify(credential.provider)
        if not credential.HasField("game_center"):
            raise bad_request("credential is missing, or of a kind that this call does not take")
        if self.game_center is None:
            raise not_now("GAME_CENTER_OFF", "this server does not offer Game Center sign-in")
        team_player_id = await self.game_center.verify(credential.game_center)
        return Identity(GAME_CENTER, team_player_id, "Game Center")

    async def _check_password(
        self, holders: Sequence[tuple[UUID, str | None]], password: str, complaint: str
    ) -> Evidence:
        hashes = [hashed for _, hashed in holders] or [None]
        matches = await asyncio.gather(*(self.passwords.matches(each, password) for each in hashes))
        if not any(matches):
            raise unproven("WRONG_PASSWORD", complaint)
        player_id, hashed = holders[matches.index(True)]

        async def use(connection: Connection) -> None:
            query = "SELECT password_hash FROM players WHERE id = $1"
            if await connection.fetchval(query, player_id) != hashed:
                raise unproven("WRONG_PASSWORD", complaint)

        return Evidence(player_id, use)

    @contextmanager
    def _guessing_password(self, whose: object, address: str) -> Iterator[None]:
        """One address runs out of guesses long before it can lock the owner out elsewhere."""
        with (
            self.limits.wrong_passwords_by_name_and_address.count_refusals(
                (whose, address), "WRONG_PASSWORD"
            ),
            self.limits.wrong_passwords_by_name.count_refusals(whose, "WRONG_PASSWORD"),
        ):
            yield
