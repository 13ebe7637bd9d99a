"""Players' records."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

import asyncpg
from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.lobby.v1.account_pb2 import Account
from trickhall.api.lobby.v1.profile_pb2 import Profile
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.limits import Limit
from trickhall.runtime.revocations import Reason, refusal_for
from trickhall.runtime.rpc import Call
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal

from .. import refusals
from ..limits import Limits
from ..names.forms import (
    checked_name,
    guest_name,
    is_guest_name,
    name_key,
    name_taken,
    skeletons_of,
)
from ..names.register import NameRegister
from . import holds
from .avatars import AVATAR_COUNT


class Player(NamedTuple):
    id: UUID
    name: str
    avatar: int
    password_hash: str | None
    game_center_id: str | None
    ban_reason: str | None
    unlimited: bool
    created_at: datetime
    ban_until: datetime | None

    def profile(self) -> Profile:
        return Profile(player_id=str(self.id), name=self.name, avatar=self.avatar)

    def account(self) -> Account:
        return Account(
            profile=self.profile(),
            has_password=self.password_hash is not None,
            has_game_center=self.game_center_id is not None,
            created_at=Timestamp(seconds=int(self.created_at.timestamp())),
            banned=self.ban_reason is not None,
        )

    def unless_banned(self) -> "Player":
        if self.ban_reason is not None:
            raise refusals.banned(self.ban_reason, self.ban_until)
        return self

    def spend(self, limit: Limit) -> None:
        if not self.unlimited:
            limit.count(self.id)


_COLUMNS = ", ".join(Player._fields)


def profile_of(row: asyncpg.Record) -> Profile:
    return Profile(player_id=str(row["id"]), name=row["name"], avatar=row["avatar"])


class Players:
    def __init__(self, pool: Pool, limits: Limits) -> None:
        self.names = NameRegister(pool)
        self._pool = pool
        self._limits = limits

    async def caller(self, call: Call) -> Player:
        """Who is calling. A token outlasts a ban or a deletion, so every call comes here."""
        return (await self.caller_even_if_banned(call)).unless_banned()

    async def caller_even_if_banned(self, call: Call) -> Player:
        assert call.caller is not None
        # The gate hears of an ended login a moment later, which a thief could use.
        row = await self._pool.fetchrow(
            f"""SELECT $2::uuid IS NULL OR EXISTS (SELECT FROM sessions WHERE login_id = $2),
                    {_COLUMNS} FROM players WHERE id = $1""",
            *(call.player_id, call.caller.login_id),
        )
        if row is None:
            raise refusals.account_deleted()
        if not row[0]:
            raise refusal_for(Reason.SESSION_ENDED)
        player = Player(*row[1:])
        player.spend(self._limits.calls)
        return player

    async def with_id(self, player_id: UUID) -> Player | None:
        return await self._one(f"SELECT {_COLUMNS} FROM players WHERE id = $1", player_id)

    async def with_name(self, name: str) -> Player | None:
        query = f"SELECT {_COLUMNS} FROM players WHERE name_key = $1"
        return await self._one(query, name_key(name))

    async def with_game_center_id(self, game_center_id: str) -> Player | None:
        query = f"SELECT {_COLUMNS} FROM players WHERE game_center_id = $1"
        return await self._one(query, game_center_id)

    async def profiles(self, ids: Sequence[UUID]) -> list[Profile]:
        query = "SELECT id, name, avatar FROM players WHERE id = ANY($1)"
        found = {row["id"]: profile_of(row) for row in await self._pool.fetch(query, ids)}
        return [found.get(each) or Profile(player_id=str(each), deleted=True) for each in ids]

    async def create(
        self, typed_name: str = "", *, unlimited: bool = False, game_center_id: str | None = None
    ) -> Player:
        if typed_name:
            name = checked_name(typed_name)
            async with self._pool.acquire() as connection, connection.transaction():
                await self.names.claim(connection, name)
                if (player := await _insert(connection, name, unlimited, game_center_id)) is None:
                    raise name_taken(name)
                await self.names.record(connection, [(player.id, name)])
                return player
        while True:
            player = await _insert(self._pool, guest_name(), unlimited, game_center_id)
            if player is None and game_center_id:
                player = await self.with_game_center_id(game_center_id)
            if player is not None:
                return player

    async def update(self, player_id: UUID, typed_name: str | None, avatar: int | None) -> Player:
        name = None if typed_name is None else checked_name(typed_name)
        async with self._changing(player_id) as (connection, player):
            if name is not None:
                await self.names.claim(connection, name, former=player.name)
            changed = player._replace(name=name or player.name, avatar=avatar or player.avatar)
            return await self._store(connection, changed)

    async def take_name_away(self, player_id: UUID, typed_name: str) -> Player:
        """An operator's renaming. The new name may be a reserved or held one, as for staff."""
        name = checked_name(typed_name) if typed_name else None
        async with self._pool.acquire() as connection, connection.transaction():
            return (await self.take_name(connection, player_id, name))[1]

    async def take_name(
        self, connection: Connection, player_id: UUID, name: str | None = None
    ) -> tuple[Player, Player]:
        """Gives the player as they were, and as they now are."""
        player, name = await _locked(connection, player_id), name or guest_name()
        await self.names.claim_for_operator(connection, name, former=player.name)
        lost = skeletons_of(player.name) - skeletons_of(name)
        await holds.hold_name(connection, player_id, lost, holds.Cause.TAKEN_AWAY)
        return player, await self._store(connection, player._replace(name=name))

    async def give_name_back(self, connection: Connection, player_id: UUID, taken: str) -> None:
        """Frees the name. It is theirs again unless they have another, or someone has it."""
        player = await _locked(connection, player_id)
        await holds.free_name(connection, player_id, skeletons_of(taken))
        if is_guest_name(player.name):
            with suppress(Refusal):
                async with connection.transaction():
                    await self.names.claim_for_operator(connection, taken, former=player.name)
                    await self._store(connection, player._replace(name=taken))

    @asynccontextmanager
    async def _changing(self, player_id: UUID) -> AsyncIterator[tuple[Connection, Player]]:
        async with self._pool.acquire() as connection, connection.transaction():
            yield connection, await _locked(connection, player_id)

    async def _store(self, connection: Connection, player: Player) -> Player:
        try:
            await connection.execute(
                "UPDATE players SET name = $2, name_key = $3, avatar = $4 WHERE id = $1",
                *(player.id, player.name, name_key(player.name), player.avatar),
            )
        except asyncpg.UniqueViolationError:
            raise name_taken(player.name) from None
        await self.names.record(connection, [(player.id, player.name)])
        return player

    async def _one(self, query: str, *arguments: object) -> Player | None:
        row = await self._pool.fetchrow(query, *arguments)
        return Player(*row) if row else None


async def _locked(connection: Connection, player_id: UUID) -> Player:
    query = f"SELECT {_COLUMNS} FROM players WHERE id = $1 FOR UPDATE"
    if (row := await connection.fetchrow(query, player_id)) is None:
        raise refusals.player_not_found()
    return Player(*row)


async def _insert(
    database: Pool | Connection, name: str, unlimited: bool, game_center_id: str | None
) -> Player | None:
    row = await database.fetchrow(
        f"""INSERT INTO players (id, name, name_key, avatar, unlimited, game_center_id)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING {_COLUMNS}""",
        *(new_id(), name, name_key(name), 1 + secrets.randbelow(AVATAR_COUNT)),
        *(unlimited, game_center_id),
    )
    return Player(*row) if row else None
