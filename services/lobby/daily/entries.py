"""Entering a day, and being seated for each of its matches."""

import secrets
from datetime import date
from typing import NamedTuple
from uuid import UUID

from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.games.catalog import Game
from trickhall.rules.daily import FORMATS, deals_in_day, deals_in_match, deals_of
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.events import encode_shuffle
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import checked_setup
from trickhall.wire.times import stamp
from trickhall.wire.values import encode_rules

from ..refusals import account_deleted, not_now
from ..seating.matches import Match
from .days import ONE_DAY, Day, Days, today
from .solo import SoloSeats

NUMBERS_SKIPPED = range(50, 100)
"""Few, since the pool of deals grows with the numbers."""


class Entry(NamedTuple):
    number: int
    ended: int
    match_ids: list[UUID]
    excused: list[int]
    """By match: how many of its last deals."""

    @property
    def in_progress(self) -> UUID | None:
        return self.match_ids[self.ended] if self.ended < len(self.match_ids) else None

    def has_more_to_play(self, day: Day) -> bool:
        return self.ended < FORMATS[day.game].MATCHES and day.may_be_finished


class Entries:
    def __init__(self, pool: Pool, days: Days, seats: SoloSeats) -> None:
        self._pool = pool
        self._days = days
        self._seats = seats

    async def find(
        self, day: Day, player_id: UUID, connection: Connection | None = None
    ) -> Entry | None:
        row = await (connection or self._pool).fetchrow(
            """SELECT number, ended, coalesce(match_ids, '{}'), coalesce(excuses, '{}')
               FROM daily_entries AS entry, LATERAL (
                   SELECT array_agg(match_id ORDER BY match) AS match_ids,
                          array_agg(excused ORDER BY match) AS excuses
                   FROM daily_matches WHERE (day_id, number) = (entry.day_id, entry.number)
               ) AS matches
               WHERE day_id = $1 AND player_id = $2""",
            *(day.id, player_id),
        )
        return Entry(*row) if row else None

    async def day_for(self, game: Game, named: date | None, player_id: UUID) -> Day:
        """With none named, midnight does not take a player away from the day that they are in."""
        if named is None:
            before = await self._days.find(game, today() - ONE_DAY)
            if before and before.may_be_finished:
                entry = await self.find(before, player_id)
                if entry and entry.has_more_to_play(before):
                    return before
        return await self._days.begun(game, named or today())

    async def play(
        self, day: Day, player_id: UUID, settings: pb.TableSettings
    ) -> Assignment | None:
        known = await self.find(day, player_id)
        match = await self._seats.stored(known.in_progress if known else None)
        async with self._pool.acquire() as connection, connection.transaction():
            # A player's tabs take turns, and a ban or a deletion comes wholly before or after.
            query = "SELECT true FROM players WHERE id = $1 FOR NO KEY UPDATE"
            if not await connection.fetchval(query, player_id):
                raise account_deleted()
            entry = await self.find(day, player_id, connection)
            entry = entry or await _enter(connection, day, player_id)
            if entry.ended == FORMATS[day.game].MATCHES:
                raise not_now("DAILY_PLAYED", "you have played this day's contest")
            if not day.may_be_finished:
                raise _over()
            if match is None or match.id != entry.in_progress:
                match = await self._store(connection, day, entry, player_id, settings)
        return await self._seats.start(match, player_id)

    async def draw_anew(self) -> None:
        """After a restore, nobody gets cards that they may have seen since the backup."""
        for game in Game:
            if day := await self._days.find(game, today()):
                await self._start_unfinished_again(day)
            # It takes no entrants, so there is no new draw to give.
            if (day := await self._days.find(game, today() - ONE_DAY)) and day.may_be_finished:
                await self._days.close(day)

    async def streaks(self, game: Game, player_id: UUID) -> tuple[int, int]:
        """The present one, which lives while today can still continue it, and the longest."""
        ((present, longest),) = await self._pool.fetch(
            """SELECT coalesce(max(length) FILTER (WHERE last >= $4::date - 1), 0),
                      coalesce(max(length), 0)
               FROM (
                   SELECT count(*) AS length, max(day) AS last FROM (
                       SELECT day, day - row_number() OVER (ORDER BY day)::integer AS run
                       FROM daily_entries JOIN daily_days ON id = day_id
                       WHERE player_id = $1 AND game = $2 AND played + excused = $3
                   ) AS whole_days GROUP BY run
               ) AS runs""",
            *(player_id, game, deals_in_day(game), today()),
        )
        return present, longest

    async def _start_unfinished_again(self, day: Day) -> None:
        """Drops the entries with matches yet to begin, and skips the numbers of lost ones."""
        await self._pool.execute(
            """WITH dropped AS (
                   DELETE FROM daily_entries AS entry WHERE day_id = $1 AND $2 > (
                       SELECT count(*) FROM daily_matches
                       WHERE day_id = $1 AND number = entry.number)
                   RETURNING number
               ), its_matches AS (
                   DELETE FROM daily_matches WHERE day_id = $1 AND number IN (TABLE dropped)
               ), its_results AS (
                   DELETE FROM daily_results WHERE day_id = $1 AND number IN (TABLE dropped)
               )
               UPDATE daily_days SET entrants = entrants + $3, changes = changes + 1
               WHERE id = $1""",
            *(day.id, FORMATS[day.game].MATCHES, secrets.choice(NUMBERS_SKIPPED)),
        )

    async def _store(
        self,
        connection: Connection,
        day: Day,
        entry: Entry,
        player_id: UUID,
        settings: pb.TableSettings,
    ) -> Match:
        number, match_id = entry.ended, entry.in_progress or new_id()
        await connection.execute(
            """WITH begun AS (
                   INSERT INTO daily_matches (day_id, number, match, match_id, deals)
                   VALUES ($1, $2, $3, $4, $6) ON CONFLICT DO NOTHING
               )
               INSERT INTO daily_variants (day_id, match, variant)
               SELECT $1, $3, unnest($5::integer[]) ON CONFLICT DO NOTHING""",
            *(day.id, entry.number, number, match_id),
            sorted(set(day.draw.variants(entry.number, number))),
            deals_in_match(day.game),
        )
        rules = FORMATS[day.game].RULES
        experts = [pb.Occupant(bot=pb.BOT_LEVEL_EXPERT)] * (rules.seats - 1)
        setup = pb.MatchSetup(
            match_id=str(match_id),
            rules=encode_rules(rules),
            settings=settings,
            mode=pb.MODE_CONTEST,
            seats=[pb.Occupant(player_id=str(player_id)), *experts],
            first_dealer=day.draw.dealer(number),
            contest=pb.Contest(
                kind=pb.CONTEST_KIND_DAILY,
                id=day.day.isoformat(),
                round=number + 1,
                deal=deals_of(day.game, number).start + 1,
                seal=day.seal,
                ends_at=stamp(day.closes_at),
            ),
        )
        shuffles = map(encode_shuffle, day.draw.shuffles(entry.number, number))
        return await self._seats.matches.store(
            Match(checked_setup(setup)),
            match_id.bytes,
            StartMatchRequest(shuffles=shuffles),
            connection,
        )


async def _enter(connection: Connection, day: Day, player_id: UUID) -> Entry:
    number = day.takes_entrants and await connection.fetchval(
        """WITH counted AS (
               UPDATE daily_days SET entrants = entrants + 1 WHERE id = $1 AND closed_at IS NULL
               RETURNING id, entrants
           )
           INSERT INTO daily_entries (day_id, number, player_id, counts)
           SELECT counted.id, entrants, $2, ban_reason IS NULL FROM counted, players
           WHERE players.id = $2 RETURNING number""",
        *(day.id, player_id),
    )
    if not number:
        raise _over()
    return Entry(number, 0, [], [])


def _over() -> Refusal:
    return not_now("DAILY_OVER", "that day's contest is over")
