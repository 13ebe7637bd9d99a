"""Counts results in memory, over the careers and standings of just the people in them."""

from collections.abc import Collection, Sequence

from trickhall.runtime.database import Connection

from . import rows
from .careers import Career
from .ladders import Ladder
from .plays import Play
from .skill import rate
from .standings import Standing

_ROWS_A_STATEMENT = 2000


class Ledger:
    """Good for one transaction: `load` some matches' people, `count` each match, then `save`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._careers: dict[str, Career] = {}
        self._standings: dict[tuple[str, Ladder], Standing] = {}
        self._hidden: set[str] = set()
        self._deleted: set[str] = set()

    def __len__(self) -> int:
        return len(self._careers) + len(self._standings)

    async def load(self, plays: Collection[Play]) -> None:
        if players := {play.player_id for play in plays}.difference(self._careers, self._deleted):
            for player, career, deleted in await self._connection.fetch(
                """SELECT id::text, (SELECT career FROM careers WHERE player_id = id),
                          (SELECT deleted FROM hidden_players WHERE player_id = id)
                   FROM unnest($1::uuid[]) AS id""",
                players,
            ):
                if deleted is not None:
                    self._hidden.add(player)
                if deleted:
                    self._deleted.add(player)
                else:
                    self._careers[player] = rows.read_career(career)

        rated = {(play.player_id, play.ladder) for play in plays if not play.unrated}
        if wanted := rated.difference(self._standings):
            for player, ladder in wanted:
                listed = player not in self._hidden
                self._standings[player, ladder] = Standing(player, ladder, listed)
            for row in await self._connection.fetch(
                """SELECT found.* FROM unnest($1::uuid[], $2::smallint[]) AS wanted (id, ladder),
                   LATERAL (SELECT * FROM standings
                            WHERE player_id = id AND ladder = wanted.ladder LIMIT 1) AS found""",
                *zip(*wanted, strict=True),
            ):
                standing = rows.read_standing(row)
                self._standings[standing.player_id, standing.ladder] = standing

    def count(self, match: Sequence[Play]) -> list[Play]:
        """Returns the plays to store. Of a deleted player, only what rated others is kept."""
        if not match[0].unrated:
            standings = [self._standings[play.player_id, play.ladder] for play in match]
            for play, standing in zip(match, standings, strict=True):
                play.mu_before, play.sigma_before = standing.mu, standing.sigma
            rate(match)
            for play, standing in zip(match, standings, strict=True):
                standing.add(play)
        for play in match:
            if play.player_id in self._deleted:
                play.tally = {}
            else:
                self._careers[play.player_id].add(play)
        return [play for play in match if not (play.unrated and play.player_id in self._deleted)]

    async def save(self) -> None:
        """Writes the careers and standings, and forgets them."""
        careers = [(player, career) for player, career in self._careers.items() if career.tallies]
        standings = list(self._standings.values())
        for start in range(0, max(len(careers), len(standings)), _ROWS_A_STATEMENT):
            part = slice(start, start + _ROWS_A_STATEMENT)
            await rows.save_careers(self._connection, dict(careers[part]))
            await rows.save_standings(self._connection, standings[part])
        self._careers.clear()
        self._standings.clear()
