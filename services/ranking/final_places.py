"""Writes a season's final lists: a copy of the standings, placed among those who were listed then.

Only the first step depends on table's log, and only the second on the lobby's feed, so the outcome
is the same whichever of the two is heard first.
"""

from collections.abc import Collection
from datetime import date

from trickhall.runtime.database import Connection

from .periods import season_after, start_of

_COPIED = "player_id, season, ladder, rating, matches, wins, qualified"


async def write(connection: Connection, season: date) -> None:
    """The standings must be as they were at the close."""
    standings = """SELECT player_id, season, ladder, rating, season_matches AS matches,
                          season_wins AS wins, qualified FROM standings_v2 WHERE season = $1"""
    await connection.execute("DELETE FROM final_places WHERE season = $1", season)
    await connection.execute(
        f"INSERT INTO final_places ({_COPIED}, position, rank) {_placed(standings)}",
        *(season, start_of(season_after(season))),
    )
    await _count(connection, season)


async def place_again(connection: Connection, seasons: Collection[date]) -> None:
    """After hearing late of who was banned or deleted before they closed."""
    stored = f"SELECT {_COPIED} FROM final_places WHERE season = $1"
    for season in seasons:
        await connection.execute(
            f"""UPDATE final_places AS old SET position = new.position, rank = new.rank
                FROM ({_placed(stored)}) AS new
                WHERE (old.player_id, old.season, old.ladder) = (new.player_id, $1, new.ladder)
                  AND (old.position, old.rank) IS DISTINCT FROM (new.position, new.rank)""",
            *(season, start_of(season_after(season))),
        )
        await _count(connection, season)


def _placed(source: str) -> str:
    """SQL that adds a position and a rank to each row, as of the moment $2."""
    return f"""
        SELECT {_COPIED},
               CASE WHEN NOT hidden THEN row_number() OVER (
                   list ORDER BY qualified DESC, rating DESC, player_id
               ) END AS position,
               CASE WHEN qualified AND NOT hidden THEN rank() OVER (
                   list ORDER BY qualified DESC, rating DESC
               ) ELSE 0 END AS rank
        FROM (
            SELECT {_COPIED}, coalesce((
                SELECT hidden FROM hidings WHERE player_id = source.player_id AND at < $2
                ORDER BY for_good DESC, at DESC, hidden DESC LIMIT 1
            ), false) AS hidden FROM ({source}) AS source OFFSET 0
        ) AS everyone
        WINDOW list AS (PARTITION BY ladder, hidden)"""


async def _count(connection: Connection, season: date) -> None:
    await connection.execute("DELETE FROM final_lists WHERE season = $1", season)
    await connection.execute(
        """INSERT INTO final_lists (ladder, season, total_players, ranked_players)
           SELECT ladder, $1, count(*), count(*) FILTER (WHERE rank > 0) FROM final_places
           WHERE season = $1 AND position IS NOT NULL GROUP BY ladder""",
        season,
    )
