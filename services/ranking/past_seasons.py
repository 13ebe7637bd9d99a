"""Reads the final lists, and the badges that follow from them."""

from collections.abc import Sequence
from datetime import date
from uuid import UUID

from asyncpg import Record

from trickhall.api.game.v1.match_pb2 import VOID_REASON_UNFAIR_PLAY
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import bad_request

from . import periods
from .ladders import Ladder, encode_ladder
from .periods import season_after, season_id, start_of

MOST_CHAMPIONS = 3
UNFAIR_GAIN = 100
"""A voiding names no culprit. Whoever loses this much by it gained by the unfair play."""

_PODIUM = {1: pb.BADGE_CHAMPION, 2: pb.BADGE_SECOND, 3: pb.BADGE_THIRD}
_POSITION = "p"
_SEASONS_PLAYS = """plays_v2 WHERE player_id = final_places.player_id
    AND ladder = final_places.ladder
    AND date_trunc('quarter', ended_at AT TIME ZONE 'UTC') = final_places.season"""
# Voiding rates the later plays again, so the season's last has the rating that was fairly earned.
_FORFEITED = f"""CASE
    WHEN (SELECT NOT deleted FROM hidden_players WHERE player_id = final_places.player_id) THEN true
    WHEN EXISTS (SELECT FROM {_SEASONS_PLAYS} AND void_reason = {VOID_REASON_UNFAIR_PLAY} OFFSET 0)
        THEN coalesce((
            SELECT rating_after <= final_places.rating - {UNFAIR_GAIN}
            FROM {_SEASONS_PLAYS} AND unrated = 0 ORDER BY sequence DESC LIMIT 1), true)
    ELSE false END AS forfeited"""
# Someone who has since been deleted keeps their place, so that nobody else's changes.
_ENTRY = f"""position, rank, rating, matches, wins, qualified, {_FORFEITED}, CASE WHEN NOT EXISTS (
    SELECT FROM hidden_players WHERE player_id = final_places.player_id AND deleted
) THEN player_id::text END AS player"""


def badge_for(rank: int, ranked_players: int) -> pb.Badge.ValueType:
    if not rank:
        return pb.BADGE_UNSPECIFIED
    return _PODIUM.get(rank, pb.BADGE_TOP_TENTH if 10 * rank <= ranked_players else pb.BADGE_RANKED)


def encode_season(season: date) -> pb.Season:
    message = pb.Season(id=season_id(season))
    message.starts_at.FromDatetime(start_of(season))
    message.ends_at.FromDatetime(start_of(season_after(season)))
    return message


class FinalList:
    """As `Leaderboard`, for a season that is over."""

    def __init__(self, pool: Pool, ladder: Ladder, season: date) -> None:
        self._pool = pool
        self._ladder = ladder
        self._season = season

    async def page_around(self, player_id: UUID, size: int) -> pb.GetLeaderboardResponse:
        own = await self._pool.fetchval(
            "SELECT position FROM final_places WHERE (ladder, season, player_id) = ($1, $2, $3)",
            *(self._ladder, self._season, player_id),
        )
        if own is None:
            return await self.page_after("", size, among=[])
        return await self._page_after(max(0, own - (size + 1) // 2), size)

    async def page_after(
        self, token: str, size: int, among: Sequence[str] | None = None
    ) -> pb.GetLeaderboardResponse:
        digits = token.removeprefix(_POSITION)
        if token and not (digits != token and digits.isdecimal() and len(digits) < 10):
            raise bad_request("page_token must be the next_page_token of this list")
        return await self._page_after(int(digits or 0), size, among)

    async def _page_after(
        self, position: int, size: int, among: Sequence[str] | None = None
    ) -> pb.GetLeaderboardResponse:
        # The few players are looked up first, lest PostgreSQL walk the list in search of them.
        few = "player_id = ANY($5) OFFSET 0"
        source = _places("position <= $3::integer + $4::integer" if among is None else few)
        rows = await self._pool.fetch(
            f"""SELECT total_players, ranked_players,
                       position, rank, rating, matches, wins, qualified, forfeited, player
                FROM final_lists LEFT JOIN (
                    SELECT {_ENTRY} FROM {source}
                    WHERE ladder = $1 AND season = $2 AND position > $3 ORDER BY position LIMIT $4
                ) AS page ON true
                WHERE ladder = $1 AND season = $2 ORDER BY position""",
            *(self._ladder, self._season, position, size + 1),
            *(() if among is None else (among,)),
        )
        season = encode_season(self._season)
        page = pb.GetLeaderboardResponse(
            entries=[_entry(row) for row in rows[:size] if row["position"]],
            next_page_token=f"{_POSITION}{rows[size - 1]['position']}" if len(rows) > size else "",
            period_starts_at=season.starts_at,
            period_ends_at=season.ends_at,
            season=season.id,
            closed=True,
        )
        if rows:
            page.total_players, page.ranked_players = rows[0][:2]
        return page


async def past_seasons(pool: Pool, ladder: Ladder) -> list[pb.PastSeason]:
    """Newest first."""
    found: dict[date, pb.PastSeason] = {}
    for row in await pool.fetch(
        f"""SELECT season, total_players, ranked_players,
                   position, rank, rating, matches, wins, qualified, forfeited, player
            FROM final_lists, LATERAL (
                SELECT {_ENTRY} FROM final_places
                WHERE ladder = $1 AND season = final_lists.season AND position <= {MOST_CHAMPIONS}
            ) AS best
            WHERE ladder = $1 AND season < $2 ORDER BY season DESC, position""",
        ladder,
        periods.this_season(),
    ):
        if row["season"] not in found:
            found[row["season"]] = pb.PastSeason(
                season=encode_season(row["season"]),
                total_players=row["total_players"],
                ranked_players=row["ranked_players"],
            )
        if _badge(row) == pb.BADGE_CHAMPION:
            found[row["season"]].champions.append(_entry(row))
    return list(found.values())


async def finishes_of(pool: Pool, player_id: UUID) -> list[pb.SeasonFinish]:
    """Newest first."""
    return [
        pb.SeasonFinish(
            season=encode_season(row["season"]),
            ladder=encode_ladder(row["ladder"]),
            badge=_badge(row),
            **{name: row[name] for name in ("rank", "ranked_players", "rating", "matches", "wins")},
        )
        for row in await pool.fetch(
            f"""SELECT season, ladder, rank, ranked_players, rating, matches, wins, {_FORFEITED}
                FROM {_places("player_id = $1 OFFSET 0")} JOIN final_lists USING (season, ladder)
                WHERE season < $2 AND position IS NOT NULL ORDER BY season DESC, ladder""",
            player_id,
            periods.this_season(),
        )
    ]


def _places(condition: str) -> str:
    return f"""(SELECT player_id, season, ladder, position, rank, rating, matches, wins, qualified
                FROM final_places WHERE {condition}) AS final_places"""


def _badge(row: Record) -> pb.Badge.ValueType:
    return badge_for(0 if row["forfeited"] else row["rank"], row["ranked_players"])


def _entry(row: Record) -> pb.LeaderboardEntry:
    return pb.LeaderboardEntry(
        player_id=row["player"],
        provisional=not row["qualified"],
        badge=_badge(row),
        **{name: row[name] for name in ("rank", "rating", "matches", "wins")},
    )
