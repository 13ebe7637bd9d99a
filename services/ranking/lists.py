"""Reads the lists. A page costs the same wherever it lies, and however long the list is.

A list is a merge of ranges of one index: the qualified and the unqualified players of each period
in which they last played. The week's list and the season's have one period, and all time has every
season, which is how a rank lapses with nothing being written.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, Self
from uuid import UUID

from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import bad_request

from .ladders import Ladder
from .periods import season_after, season_id, season_of, start_of, week_after, week_of
from .ranks import earliest_active_season, needs_in

_BEYOND_ANY_RATING = 2**31 - 1
_UNRANKED = "u"
_NEEDS = "season, qualified, matches_needed, opponents_needed"


class Position(NamedTuple):
    """A point in a list's order, which stays put while players come and go around it."""

    unranked: bool = False
    rating: int = _BEYOND_ANY_RATING
    player_id: UUID = UUID(int=0)

    @property
    def token(self) -> str:
        return f"{_UNRANKED * self.unranked}{self.rating}_{self.player_id.hex}"

    @classmethod
    def from_token(cls, token: str) -> Self:
        rating, _, player_id = token.removeprefix(_UNRANKED).partition("_")
        try:
            if abs(int(rating)) <= _BEYOND_ANY_RATING:
                return cls(token.startswith(_UNRANKED), int(rating), UUID(player_id))
        except ValueError:
            pass
        raise bad_request("page_token must be the next_page_token of this list")


class Leaderboard:
    """One ladder's list for the period that holds a given day.

    Its statements take the ladder and the first period whose players may have a rank, then a
    position and a number of rows.
    """

    def __init__(
        self, pool: Pool, ladder: Ladder, period: pb.Period.ValueType, today: date
    ) -> None:
        self._pool = pool
        self._ladder = ladder
        self._today = today
        self._ends: date | None = None
        self._column = "week" if period == pb.PERIOD_WEEK else "season"
        kind = pb.PERIOD_WEEK if period == pb.PERIOD_WEEK else pb.PERIOD_SEASON
        counts = f"rating_counts_v2 WHERE ladder = $1 AND period = {kind}"
        if period in (pb.PERIOD_WEEK, pb.PERIOD_SEASON):
            self._began = week_of(today) if period == pb.PERIOD_WEEK else season_of(today)
            self._ends = (week_after if period == pb.PERIOD_WEEK else season_after)(self._began)
            self._record = f"{self._column}_matches AS matches, {self._column}_wins AS wins"
            self._periods = "SELECT $2::date"
            self._everyone = self._active = f"{counts} AND began = $2"
        else:
            self._began = earliest_active_season(today)
            self._record = "matches, wins"
            self._periods = f"""SELECT generate_series(
                min(began)::timestamp, max(began), '3 months')::date FROM {counts}"""
            self._everyone = f"rating_counts_v2 WHERE ladder = $1 AND period = {pb.PERIOD_ALL_TIME}"
            self._active = f"{counts} AND began >= $2"

    def blank_page(self) -> pb.GetLeaderboardResponse:
        page = pb.GetLeaderboardResponse()
        if self._ends:
            page.period_starts_at.FromDatetime(start_of(self._began))
            page.period_ends_at.FromDatetime(start_of(self._ends))
            page.season = season_id(self._began) if self._column == "season" else ""
        return page

    async def page_around(self, player_id: UUID, size: int) -> pb.GetLeaderboardResponse:
        own = await self._pool.fetchrow(
            f"""SELECT NOT (qualified AND {self._column} >= $2), rating, player_id FROM standings_v2
                WHERE player_id = $3 AND ladder = $1 AND listed
                  AND {self._column} IN ({self._periods})""",
            self._ladder,
            self._began,
            player_id,
        )
        if own is None:
            return await self._page_after(Position(), size, among=[])
        wanted = (size + 1) // 2
        above = await self._pool.fetch(
            self._walk("standings_v2", upwards=True), self._ladder, self._began, *own, wanted
        )
        start = Position(*above[-1][:3]) if len(above) == wanted else Position()
        return await self._page_after(start, size)

    async def page_after(
        self, token: str, size: int, among: Sequence[str] | None = None
    ) -> pb.GetLeaderboardResponse:
        position = Position.from_token(token) if token else Position()
        return await self._page_after(position, size, among)

    async def _page_after(
        self, position: Position, size: int, among: Sequence[str] | None = None
    ) -> pb.GetLeaderboardResponse:
        # The few players are looked up first, lest PostgreSQL walk the list in search of them.
        few = "few AS MATERIALIZED (SELECT * FROM standings_v2 WHERE player_id = ANY($7)),"
        # One statement, so that the entries, their ranks and the totals are of one moment.
        rows = await self._pool.fetch(
            f"""WITH {"" if among is None else few} ranks AS MATERIALIZED (
                    SELECT rating, sum(players) AS players,
                           1 + sum(sum(players)) OVER (ORDER BY rating DESC) - sum(players) AS rank
                    FROM {self._active} AND qualified GROUP BY rating
                ), page AS ({self._walk("standings_v2" if among is None else "few")})
                SELECT unranked, page.rating, player_id, matches, wins, {_NEEDS},
                       rank::integer, total, ranked::integer
                FROM (SELECT coalesce(sum(players), 0) AS total FROM {self._everyone}) AS whole
                CROSS JOIN (SELECT coalesce(sum(players), 0) AS ranked FROM ranks) AS best
                LEFT JOIN (page LEFT JOIN ranks ON ranks.rating = page.rating AND NOT unranked)
                    ON true
                ORDER BY unranked, -page.rating, player_id""",
            *(self._ladder, self._began, *position, size + 1),
            *(() if among is None else (among,)),
        )
        page = self.blank_page()
        page.total_players, page.ranked_players = rows[0]["total"], rows[0]["ranked"]
        for row in rows[:size]:
            if row["player_id"]:
                page.entries.add(
                    rank=row["rank"],
                    player_id=str(row["player_id"]),
                    rating=row["rating"],
                    provisional=not row["qualified"],
                    matches=row["matches"],
                    wins=row["wins"],
                    needs=needs_in(row, self._today) if row["unranked"] else None,
                )
        if len(rows) > size:
            page.next_page_token = Position(*rows[size - 1][:3]).token
        return page

    def _walk(self, source: str, upwards: bool = False) -> str:
        """SQL for the players next to a position, nearest first. Each row begins with its own."""
        beyond, order, sign = ("<", "DESC", "") if upwards else (">", "ASC", "-")
        start = f"CASE WHEN unranked = $3 THEN -$4::integer ELSE {sign}{_BEYOND_ANY_RATING} END"
        return f"""
            SELECT unranked, rating, player_id, matches, wins, {_NEEDS} FROM (
                SELECT began, kind, NOT (kind AND began >= $2) AS unranked
                FROM ({self._periods}) AS periods (began), (VALUES (true), (false)) AS kinds (kind)
            ) AS ranges, LATERAL (
                SELECT rating, player_id, {self._record}, {_NEEDS} FROM {source}
                WHERE listed AND ladder = $1 AND {self._column} = began AND qualified = kind
                  AND (-rating, player_id) {beyond} ({start}, $5)
                ORDER BY -rating {order}, player_id {order} LIMIT $6
            ) AS found
            WHERE unranked {beyond}= $3
            ORDER BY unranked {order}, -rating {order}, player_id {order} LIMIT $6"""
