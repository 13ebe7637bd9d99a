"""Reads the archive: one match by its id, or many in the order of their ending."""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from typing import NamedTuple, Self
from uuid import UUID

from asyncpg import Record
from grpc import StatusCode

from trickhall.runtime.database import Pool
from trickhall.runtime.feeds import LOG_FEED
from trickhall.wire.refusal import Refusal, bad_request

FOREVER = 2**63 - 1

_CURSOR = struct.Struct(">iqqq")


class Search(NamedTuple):
    player_id: UUID | None
    modes: Sequence[int]
    games: Sequence[int]
    since_ms: int
    until_ms: int


class Cursor(NamedTuple):
    """A place among the matches that the archive held at one moment: those up to `head`."""

    epoch: int
    head: int
    ended_ms: int
    sequence: int

    def after(self, row: Record) -> Self:
        return self._replace(ended_ms=row["ended_ms"], sequence=row["sequence"])

    def __str__(self) -> str:
        return urlsafe_b64encode(_CURSOR.pack(*self)).decode()


class Archive:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def find(self, match_id: UUID, *, with_log: bool) -> Record | None:
        query = f"SELECT {_columns(with_log)} FROM matches WHERE match_id = $1"
        return await self._pool.fetchrow(query, match_id)

    async def cursor(self, text: str, field: str, *, newest_first: bool) -> Cursor:
        """The cursor that a caller sent back, or with no text a new one, before every match."""
        query = "SELECT epoch, sequence FROM feed_positions WHERE name = $1"
        epoch, head = await self._pool.fetchrow(query, LOG_FEED.name) or (1, 0)
        if not text:
            return Cursor(epoch, head, FOREVER if newest_first else -FOREVER, 0)
        try:
            cursor = Cursor(*_CURSOR.unpack(urlsafe_b64decode(text)))
        except (ValueError, struct.error):
            raise bad_request(f"{field} is not one that this service gave") from None
        if cursor.epoch != epoch or cursor.head > head:
            message = "the archive has gone back to a backup since this began; start again"
            raise Refusal(StatusCode.FAILED_PRECONDITION, "ARCHIVE_RESTORED", message)
        return cursor

    async def page(
        self, search: Search, cursor: Cursor, size: int, *, newest_first: bool, with_log: bool
    ) -> list[Record]:
        direction = "DESC" if newest_first else "ASC"
        first_few = f"ORDER BY ended_ms {direction}, sequence {direction} LIMIT {size:d}"
        keys, arguments = _keys(search, cursor, newest_first, first_few)
        query = f"""SELECT {_columns(with_log)} FROM matches
                    WHERE sequence = ANY(ARRAY(SELECT sequence FROM {keys} {first_few}))
                    {first_few}"""
        return await self._pool.fetch(query, *arguments)

    async def count_after(self, search: Search, cursor: Cursor) -> int:
        keys, arguments = _keys(search, cursor, newest_first=False)
        return int(await self._pool.fetchval(f"SELECT count(*) FROM {keys}", *arguments))

    async def count_unreadable(self) -> int:
        return int(await self._pool.fetchval("SELECT count(*) FROM matches WHERE unreadable"))


def _columns(with_log: bool) -> str:
    log = "log" if with_log else "CASE WHEN unreadable THEN log END AS log"
    filing = "sequence, voided, void_reason, former_players"
    return f"{filing}, ended_ms, mode, unreadable, players, summary, {log}"


def _keys(
    search: Search, cursor: Cursor, newest_first: bool, first_few: str = ""
) -> tuple[str, list[object]]:
    """SQL for the matches past a cursor, as a range of an index for each mode and game."""
    place = cursor.ended_ms, cursor.sequence
    low, high = (search.since_ms, 0), (search.until_ms, 0)
    low, high = (low, min(high, place)) if newest_first else (max(low, place), high)
    arguments: list[object] = [search.modes, search.games, *low, *high, cursor.head]
    source = "matches WHERE"
    if search.player_id is not None:
        source = "histories WHERE player_id = $8 AND"
        arguments.append(search.player_id)
    # `+ 0` keeps the planner from answering by the primary key.
    keys = f"""unnest($1::smallint[]) AS wanted_mode, unnest($2::smallint[]) AS wanted_game,
        LATERAL (
            SELECT ended_ms, sequence FROM {source} mode = wanted_mode AND game = wanted_game
            AND (ended_ms, sequence) > ($3, $4) AND (ended_ms, sequence) < ($5, $6)
            AND sequence + 0 <= $7 {first_few}
        ) AS found"""
    return keys, arguments
