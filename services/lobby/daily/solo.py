"""Starts a lone player's match whose id is settled, however often and from wherever they ask."""

from collections.abc import Awaitable, Callable
from uuid import UUID

from trickhall.api.game.v1.match_pb2 import TableSettings
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.runtime.database import Pool
from trickhall.wire.setup import checked_settings

from ..seating.matches import Match, Matches


def private_settings(settings: TableSettings) -> TableSettings:
    checked = checked_settings(settings)
    checked.allow_spectators = False
    return checked


class SoloSeats:
    def __init__(
        self, pool: Pool, matches: Matches, hear_of_results: Callable[[], Awaitable[None]]
    ) -> None:
        self._pool = pool
        self.matches = matches
        self.hear_of_results = hear_of_results

    async def stored(self, match_id: UUID | None) -> Match | None:
        """Its row, which goes when it ends but also when table will not start it.

        The results are current afterwards, so a match with no row and no result is to be stored.
        """
        if match_id is None:
            return None
        query = "SELECT setup, room_id, started FROM matches WHERE id = $1"
        row = await self._pool.fetchrow(query, match_id)
        await self.hear_of_results()
        return Match.stored(*row) if row else None

    async def start(self, match: Match, player_id: UUID) -> Assignment | None:
        return self.matches.assignment(await self.matches.start(match), player_id)
