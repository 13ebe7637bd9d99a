"""Who has a rank: those who have qualified for one, and have played this season or last."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

from asyncpg import Record

from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.runtime.database import Connection, Pool

from .ladders import encode_ladder
from .periods import season_before, season_of


def earliest_active_season(today: date) -> date:
    return season_before(season_of(today))


def needs_of(matches: int, opponents: int, active: bool = True) -> pb.RankNeeds | None:
    if active and not matches and not opponents:
        return None
    return pb.RankNeeds(matches=matches, opponents=opponents, recent_match=not active)


def needs_in(standing: Record, today: date) -> pb.RankNeeds | None:
    active = standing["season"] >= earliest_active_season(today)
    return needs_of(standing["matches_needed"], standing["opponents_needed"], active)


async def ratings_of(
    database: Pool | Connection, players: Collection[str], today: date
) -> defaultdict[str, list[pb.Rating]]:
    """Each player's ratings, with their ranks on the all-time lists."""
    ratings = defaultdict(list)
    for row in await database.fetch(
        """SELECT player_id::text, ladder, rating, matches, wins,
                  season, qualified, matches_needed, opponents_needed,
                  CASE WHEN listed AND qualified AND season >= $3 THEN (
                      SELECT 1 + coalesce(sum(players), 0) FROM rating_counts_v2
                      WHERE ladder = own.ladder AND period = $2 AND began >= $3 AND qualified
                        AND rating > own.rating
                  ) END AS rank
           FROM standings_v2 AS own WHERE player_id = ANY($1) ORDER BY ladder""",
        players,
        pb.PERIOD_SEASON,
        earliest_active_season(today),
    ):
        ratings[row["player_id"]].append(
            pb.Rating(
                ladder=encode_ladder(row["ladder"]),
                provisional=not row["qualified"],
                needs=needs_in(row, today),
                **{name: row[name] for name in ("rating", "rank", "matches", "wins")},
            )
        )
    return ratings
