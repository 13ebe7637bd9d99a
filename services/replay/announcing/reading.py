"""Reads announcements, with each match as the archive has it now."""

from collections.abc import Collection, Sequence

from asyncpg import Record

from trickhall.api.replay.v1.results_pb2 import Announcement
from trickhall.runtime.database import Pool

from ..archive import ADMITTED, Search, match_columns
from ..rows import fill_match
from ..seals import Seals, cover
from .elsewhere import Tournaments
from .events import MATCH_ENDED, MATCH_OPENED, STREAMED, TOURNAMENT_FINISHED, field_of

_FROM = "FROM announcements AS told LEFT JOIN matches USING (match_id)"


class Announcements:
    def __init__(self, pool: Pool, seals: Seals, tournaments: Tournaments) -> None:
        self._tournaments = tournaments
        self._pool = pool
        self._seals = seals

    async def head(self) -> int:
        return await self._pool.fetchval("SELECT max(number) FROM announcements") or 0

    async def streamed(
        self, search: Search, after: int, last: int, size: int, *, with_logs: bool
    ) -> tuple[dict[int, Announcement], int]:
        """By number, the first that a search admits in a range; and how far that has gone."""
        rows = await self._pool.fetch(
            f"""SELECT {_columns(with_logs)} {_FROM}
                WHERE (match_id IS NULL OR {ADMITTED}) AND event = ANY($8)
                    AND coalesce(ended_ms, floor(extract(epoch FROM at) * 1000)::bigint)
                        <@ int8range($4, $5)
                    AND number > $6 AND number <= $7
                ORDER BY number LIMIT $9""",
            *(search.player_id, search.modes, search.games),
            *(search.since_ms, max(search.since_ms, search.until_ms)),
            *(after, last, STREAMED, size),
        )
        # A tournament may be large, so it ends a batch.
        ends = (n for n, row in enumerate(rows, 1) if row["event"] == TOURNAMENT_FINISHED)
        size = next(ends, size)
        reached = rows[size - 1]["number"] if len(rows) >= size else last
        return await self._whole(rows[:size], with_logs), reached

    async def numbered(self, numbers: Collection[int]) -> dict[int, Announcement]:
        """Without those whose subject a restore has taken away."""
        query = f"""SELECT {_columns(False)} {_FROM}
                    WHERE number = ANY($1) AND (match_id IS NULL OR sequence IS NOT NULL)"""
        return await self._whole(await self._pool.fetch(query, numbers), False)

    async def _whole(self, rows: Sequence[Record], with_logs: bool) -> dict[int, Announcement]:
        found, open_matches = {}, []
        for row in rows:
            announcement = found[row["number"]] = Announcement(id=row["id"], at=row["at"])
            part = getattr(announcement, field_of(row["event"]))
            if row["event"] == TOURNAMENT_FINISHED:
                if final := await self._tournaments.final(row["body"]):
                    part.CopyFrom(final)
                else:
                    del found[row["number"]]
                continue
            if row["event"] not in (MATCH_ENDED, MATCH_OPENED):
                part.MergeFromString(row["body"])
                continue
            fill_match(part, row, with_log=with_logs)
            # Its cards come with its opening alone, however late this is read.
            if row["was_sealed"]:
                cover(part)
            else:
                open_matches.append(part)
        await self._seals.resolve(open_matches, exactly=True)
        return found


def _columns(with_logs: bool) -> str:
    return f"number, id, event, at, body, was_sealed, {match_columns(with_logs)}"
