"""A ledger over the database, which holds just the people of the matches being counted."""

from collections.abc import Sequence

from trickhall.runtime.database import Connection

from . import rows
from .form import RIVALRY_FIGURES, Rivalry
from .ledger import Ledger
from .plays import Play
from .sides import opponents_of
from .table import Table

_RIVALRIES_A_STANDING = 5
"""How many take as much memory as one standing."""


class StoredLedger(Ledger):
    """Good for one transaction: `load` some matches' people, `count` each match, then `save`."""

    def __init__(self, connection: Connection, *, blank: bool = False) -> None:
        """`blank` promises that the tables are empty, which spares reading them."""
        super().__init__()
        self._connection = connection
        self._blank = blank
        self._unsaved: list[Play] = []
        self._stored_openings = 0

    def size(self) -> int:
        rivalries = sum(len(standing.form.rivalries) for standing in self.standings.values())
        return len(self.careers) + len(self.standings) + rivalries // _RIVALRIES_A_STANDING

    async def load(self, matches: Sequence[Sequence[Play]]) -> None:
        players = {play.player_id for match in matches for play in match}
        await self._load_careers(players.difference(self.careers, self.deleted))
        if not self._blank and (rated := [match for match in matches if not match[0].unrated]):
            self.openings |= await rows.read_openings(self._connection)
            self._stored_openings = len(self.openings)
            await self._load_standings(rated)
            await self._load_rivalries(rated)

    def count(self, match: Sequence[Play]) -> None:
        super().count(match)
        self._unsaved += [
            play for play in match if not play.unrated or play.player_id not in self.deleted
        ]

    async def save_plays(self) -> None:
        plays, self._unsaved = self._unsaved, []
        await rows.PLAYS.insert(self._connection, map(rows.play_row, plays))

    async def save(self) -> None:
        """Writes everything, and forgets it."""
        await self.save_plays()
        standings = self.standings.values()
        careers = (rows.career_row(*each) for each in self.careers.items() if each[1].has_begun)
        forms = [(each.player_id, each.ladder, each.form) for each in standings]
        write = Table.insert if self._blank else Table.upsert
        await write(rows.CAREERS, self._connection, careers)
        await write(rows.STANDINGS, self._connection, map(rows.standing_row, standings))
        await write(rows.RIVALRIES, self._connection, rows.rivalry_rows(forms))
        if not self._blank:
            await rows.delete_settled_rivalries(self._connection, forms)
        if len(self.openings) > self._stored_openings:
            await rows.OPENINGS.upsert(self._connection, self.openings.items())
        self._blank = False
        self.careers.clear()
        self.standings.clear()

    async def _load_careers(self, players: set[str]) -> None:
        if not players:
            return
        for player, career, deleted in await self._connection.fetch(
            """SELECT id::text, (SELECT career FROM careers_v2 WHERE player_id = id),
                      (SELECT deleted FROM hidden_players WHERE player_id = id)
               FROM unnest($1::uuid[]) AS id""",
            players,
        ):
            if deleted is not None:
                self.hidden.add(player)
            if deleted:
                self.deleted.add(player)
            else:
                self.careers[player] = rows.read_career(career)

    async def _load_standings(self, matches: Sequence[Sequence[Play]]) -> None:
        keys = {(play.player_id, play.ladder) for match in matches for play in match}
        for row in await rows.STANDINGS.find(self._connection, keys.difference(self.standings)):
            standing = rows.read_standing(row)
            self.standings[standing.player_id, standing.ladder] = standing

    async def _load_rivalries(self, matches: Sequence[Sequence[Play]]) -> None:
        wanted = {
            (play.player_id, play.ladder, opponent)
            for match in matches
            for play in match
            for opponent in opponents_of(play, match)
            if opponent not in self.standing(play.player_id, play.ladder).form.rivalries
        }
        for row in await rows.RIVALRIES.find(self._connection, wanted):
            form = self.standing(str(row["player_id"]), row["ladder"]).form
            form.rivalries[str(row["opponent_id"])] = Rivalry(*(row[f] for f in RIVALRY_FIGURES))
