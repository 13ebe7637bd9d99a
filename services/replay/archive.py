"""Reads the archive: one match by its id, or many in the order of their ending."""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from typing import NamedTuple, Self
from uuid import UUID

from asyncpg import Record
from grpc import StatusCode

from trickhall.api.events.v1.events_pb2 import MatchVoided
from trickhall.api.game.v1.match_pb2 import MODE_CONTEST
from trickhall.runtime.database import Pool
from trickhall.runtime.feeds import LOG_FEED
from trickhall.wire.refusal import Refusal, bad_request

FOREVER = 2**63 - 1
ADMITTED = "($1::uuid IS NULL OR $1 = ANY(players)) AND mode = ANY($2) AND game = ANY($3)"
"""SQL for a search's player, modes and games, where no index need answer it."""

_CURSOR = struct.Struct(">iqqq")


class Search(NamedTuple):
    player_id: UUID | None
    modes: Sequence[int]
    games: Sequence[int]
    since_ms: int
    until_ms: int
    after_sequence: int = -FOREVER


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
        query = f"SELECT {match_columns(with_log)} FROM matches WHERE match_id = $1"
        return await self._pool.fetchrow(query, match_id)

    async def position(self) -> tuple[int, int]:
        """The log's epoch, and the last of its entries that has taken effect."""
        query = "SELECT epoch, sequence FROM feed_positions WHERE name = $1"
        epoch, head = await self._pool.fetchrow(query, LOG_FEED.name) or (1, 0)
        return epoch, head

    async def contests_naming(self, text: str, player_id: UUID, since_ms: int) -> list[bytes]:
        """The summaries of those of a player's contest matches that hold this text."""
        # Release 0.1 files them under mode 0.
        rows = await self._pool.fetch(
            """SELECT summary FROM histories JOIN matches USING (sequence)
               WHERE player_id = $1 AND histories.mode IN (0, $2) AND histories.ended_ms >= $3
                   AND position($4::bytea IN summary) > 0""",
            *(player_id, MODE_CONTEST, since_ms, text.encode()),
        )
        return [row["summary"] for row in rows]

    async def cursor(self, text: str, field: str, *, newest_first: bool) -> Cursor:
        """The cursor that a caller sent back, or with no text a new one, before every match."""
        epoch, head = await self.position()
        if not text:
            return Cursor(epoch, head, FOREVER if newest_first else -FOREVER, 0)
        try:
            cursor = Cursor(*_CURSOR.unpack(urlsafe_b64decode(text)))
        except (ValueError, struct.error):
            raise bad_request(f"{field} is not one that this service gave") from None
        if cursor.epoch != epoch or cursor.head > head:
            raise archive_restored()
        return cursor

    async def page(
        self, search: Search, cursor: Cursor, size: int, *, newest_first: bool, with_log: bool
    ) -> list[Record]:
        direction = "DESC" if newest_first else "ASC"
        first_few = f"ORDER BY ended_ms {direction}, sequence {direction} LIMIT {size:d}"
        keys, arguments = _keys(search, cursor, newest_first, first_few)
        query = f"""SELECT {match_columns(with_log)} FROM matches
                    WHERE sequence = ANY(ARRAY(SELECT sequence FROM {keys} {first_few}))
                    {first_few}"""
        return await self._pool.fetch(query, *arguments)

    async def count_after(self, search: Search, cursor: Cursor) -> int:
        keys, arguments = _keys(search, cursor, newest_first=False)
        return int(await self._pool.fetchval(f"SELECT count(*) FROM {keys}", *arguments))

    async def later_part(self, search: Search, sequence: int) -> Search:
        """Narrowed to the matches after a sequence number, and so to the times that they have.

        It goes back to the first match of any deleted player in them, whose alias tells which that
        was. Otherwise the caller would have one person under an id and under an alias.
        """
        query = """SELECT min(ended_ms + 0), min(alias) / 4 FROM matches
                   LEFT JOIN unnest(former_players) AS alias ON alias > 0 WHERE sequence > $1"""
        while True:
            ((earliest, first),) = await self._pool.fetch(query, sequence)
            if first is None or first > sequence:
                break
            sequence = first - 1
        since_ms = max(search.since_ms, FOREVER if earliest is None else earliest)
        return search._replace(since_ms=since_ms, after_sequence=sequence)

    async def voids(self, search: Search, through_sequence: int) -> list[MatchVoided]:
        rows = await self._pool.fetch(
            f"""SELECT match_id::text, void_reason AS reason FROM matches
                WHERE {ADMITTED} AND ended_ms >= $4 AND ended_ms < $5
                    AND voided AND sequence <= $6""",
            *(search.player_id, search.modes, search.games, search.since_ms, search.until_ms),
            through_sequence,
        )
        return [MatchVoided(**row) for row in rows]

    async def count_unreadable(self) -> int:
        return int(await self._pool.fetchval("SELECT count(*) FROM matches WHERE unreadable"))


def archive_restored() -> Refusal:
    message = "the archive has gone back to a backup since this began; start again"
    return Refusal(StatusCode.FAILED_PRECONDITION, "ARCHIVE_RESTORED", message)


def match_columns(with_log: bool) -> str:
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
    arguments: list[object] = [search.modes, search.games, *low, *high]
    arguments += cursor.head, search.after_sequence
    source = "matches WHERE"
    if search.player_id is not None:
        source = "histories WHERE player_id = $9 AND"
        arguments.append(search.player_id)
    # `+ 0` keeps the planner from answering by the primary key.
    keys = f"""unnest($1::smallint[]) AS wanted_mode, unnest($2::smallint[]) AS wanted_game,
        LATERAL (
            SELECT ended_ms, sequence FROM {source} mode = wanted_mode AND game = wanted_game
            AND (ended_ms, sequence) > ($3, $4) AND (ended_ms, sequence) < ($5, $6)
            AND sequence + 0 <= $7 AND sequence + 0 > $8 {first_few}
        ) AS found"""
    return keys, arguments
