"""Players' records."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

import asyncpg
from google.protobuf.timestamp_pb2 import Timestamp
from grpc import StatusCode

from trickhall.api.lobby.v1.account_pb2 import Account
from trickhall.api.lobby.v1.profile_pb2 import Profile
from trickhall.runtime.database import Pool
from trickhall.runtime.limits import Limit
from trickhall.runtime.rpc import Call
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal

from . import refusals
from .avatars import AVATAR_COUNT
from .limits import Limits
from .names import checked_name, guest_name, name_key


class Player(NamedTuple):
    id: UUID
    name: str
    avatar: int
    password_hash: str | None
    game_center_id: str | None
    ban_reason: str | None
    unlimited: bool
    created_at: datetime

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

    def in_good_standing(self) -> "Player":
        if self.ban_reason is not None:
            raise refusals.banned(self.ban_reason)
        return self

    def spend(self, limit: Limit) -> None:
        if not self.unlimited:
            limit.count(self.id)


_COLUMNS = ", ".join(Player._fields)


def profile_of(row: asyncpg.Record) -> Profile:
    return Profile(player_id=str(row["id"]), name=row["name"], avatar=row["avatar"])


class Players:
    def __init__(self, pool: Pool, limits: Limits) -> None:
        self._pool = pool
        self._limits = limits

    async def caller(self, call: Call) -> Player:
        """Who is calling. A token outlasts a ban or a deletion, so every call comes here."""
        return (await self.caller_even_if_banned(call)).in_good_standing()

    async def caller_even_if_banned(self, call: Call) -> Player:
        if (player := await self.with_id(call.player_id)) is None:
            raise refusals.account_deleted()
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
        while True:
            name = checked_name(typed_name) if typed_name else guest_name()
            player = await self._one(
                f"""INSERT INTO players (id, name, name_key, avatar, unlimited, game_center_id)
                    VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING {_COLUMNS}""",
                *(new_id(), name, name_key(name), 1 + secrets.randbelow(AVATAR_COUNT)),
                *(unlimited, game_center_id),
            )
            if player is None and game_center_id:
                player = await self.with_game_center_id(game_center_id)
            if player is not None:
                return player
            if typed_name:
                raise _name_taken(name)

    async def update(self, player_id: UUID, typed_name: str | None, avatar: int | None) -> Player:
        name = None if typed_name is None else checked_name(typed_name)
        with _refusing_duplicates(_name_taken(name or "")):
            player = await self._one(
                f"""UPDATE players SET name = coalesce($2, name), name_key = coalesce($3, name_key),
                    avatar = coalesce($4, avatar) WHERE id = $1 RETURNING {_COLUMNS}""",
                *(player_id, name, name and name_key(name), avatar),
            )
        if player is None:
            raise refusals.player_not_found()
        return player

    async def link_game_center(self, player_id: UUID, game_center_id: str) -> Player:
        message = "this account is tied to another Game Center player"
        already_linked = Refusal(StatusCode.ALREADY_EXISTS, "ALREADY_LINKED", message)
        with _refusing_duplicates(already_linked):
            player = await self._one(
                f"""UPDATE players SET game_center_id = $2
                    WHERE id = $1 AND coalesce(game_center_id, $2) = $2 RETURNING {_COLUMNS}""",
                *(player_id, game_center_id),
            )
        if player is None:
            raise already_linked
        return player

    async def _one(self, query: str, *arguments: object) -> Player | None:
        row = await self._pool.fetchrow(query, *arguments)
        return Player(*row) if row else None


def _name_taken(name: str) -> Refusal:
    return Refusal(StatusCode.ALREADY_EXISTS, "NAME_TAKEN", f"the name {name} is taken")


@contextmanager
def _refusing_duplicates(refusal: Refusal) -> Iterator[None]:
    try:
        yield
    except asyncpg.UniqueViolationError:
        raise refusal from None
