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
        self._unsaved: list[Play] = []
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

    def count(self, match: Sequence[Play]) -> None:
        if not match[0].unrated:
            standings = [self._standings[play.player_id, play.ladder] for play in match]
            for play, standing in zip(match, standings, strict=True):
                play.mu_before, play.sigma_before = standing.mu, standing.sigma
            rate(match)
            for play, standing in zip(match, standings, strict=True):
                standing.add(play)
        for play in match:
            if play.player_id not in self._deleted:
                self._careers[play.player_id].add(play)
                self._unsaved.append(play)
            elif not play.unrated:
                # Of a deleted player, only what rated the others is kept.
                play.tally = {}
                self._unsaved.append(play)

    async def save_plays(self) -> None:
        plays, self._unsaved = self._unsaved, []
        if plays:
            await rows.copy_plays(self._connection, plays)

    async def save(self) -> None:
        """Writes everything, and forgets it."""
        careers, standings = list(self._careers.items()), list(self._standings.values())
        longest = max(len(self._unsaved), len(careers), len(standings))
        for start in range(0, longest, _ROWS_A_STATEMENT):
            part = slice(start, start + _ROWS_A_STATEMENT)
            await rows.save(self._connection, self._unsaved[part], careers[part], standings[part])
        self._unsaved.clear()
        self._careers.clear()
        self._standings.clear()
