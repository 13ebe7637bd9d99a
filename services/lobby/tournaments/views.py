"""What players are shown of a tournament. All who watch one share its reading and its standings."""

import asyncio
import time
from collections import defaultdict
from functools import cached_property
from uuid import UUID

from cachetools import LRUCache

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.runtime.database import Pool

from . import rows
from .field import Field
from .scoring import Standing
from .seating import occupants

PAGE, TABLES_SHOWN = 50, 20
REST_PER_ENTRANT = 0.0005
"""In seconds between two readings, so that a large tournament takes a fraction of a CPU."""
KEPT_ENTRANTS = 50_000


class View:
    """One version of a tournament."""

    def __init__(self, field: Field, read_at: float, clock_offset: float) -> None:
        self.field = field
        self.read_at = read_at
        self.rests_until = read_at + len(field.entrants) * REST_PER_ENTRANT
        self._clock_offset = clock_offset
        self._pages = LRUCache[int, bytes](8)

    def seen_by(self, player_id: UUID, offset: int | None = 0) -> pb.Tournament:
        """With no offset, it has nothing about the others."""
        field = self.field
        if offset is None:
            message = pb.Tournament(heading=field.tournament.heading())
        else:
            message = pb.Tournament.FromString(self._page(offset))
            message.now.FromMilliseconds(round((time.time() + self._clock_offset) * 1000))
        if entrant := field.by_player.get(player_id):
            message.entry = field.state_of(entrant)
            message.partner_id = str(entrant.partner_id or "")
            if own := field.standing_of.get(field.side_of(entrant)):
                message.own.CopyFrom(self._standing(own, with_matches=True))
        if not field.tournament.is_over and not (entrant and entrant.side):
            message.asked_by.extend(self._askers.get(player_id, ())[:PAGE])
        return message

    def all_standings(self) -> list[pb.TournamentStanding]:
        return [self._standing(each, with_matches=True) for each in self.field.standings]

    def is_playing(self, match_id: UUID) -> bool:
        return match_id in self._playing

    @cached_property
    def _playing(self) -> set[UUID | None]:
        return {table.match_id for table in self.field.tables if table.is_playing}

    def _page(self, offset: int) -> bytes:
        if offset not in self._pages:
            field = self.field
            of_round = (each for each in field.tables if each.round == field.tournament.round)
            playing = [(n, table) for n, table in enumerate(of_round, 1) if table.is_playing]
            self._pages[offset] = pb.Tournament(
                heading=field.tournament.heading(),
                standings=map(self._standing, field.standings[offset : offset + PAGE]),
                sides=len(field.standings),
                tables=[
                    pb.TournamentTable(
                        number=number, match_id=str(table.match_id), seats=occupants(field, table)
                    )
                    for number, table in playing[:TABLES_SHOWN]
                ],
                tables_playing=len(playing),
                podium=map(self._standing, field.podium[:PAGE]),
                has_trophies=bool(field.podium and field.trophies),
            ).SerializeToString()
        return self._pages[offset]

    def _standing(self, standing: Standing, *, with_matches: bool = False) -> pb.TournamentStanding:
        message = pb.TournamentStanding(
            place=standing.place,
            points=standing.points,
            opponents_points=standing.opponents_points,
            margin=standing.margin,
        )
        for entrant in self.field.sides[standing.side]:
            state = self.field.state_of(entrant)
            message.entrants.add(player_id=str(entrant.player_id or ""), state=state)
        for number in range(1, self.field.tournament.round + 1):
            shown = message.rounds.add()
            if score := standing.rounds.get(number):
                shown.outcome, shown.points = score.outcome, score.points
                shown.match_id = str(score.match_id or "") if with_matches else ""
        return message

    @cached_property
    def _askers(self) -> dict[UUID, list[str]]:
        askers = defaultdict(list)
        for player_id, each in self.field.by_player.items():
            if each.partner_id and not each.removed and not each.unheard:
                askers[each.partner_id].append(str(player_id))
        return askers


class Views:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._kept = LRUCache[UUID, View](KEPT_ENTRANTS, lambda v: len(v.field.entrants) + 50)
        self._reading: dict[UUID, asyncio.Task[View]] = {}

    async def of(self, tournament_id: UUID) -> View:
        """As it was when this was called, or later."""
        asked_at = time.monotonic()
        view = self._kept.get(tournament_id)
        while view is None or view.read_at < asked_at:
            if (reading := self._reading.get(tournament_id)) is None:
                reading = self._reading[tournament_id] = asyncio.create_task(
                    self._read(tournament_id)
                )
            view = await asyncio.shield(reading)
        return view

    async def _read(self, tournament_id: UUID) -> View:
        try:
            if view := self._kept.get(tournament_id):
                read_at, query = time.monotonic(), "SELECT version FROM tournaments WHERE id = $1"
                if await self._pool.fetchval(query, tournament_id) == view.field.tournament.version:
                    view.read_at = read_at
                    return view
                await asyncio.sleep(view.rests_until - time.monotonic())
            read_at = time.monotonic()
            async with (
                self._pool.acquire() as connection,
                connection.transaction(isolation="repeatable_read", readonly=True),
            ):
                clock_offset = (await rows.now_at(connection)).timestamp() - time.time()
                field = await rows.read_field(
                    connection, await rows.read(connection, tournament_id)
                )
            # A large field's standings would hold up every other call.
            await asyncio.to_thread(getattr, field, "standings")
            view = self._kept[tournament_id] = View(field, read_at, clock_offset)
            return view
        finally:
            del self._reading[tournament_id]
