"""The projection of table's results into the daily contest and challenges."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC
from itertools import chain
from typing import NamedTuple, TypeAlias
from uuid import UUID

from trickhall.api.events.v1.events_pb2 import LogBatch, LogEntry, MatchSummary
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.games.catalog import TERMS, Game
from trickhall.games.state import Outcome, ScoreLine
from trickhall.matches.results import make_official
from trickhall.rules.daily import SEAT, deals_of, points_of
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.feeds import Feed
from trickhall.runtime.projector import Projector
from trickhall.wire.values import decode_score_line

from .days import COLUMNS, Day

DAILY_FEED = Feed("daily", LogBatch)
"""Table's results under a position of its own, which release 0.1 cannot move past any."""

EXPERT = 0
"""Stands for an entrant's number."""

Voids: TypeAlias = dict[UUID, int | None]
"""By match: the reason, or None if its voiding was undone."""

_OF_MATCH = """day_id = $1 AND number = $2
    AND (deal, variant) IN (SELECT * FROM unnest($3::smallint[], $4::integer[]))"""


class Result(NamedTuple):
    day_id: int
    deal: int
    variant: int
    number: int
    points: int
    tricks: int
    bid: int | None
    declared: bool | None


class _Played(NamedTuple):
    day: Day
    number: int
    match: int
    match_id: UUID
    void_reason: int | None = None

    @property
    def key(self) -> tuple[int, int, list[int], Sequence[int]]:
        """The arguments of `_OF_MATCH`."""
        deals = list(deals_of(self.day.game, self.match))
        return self.day.id, self.number, deals, self.day.draw.variants(self.number, self.match)


def results_of(
    day: Day, number: int, match: int, variants: Iterable[int], sheet: Iterable[ScoreLine]
) -> list[Result]:
    """For as many of a match's deals as were played to their end."""
    lines = (line for line in sheet if line.outcome is not Outcome.VOID)
    return [
        Result(day.id, deal, variant, number, *_outcome(day.game, line))
        for deal, variant, line in zip(deals_of(day.game, match), variants, lines, strict=False)
    ]


async def store_results(connection: Connection, results: Sequence[Result]) -> None:
    if results:
        await connection.execute(
            f"""INSERT INTO daily_results ({", ".join(Result._fields)})
                SELECT * FROM unnest($1::integer[], $2::smallint[], $3::integer[], $4::integer[],
                                     $5::smallint[], $6::smallint[], $7::smallint[], $8::boolean[])
                ON CONFLICT DO NOTHING""",
            *zip(*results, strict=True),
        )


class Results:
    async def apply(self, connection: Connection, entries: Sequence[LogEntry]) -> None:
        days = await _take_endings(connection, entries)
        if days := days | await _take_voids(connection, _voids(entries)):
            query = "UPDATE daily_days SET changes = changes + 1 WHERE id = ANY($1)"
            await connection.execute(query, list(days))

    async def reset(self, connection: Connection) -> None:
        await connection.execute(
            f"""DELETE FROM daily_results WHERE number <> {EXPERT};
                UPDATE daily_matches
                SET ended = false, completed = 0, aborted = false, void_reason = NULL;
                UPDATE daily_entries SET ended = 0, played = 0, excused = 0;
                UPDATE daily_days SET changes = changes + 1;
                UPDATE challenge_tries SET summary = NULL"""
        )


async def rebuild(pool: Pool, projector: Projector[LogBatch]) -> int:
    """Writes each result over its old self. With a `reset`, entrants would wait for all of it."""

    async def take(connection: Connection, entries: Sequence[LogEntry], is_last: bool) -> None:
        await _take_endings(connection, entries, again=True)
        voids.update(_voids(entries))
        if is_last:  # Or one that was undone would hold again for a while.
            await _take_voids(connection, voids)

    query = "SELECT match_id FROM daily_matches WHERE void_reason IS NOT NULL"
    voids: Voids = dict.fromkeys(row["match_id"] for row in await pool.fetch(query))
    try:
        return await projector.repeat(take)
    finally:
        await pool.execute("UPDATE daily_days SET changes = changes + 1")


async def _take_endings(
    connection: Connection, entries: Sequence[LogEntry], *, again: bool = False
) -> set[int]:
    """Returns the days that they are of, as `_take_voids` does."""
    if tries := _ended(entries, pb.CONTEST_KIND_CHALLENGE):
        await connection.executemany(
            "UPDATE challenge_tries SET summary = $2 WHERE match_id = $1",
            [(match_id, summary.SerializeToString()) for match_id, summary in tries.items()],
        )
    ended = _ended(entries, pb.CONTEST_KIND_DAILY)
    if not (matches := await _find(connection, ended)):
        return set()
    if again:
        query = f"DELETE FROM daily_results WHERE {_OF_MATCH}"
        await connection.executemany(query, [each.key for each in matches])
    await _record(connection, matches, ended)
    for each in matches:
        if each.void_reason is not None:
            await _set_void(connection, each, each.void_reason)
    return await _sum_up(connection, matches)


async def _take_voids(connection: Connection, voids: Voids) -> set[int]:
    if not (matches := await _find(connection, voids)):
        return set()
    for each in matches:
        await _set_void(connection, each, voids[each.match_id])
    return await _sum_up(connection, matches)


async def _find(connection: Connection, match_ids: Collection[UUID]) -> list[_Played]:
    if not match_ids:
        return []
    rows = await connection.fetch(
        f"""SELECT {COLUMNS}, number, match, match_id, void_reason
            FROM daily_matches JOIN daily_days ON id = day_id WHERE match_id = ANY($1)""",
        list(match_ids),
    )
    return [_Played(Day.stored(row), *row[len(Day._fields) :]) for row in rows]


async def _sum_up(connection: Connection, matches: Sequence[_Played]) -> set[int]:
    """An entry that is right is not locked, as a closed day's scoring may be writing them all."""
    await connection.executemany(
        """UPDATE daily_entries SET (ended, played, excused) = (ends, plays, excuses) FROM (
               SELECT count(*) FILTER (WHERE ended), sum(played), sum(excused)
               FROM daily_matches WHERE day_id = $1 AND number = $2) sums (ends, plays, excuses)
           WHERE day_id = $1 AND number = $2
               AND (ended, played, excused) <> (ends, plays, excuses)""",
        sorted({(each.day.id, each.number) for each in matches}),
    )
    return {each.day.id for each in matches}


def _voids(entries: Sequence[LogEntry]) -> Voids:
    voids = (entry.voided for entry in entries if entry.HasField("voided"))
    return {UUID(void.match_id): None if void.undone else void.reason for void in voids}


def _ended(entries: Sequence[LogEntry], kind: pb.ContestKind.ValueType) -> dict[UUID, MatchSummary]:
    summaries = [entry.ended for entry in entries if entry.ended.setup.contest.kind == kind]
    for summary in summaries:
        make_official(summary)
    return {UUID(summary.setup.match_id): summary for summary in summaries}


def _in_time(played: _Played, summary: MatchSummary) -> list[Result]:
    day, number, match, *_ = played
    is_late = day.closed_at and summary.ended_at.ToDatetime(UTC) > day.closed_at
    # The closing itself stops matches a moment before `closed_at`, and table's clock may be ahead.
    if is_late and summary.reason != pb.END_REASON_TIME_LIMIT:
        return []
    sheet = map(decode_score_line, summary.sheet)
    return results_of(day, number, match, day.draw.variants(number, match), sheet)


async def _record(
    connection: Connection, matches: Sequence[_Played], summaries: Mapping[UUID, MatchSummary]
) -> None:
    results = {each.match_id: _in_time(each, summaries[each.match_id]) for each in matches}
    await store_results(connection, list(chain.from_iterable(results.values())))
    await connection.executemany(
        "UPDATE daily_matches SET ended = true, completed = $2, aborted = $3 WHERE match_id = $1",
        [
            (match_id, len(its), summaries[match_id].reason == pb.END_REASON_OPERATOR)
            for match_id, its in results.items()
        ],
    )


async def _set_void(connection: Connection, played: _Played, reason: int | None) -> None:
    await connection.execute(
        f"""WITH marked AS (UPDATE daily_matches SET void_reason = $6 WHERE match_id = $5)
            UPDATE daily_results SET voided = $6::smallint IS NOT NULL WHERE {_OF_MATCH}""",
        *(*played.key, played.match_id, reason),
    )


def _outcome(game: Game, line: ScoreLine) -> tuple[int, int, int | None, bool | None]:
    own = line.seats[SEAT]
    bid = own.bid if "bid" in TERMS[game].score_parts else None
    declared = None if line.declarer is None else line.declarer == SEAT
    return points_of(game, line), own.tricks, bid, declared
