"""Reads the lists. A page costs the same wherever it lies, and however long the list is."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from typing import NamedTuple, Self
from uuid import UUID

from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import bad_request

from .ladders import Ladder
from .periods import season_after, season_of, week_after, week_of
from .skill import PROVISIONAL_MATCHES

_BEYOND_ANY_RATING = 2**31 - 1


class Position(NamedTuple):
    """A point in a list's order, which stays put while players come and go around it."""

    rating: int = _BEYOND_ANY_RATING
    player_id: UUID = UUID(int=0)

    @property
    def token(self) -> str:
        return f"{self.rating}_{self.player_id.hex}"

    @classmethod
    def from_token(cls, token: str) -> Self:
        rating, _, player_id = token.partition("_")
        try:
            if abs(int(rating)) <= _BEYOND_ANY_RATING:
                return cls(int(rating), UUID(player_id))
        except ValueError:
            pass
        raise bad_request("page_token must be the next_page_token of this list")


class Leaderboard:
    """One ladder's list for the period that holds a given day."""

    def __init__(
        self, pool: Pool, ladder: Ladder, period: pb.Period.ValueType, today: date
    ) -> None:
        self._pool = pool
        self._ladder = ladder
        self._period = period or pb.PERIOD_ALL_TIME
        self._ends: date | None
        if period == pb.PERIOD_WEEK:
            self._began, self._ends = week_of(today), week_after(week_of(today))
            in_period, self._record = "week = $2", "week_matches, week_wins"
        elif period == pb.PERIOD_SEASON:
            self._began, self._ends = season_of(today), season_after(season_of(today))
            in_period, self._record = "season = $2", "season_matches, season_wins"
        else:
            self._began, self._ends = date(1970, 1, 1), None
            in_period, self._record = "$2::date IS NOT NULL", "matches, wins"
        self._is_on_list = f"listed AND ladder = $1 AND {in_period}"

    def blank_page(self) -> pb.GetLeaderboardResponse:
        page = pb.GetLeaderboardResponse()
        if self._ends:
            page.period_starts_at.FromDatetime(datetime.combine(self._began, time(), UTC))
            page.period_ends_at.FromDatetime(datetime.combine(self._ends, time(), UTC))
        return page

    async def page_around(self, player_id: UUID, size: int) -> pb.GetLeaderboardResponse:
        row = await self._pool.fetchrow(
            f"""SELECT above.* FROM (
                    SELECT rating FROM standings WHERE player_id = $3 AND {self._is_on_list}
                ) AS own LEFT JOIN LATERAL (
                    SELECT rating, player_id FROM standings
                    WHERE {self._is_on_list} AND (-rating, player_id) < (-own.rating, $3)
                    ORDER BY -rating DESC, player_id DESC OFFSET $4 LIMIT 1
                ) AS above ON true""",
            self._ladder,
            self._began,
            player_id,
            (size - 1) // 2,
        )
        if row is None:
            return await self.page_after(Position(), size, among=[])
        return await self.page_after(Position(*row) if row["player_id"] else Position(), size)

    async def page_after(
        self, position: Position, size: int, among: Sequence[str] | None = None
    ) -> pb.GetLeaderboardResponse:
        # OFFSET 0 makes PostgreSQL look the few players up, not walk the list in search of them.
        source = (
            "standings"
            if among is None
            else "(SELECT * FROM standings WHERE player_id = ANY($7) OFFSET 0) AS few"
        )
        # One statement, so that the entries, their ranks and the total are of one moment.
        rows = await self._pool.fetch(
            f"""WITH ranks AS MATERIALIZED (
                    SELECT rating, players,
                           1 + sum(players) OVER (ORDER BY rating DESC) - players AS rank
                    FROM rating_counts WHERE ladder = $1 AND began = $2 AND period = $3
                ), page AS (
                    SELECT player_id, rating, matches AS ever, {self._record} FROM {source}
                    WHERE {self._is_on_list} AND (-rating, player_id) > ($4, $5)
                    ORDER BY -rating, player_id LIMIT $6
                )
                SELECT total, rank, page.*
                FROM (SELECT coalesce(sum(players), 0) AS total FROM ranks) AS whole
                LEFT JOIN (page JOIN ranks USING (rating)) ON true
                ORDER BY -page.rating, player_id""",
            *(self._ladder, self._began, self._period),
            *(-position.rating, position.player_id, size + 1),
            *(() if among is None else (among,)),
        )
        page = self.blank_page()
        page.total_players = rows[0]["total"]
        for _, rank, player_id, rating, ever, matches, wins in rows[:size]:
            if player_id:
                page.entries.add(
                    rank=rank,
                    player_id=str(player_id),
                    rating=rating,
                    provisional=ever < PROVISIONAL_MATCHES,
                    matches=matches,
                    wins=wins,
                )
        if len(rows) > size:
            last = rows[size - 1]
            page.next_page_token = Position(last["rating"], last["player_id"]).token
        return page
