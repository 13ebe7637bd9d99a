"""What a player is shown of a day, of a week, and of their own past days."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from uuid import UUID

from asyncpg import Record

from trickhall.api.lobby.v1 import daily_pb2 as pb
from trickhall.games.catalog import TERMS, Game
from trickhall.rules.daily import FORMATS, deals_in_day, deals_in_match
from trickhall.runtime.database import Pool
from trickhall.wire.times import stamp
from trickhall.wire.values import GAMES, encode_rules

from .days import ONE_DAY, Day, Days, monday_of
from .entries import Entries, Entry
from .results import EXPERT
from .scoring import AVERAGE, LEADERS, Scoring

MARKS_IN_A_ROW = 8
GOOD, POOR = 60, 40

_OUTCOME = ("points", "tricks", "bid", "declared")
_RECORDS = """
    SELECT game, day, played, score, place, cardinality(scores) AS field, revealed
    FROM daily_entries JOIN daily_days ON id = day_id WHERE player_id = $1"""


class Pages:
    def __init__(self, pool: Pool, days: Days, entries: Entries, scoring: Scoring) -> None:
        self._pool = pool
        self._days = days
        self._entries = entries
        self._scoring = scoring

    async def day(self, day: Day, entry: Entry | None, player_id: UUID) -> pb.Daily:
        await self._scoring.freshen(day)
        (field, leaders), (before, after), streaks, last = await asyncio.gather(
            self._scoring.leaders_of(day),
            self._days.neighbours(day),
            self._entries.streaks(day.game, player_id),
            self._last_record(day, player_id),
        )
        page = pb.Daily(
            day=day.day.isoformat(),
            state=_state(day),
            rules=encode_rules(FORMATS[day.game].RULES),
            matches=FORMATS[day.game].MATCHES,
            deals=deals_in_day(day.game),
            by_lead=FORMATS[day.game].BY_LEAD,
            ends_at=stamp(day.ends_at),
            closes_at=stamp(day.closes_at),
            commitment=day.commitment,
            secret=day.secret.hex() if day.revealed else "",
            field=field,
            leaders=_leaders(leaders),
            previous_day=before.isoformat() if before else "",
            next_day=after.isoformat() if after else "",
            last_record=last,
        )
        page.streak, page.longest_streak = streaks
        if day.takes_entrants:
            page.next_commitment = (await self._days.made(day.game, day.day + ONE_DAY)).commitment
        if entry:
            page.entry.number, page.entry.matches_ended = entry.number, entry.ended
            page.entry.match_ids.extend(map(str, entry.match_ids))
            if not entry.has_more_to_play(day):
                await self._add_result(page, day, entry)
        return page

    async def week(self, game: Game, day: date, player_id: UUID) -> pb.GetDailyWeekResponse:
        monday = monday_of(day)
        rows = await self._pool.fetch(
            f"""(SELECT player_id, place, score, days, field, true AS leads
                 FROM daily_weeks JOIN players ON id = player_id
                 WHERE game = $1 AND monday = $2 AND ban_reason IS NULL
                 ORDER BY place, player_id LIMIT {LEADERS})
                UNION ALL SELECT player_id, place, score, days, field, false FROM daily_weeks
                WHERE game = $1 AND monday = $2 AND player_id = $3""",
            *(game, monday, player_id),
        )
        week = pb.GetDailyWeekResponse(monday=monday.isoformat())
        for row in rows:
            standing = week.leaders.add() if row["leads"] else week.own
            standing.player_id, standing.score = str(row["player_id"]), row["score"] / 10
            standing.place, standing.days, week.field = row["place"], row["days"], row["field"]
        return week

    async def records(self, player_id: UUID) -> list[pb.DailyRecord]:
        rows = await self._pool.fetch(f"{_RECORDS} ORDER BY day, game", player_id)
        return list(map(_record, rows))

    async def _last_record(self, day: Day, player_id: UUID) -> pb.DailyRecord | None:
        row = await self._pool.fetchrow(
            f"""{_RECORDS} AND game = $2 AND day < $3 AND revealed AND place > 0
                ORDER BY day DESC LIMIT 1""",
            *(player_id, day.game, day.day),
        )
        return _record(row) if row else None

    async def _add_result(self, page: pb.Daily, day: Day, entry: Entry) -> None:
        score, place = await self._scoring.standing_of(day, entry.number)
        page.field = max(page.field, place)
        own = page.entry
        own.finished, own.score, own.place = True, score / 10, place
        own.deals.extend(_deals(day, entry, await self._scoring.deals_of(day, entry.number)))
        marks = "".join(map(_mark, own.deals))
        rows = range(0, len(marks), MARKS_IN_A_ROW)
        own.marks = "\n".join(marks[first : first + MARKS_IN_A_ROW] for first in rows)
        facts = [f"{own.score:.1f}%"]
        facts += [f"place {place:,} of {page.field:,}{' so far' * (not day.revealed)}"] * bool(
            place
        )
        facts += [f"{page.streak} days in a row"] * (page.streak > 1)
        title = f"trickhall daily, {TERMS[day.game].title}, {page.day}"
        own.share_text = "\n".join([title, " · ".join(facts), own.marks])


def _state(day: Day) -> pb.Daily.State.ValueType:
    if day.revealed:
        return pb.Daily.STATE_CLOSED
    return pb.Daily.STATE_OPEN if day.takes_entrants else pb.Daily.STATE_CLOSING


def _leaders(rows: Sequence[Record]) -> Iterator[pb.DailyStanding]:
    """Someone who has gone since the day closed leaves a gap."""
    scores = [row["score"] for row in rows]
    for row in rows:
        if row["player_id"]:
            place, player_id = 1 + scores.index(row["score"]), str(row["player_id"])
            yield pb.DailyStanding(player_id=player_id, place=place, score=row["score"] / 10)


def _deals(day: Day, entry: Entry, results: Sequence[Record]) -> list[pb.DailyDeal]:
    deals = [pb.DailyDeal(number=number + 1) for number in range(deals_in_day(day.game))]
    length = deals_in_match(day.game)
    for match, (match_id, excused) in enumerate(zip(entry.match_ids, entry.excused, strict=True)):
        for place, deal in enumerate(deals[match * length : (match + 1) * length]):
            deal.match_id = str(match_id)
            deal.score = AVERAGE / 10 * (place >= length - excused)
    others = Counter[tuple[int, ...]]()
    for row in results:
        deal, outcome = deals[row["deal"]], {name: row[name] for name in _OUTCOME}
        if row["number"] == entry.number:
            deal.score = row["score"] / 10
            deal.own.CopyFrom(pb.DailyOutcome(**outcome))
        elif row["number"] == EXPERT:
            deal.expert.CopyFrom(pb.DailyOutcome(**outcome))
        else:
            others[row["deal"], *outcome.values()] += 1
    for (number, *values), entrants in others.items():
        deals[number].others.add(entrants=entrants, **dict(zip(_OUTCOME, values, strict=True)))
    return deals


def _mark(deal: pb.DailyDeal) -> str:
    if not deal.HasField("own"):
        return "⬜"
    return "🟩" if deal.score >= GOOD else "🟥" if deal.score <= POOR else "🟨"


def _record(row: Record) -> pb.DailyRecord:
    record = pb.DailyRecord(
        game=GAMES[Game(row["game"])], day=row["day"].isoformat(), deals_played=row["played"]
    )
    if row["revealed"] and row["place"]:
        record.score, record.place, record.field = row["score"] / 10, row["place"], row["field"]
    return record
