"""Strikes a match out, leaving every figure as if it had never counted."""

import asyncio
from itertools import groupby

from trickhall.api.ranking.v1.ranking_pb2 import UNRATED_VOIDED
from trickhall.runtime.database import Connection

from . import rows
from .careers import Career
from .ladders import Ladder
from .plays import Play
from .skill import Skill, rate, skill_after, skill_before
from .standings import Standing

_MATCHES_A_READ = 500


async def void(connection: Connection, match_id: str, sequence: int) -> None:
    """`sequence` is the voiding's own. An unknown or already voided match changes nothing."""
    found = await connection.fetch("SELECT * FROM plays WHERE match_id = $1", match_id)
    plays = [rows.read_play(row) for row in found]
    if not plays or plays[0].unrated == UNRATED_VOIDED:
        return
    await connection.execute(
        """UPDATE plays SET unrated = $2, tally = '{}',
               mu_before = NULL, sigma_before = NULL, mu_after = NULL, sigma_after = NULL
           WHERE match_id = $1""",
        match_id,
        UNRATED_VOIDED,
    )
    if not plays[0].unrated:
        await _rate_again(connection, plays, sequence)
    for play in plays:
        await _count_again(connection, play.player_id, play.ladder)


async def _rate_again(connection: Connection, voided: list[Play], until: int) -> None:
    """Follows the change from the match's people to everyone they met since, and onwards."""
    ladder = voided[0].ladder
    changed: dict[str, Skill] = {play.player_id: skill_before(play) for play in voided}
    for after in range(voided[0].sequence, until, _MATCHES_A_READ):
        later = await connection.fetch(
            """SELECT * FROM plays
               WHERE sequence > $1 AND sequence <= $2 AND ladder = $3 AND unrated = 0
               ORDER BY sequence, seat""",
            after,
            after + _MATCHES_A_READ,
            ladder,
        )
        rated_again: list[Play] = []
        for _, group in groupby(later, key=lambda row: row["sequence"]):
            seats = list(group)
            if any(str(row["player_id"]) in changed for row in seats):
                match = [rows.read_play(row) for row in seats]
                for play in match:
                    play.mu_before, play.sigma_before = changed.get(
                        play.player_id, skill_before(play)
                    )
                rate(match)
                changed.update((play.player_id, skill_after(play)) for play in match)
                rated_again += match
                await asyncio.sleep(0)
        await rows.update_plays(connection, rated_again)

    await connection.execute(
        """UPDATE standings SET (mu, sigma, rating) = (new.mu, new.sigma, new.rating)
           FROM unnest($2::uuid[], $3::float8[], $4::float8[], $5::integer[])
               AS new (player_id, mu, sigma, rating)
           WHERE standings.player_id = new.player_id AND ladder = $1""",
        ladder,
        list(changed),
        *zip(*((*skill, skill.rating) for skill in changed.values()), strict=True),
    )


async def _count_again(connection: Connection, player_id: str, ladder: Ladder) -> None:
    """Works out one player's career, and their standing on a ladder, from their stored plays."""
    deleted = await connection.fetchval(
        """WITH no_career AS (DELETE FROM careers WHERE player_id = $1),
                no_standing AS (DELETE FROM standings WHERE player_id = $1 AND ladder = $2)
           SELECT deleted FROM hidden_players WHERE player_id = $1""",
        player_id,
        ladder,
    )
    if deleted:
        await connection.execute(
            "DELETE FROM plays WHERE player_id = $1 AND unrated <> 0", player_id
        )
    career, standing = Career(), Standing(player_id, ladder, listed=deleted is None)
    changed = []
    for row in await connection.fetch(
        "SELECT * FROM plays WHERE player_id = $1 ORDER BY sequence", player_id
    ):
        play = rows.read_play(row)
        career.add(play)
        if play.ladder == ladder and not play.unrated:
            standing.add(play)
        if play != rows.read_play(row):
            changed.append(play)
    await rows.update_plays(connection, changed)
    await rows.save(connection, careers=[(player_id, career)], standings=[standing])
