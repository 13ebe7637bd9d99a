"""The log in PostgreSQL: starting a match, loading it, and reading the ended ones in sequence."""

import secrets
from collections.abc import Collection, Mapping
from uuid import UUID

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.runtime.database import Pool
from trickhall.runtime.feeds import NEXT_EPOCH
from trickhall.wire.packing import unpack_log
from trickhall.wire.sealing import KEY_BYTES, seal_on, unsealed

MAX_ENTRIES = 1000
# Keeps a batch within one NATS message.
MAX_BATCH_BYTES = 700_000
MAX_ENTRIES_WITH_COMMITS = 120
SEAL_KEY = "SELECT key FROM seals WHERE name = $1"


class Store:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def start(self, match_id: UUID, commits: list[bytes], *, has_clock: bool) -> None:
        """Does nothing if the id is taken. It needs no lease, since nobody owns a match yet."""
        await self._pool.execute(
            """WITH started AS (
                   INSERT INTO matches (match_id, has_clock) VALUES ($1, $2)
                   ON CONFLICT DO NOTHING RETURNING match_id
               )
               INSERT INTO commits SELECT match_id, version, body
               FROM started, unnest($3::bytea[]) WITH ORDINALITY AS first (body, version)""",
            match_id,
            has_clock,
            commits,
        )

    async def exists(self, match_id: UUID) -> bool:
        return bool(
            await self._pool.fetchval("SELECT 1 FROM matches WHERE match_id = $1", match_id)
        )

    async def load(self, match_id: UUID) -> list[bytes]:
        """A match's commits in order, whether or not it has ended; none if there is no match."""
        (row,) = await self._pool.fetch(
            """SELECT (SELECT log FROM matches JOIN entries USING (sequence) WHERE match_id = $1),
                      ARRAY(SELECT body FROM commits WHERE match_id = $1 ORDER BY version)""",
            match_id,
        )
        packed, bodies = row
        if packed is None:
            return list(bodies)
        log = unpack_log(packed)
        if seal := seal_on(log):
            log = unsealed(log, await self._pool.fetchval(SEAL_KEY, seal))
        return [commit.SerializeToString() for commit in log.commits]

    async def summary(self, match_id: UUID) -> stored.MatchSummary | None:
        """As it was logged. None unless the match has ended."""
        query = "SELECT body FROM matches JOIN entries USING (sequence) WHERE match_id = $1"
        body = await self._pool.fetchval(query, match_id)
        return None if body is None else stored.LogEntry.FromString(body).ended

    async def make_seal(self, name: str, *, is_open: bool = False) -> None:
        """A seal keeps its first key, and never closes again."""
        conflict = "(name) DO UPDATE SET is_open = true" if is_open else "DO NOTHING"
        await self._pool.execute(
            f"INSERT INTO seals (name, key, is_open) VALUES ($1, $2, $3) ON CONFLICT {conflict}",
            *(name, secrets.token_bytes(KEY_BYTES), is_open),
        )

    async def open_seals(self, names: Collection[str]) -> dict[str, bytes]:
        """The key of each that is open."""
        query = "SELECT name, key FROM seals WHERE name = ANY($1) AND is_open"
        return {row["name"]: row["key"] for row in await self._pool.fetch(query, list(names))}

    async def matches_on_the_clock(self, shards: Collection[int]) -> list[UUID]:
        rows = await self._pool.fetch(
            """SELECT match_id FROM matches
               WHERE shard_of(match_id) = ANY($1) AND sequence IS NULL AND has_clock""",
            list(shards),
        )
        return [row["match_id"] for row in rows]

    async def open_matches(self, after: UUID, limit: int) -> list[tuple[UUID, bytes, bytes]]:
        """Matches in progress in order of id, each with its first and its latest commit."""
        rows = await self._pool.fetch(
            """SELECT m.match_id, body, (SELECT body FROM commits WHERE match_id = m.match_id
                                         ORDER BY version DESC LIMIT 1)
               FROM matches AS m JOIN commits ON commits.match_id = m.match_id AND version = 1
               WHERE sequence IS NULL AND m.match_id > $1 ORDER BY m.match_id LIMIT $2""",
            after,
            limit,
        )
        return [(match_id, first, latest) for match_id, first, latest in rows]

    async def ended_among(self, match_ids: Collection[UUID]) -> dict[UUID, bool]:
        """Whether each has ended, for those that exist."""
        query = """SELECT match_id, sequence IS NOT NULL AS ended FROM matches
                   WHERE match_id = ANY($1)"""
        rows = await self._pool.fetch(query, match_ids)
        return {row["match_id"]: row["ended"] for row in rows}

    async def void(self, entries: Mapping[UUID, stored.LogEntry], *, undo: bool = False) -> int:
        """Appends the entry of each ended match that it changes, and counts them.

        They are consecutive, so that ranking can rate again once for all of them.
        """
        (row,) = await self._pool.fetch(
            """WITH struck AS (
                   UPDATE matches SET voided = NOT $3
                   FROM unnest($1::uuid[], $2::bytea[]) AS entry (id, body)
                   WHERE match_id = id AND sequence IS NOT NULL AND voided = $3 RETURNING id, body
               ), head AS (
                   UPDATE log_head SET sequence = sequence + (SELECT count(*) FROM struck)
                   RETURNING sequence
               ), appended AS (
                   INSERT INTO entries (sequence, body)
                   SELECT sequence + 1 - row_number() OVER (ORDER BY id DESC), body
                   FROM head, struck
               )
               SELECT count(*) FROM struck""",
            list(entries),
            [entry.SerializeToString() for entry in entries.values()],
            undo,
        )
        return int(row["count"])

    async def head(self) -> tuple[int, int]:
        """The log's epoch and its last sequence number."""
        ((epoch, sequence),) = await self._pool.fetch("SELECT epoch, sequence FROM log_head")
        return epoch, sequence

    async def begin_epoch(self) -> None:
        await self._pool.execute(f"UPDATE log_head SET epoch = {NEXT_EPOCH}")

    async def read_log(
        self, after: int, limit: int = MAX_ENTRIES, *, with_commits: bool
    ) -> stored.LogBatch:
        rows = await self._pool.fetch(
            """SELECT head.epoch, entry.* FROM log_head AS head LEFT JOIN (
                   SELECT sequence, body, CASE WHEN $3 THEN log END FROM entries
                   WHERE sequence > $1 ORDER BY sequence LIMIT $2
               ) AS entry ON true ORDER BY entry.sequence""",
            min(after, 2**63 - 1),
            min(limit, MAX_ENTRIES_WITH_COMMITS if with_commits else MAX_ENTRIES),
            with_commits,
        )
        batch = stored.LogBatch(epoch=rows[0]["epoch"])
        size = 0
        for _, sequence, body, packed in rows:
            if sequence is None or size > MAX_BATCH_BYTES:
                break
            entry = batch.entries.add(sequence=sequence)
            size += entry.MergeFromString(body)
            if packed is not None:
                size += unpack_log(packed, entry.log).ByteSize()
        return batch
