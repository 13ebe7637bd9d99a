"""A tournament's entrants: their sides, who is ready for a round, and how they stand. Pure."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeAlias
from uuid import UUID

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.wire.ids import new_id

from .course import FINISHED, Tournament
from .pairing import Side, draw_round
from .scoring import Standing, Table, earns_trophies, podium_of, standings_of

Blocks: TypeAlias = Mapping[UUID | None, Set[UUID]]
"""For each player, those who have blocked them or whom they have blocked."""


class Entrant(NamedTuple):
    number: int
    """From 1, in the order of entry."""
    player_id: UUID | None
    """None once the account is deleted."""
    ready_from: int | None = None
    """The round for which they last checked in."""
    partner_id: UUID | None = None
    side: int | None = None
    """The number of its first member. It is fixed when they are first drawn."""
    withdrawn: bool = False
    removed: bool = False
    unheard: bool = False
    """There is a block between them and the partner whom they ask for."""


class Field:
    def __init__(
        self, tournament: Tournament, entrants: Iterable[Entrant], tables: Sequence[Table]
    ) -> None:
        self.tournament = tournament
        self.entrants = {entrant.number: entrant for entrant in entrants}
        self.by_player = {e.player_id: e for e in self.entrants.values() if e.player_id}
        self.tables = tables

    @cached_property
    def sides(self) -> dict[int, list[Entrant]]:
        """Until they are drawn, two who name each other are a side, and so is anyone alone."""
        sides = defaultdict(list)
        for entrant in self.entrants.values():
            sides[self.side_of(entrant)].append(entrant)
        return dict(sides)

    def side_of(self, entrant: Entrant) -> int:
        partner = self._chosen_partner(entrant)
        return entrant.side or min(entrant.number, (partner or entrant).number)

    @cached_property
    def standings(self) -> list[Standing]:
        """The sides with places, then those that are yet to be drawn, and then the removed."""
        removed = {side for side, each in self.sides.items() if all(e.removed for e in each)}
        drawn = standings_of(
            self.tables,
            self.tournament.table_size,
            duplicate=self.tournament.plan.duplicate,
            removed=removed,
        )
        waiting = sorted(self.sides.keys() - removed - {each.side for each in drawn})
        return sorted([*drawn, *map(Standing, waiting)], key=lambda each: each.side in removed)

    @cached_property
    def standing_of(self) -> dict[int, Standing]:
        return {standing.side: standing for standing in self.standings}

    @cached_property
    def podium(self) -> list[Standing]:
        return podium_of(self.standings) if self.tournament.state == FINISHED else []

    @cached_property
    def trophies(self) -> dict[UUID, int]:
        """Each holder's place."""
        if not earns_trophies(self.standings):
            return {}
        return {
            entrant.player_id: standing.place
            for standing in self.podium
            for entrant in self.sides[standing.side]
            if entrant.player_id and not entrant.removed and entrant.number in self._stayers
        }

    def state_of(self, entrant: Entrant) -> pb.EntryState.ValueType:
        if entrant.removed:
            return pb.ENTRY_STATE_REMOVED
        if entrant.withdrawn or entrant.player_id is None:
            return pb.ENTRY_STATE_WITHDRAWN
        if entrant.ready_from is None:
            return pb.ENTRY_STATE_ENTERED
        is_absent = self._last_absences.get(entrant.number, 0) >= entrant.ready_from
        return pb.ENTRY_STATE_ABSENT if is_absent else pb.ENTRY_STATE_CHECKED_IN

    @property
    def checked_in(self) -> list[UUID]:
        ready = pb.ENTRY_STATE_CHECKED_IN
        return [player for player, each in self.by_player.items() if self.state_of(each) == ready]

    @property
    def may_go_on(self) -> bool:
        """Whether two sides are left that could check in."""
        left = (e for e in self.by_player.values() if not e.withdrawn and not e.removed)
        return len(set(map(self.side_of, left))) > 1

    def sides_for(self, present: Collection[UUID], blocks: Blocks) -> dict[int, list[Entrant]]:
        """The sides that these players make. Newcomers with no partner get each other, in turn."""
        here = {self.side_of(self.by_player[player]) for player in present}
        sides = {side: list(self.sides[side]) for side in sorted(here)}
        alone: list[Entrant] = []
        for first, *others in list(sides.values()) if self.tournament.has_partners else ():
            if others or first.side:
                continue
            apart = blocks.get(first.player_id, frozenset())
            if partner := next((each for each in alone if each.player_id not in apart), None):
                alone.remove(partner)
                sides[partner.number] += sides.pop(first.number)
            else:
                alone.append(first)
        return sides

    def draw(
        self, sides: Mapping[int, Sequence[Entrant]], present: Set[UUID], blocks: Blocks
    ) -> list[Table]:
        """The tables of the tournament's present round, which it has just begun."""
        tournament = self.tournament
        rng = Random(tournament.seed("draw"))
        seated = {side: _seated(members, present, blocks) for side, members in sides.items()}
        side_of = {e.player_id: side for side, members in seated.items() for e in members}
        records = [self.standing_of.get(side) or Standing(side) for side in sides]
        rng.shuffle(records)
        ranked = [
            Side(
                *(record.side, record.points, Counter(record.opponents), record.rests),
                apart={
                    side_of[other]
                    for member in seated[record.side]
                    for other in blocks.get(member.player_id, ())
                    if other in side_of
                },
            )
            for record in sorted(records, key=lambda each: each.merit, reverse=True)
        ]
        size, seats = tournament.table_size, tournament.plan.rules.seats
        drawn = draw_round(ranked, size, rng, byes=tournament.plan.byes)

        def occupant(table: Sequence[int | None], seat: int) -> int | None:
            members = seated.get(table[seat % size] or 0, [])
            return members[seat // size].number if seat // size < len(members) else None

        return [
            Table(tournament.round, each, new_id(), [occupant(each, seat) for seat in range(seats)])
            for each in drawn.tables
        ] + [Table(tournament.round, [side]) for side in drawn.byes]

    def _chosen_partner(self, entrant: Entrant) -> Entrant | None:
        other = self.by_player.get(entrant.partner_id) if entrant.partner_id else None
        if other is None or other.side or other.removed or entrant.removed or entrant.unheard:
            return None
        return other if entrant.player_id and other.partner_id == entrant.player_id else None

    @cached_property
    def _last_absences(self) -> dict[int | None, int]:
        """By entrant, the last round whose match they did not see through."""
        return {
            table.seats[seat]: table.round
            for table in self.tables
            if table.result and not table.result.void
            for seat in table.result.absent
        }

    @cached_property
    def _stayers(self) -> set[int | None]:
        """The entrants who have seen a match through."""
        return {
            number
            for table in self.tables
            if table.result
            for seat, number in enumerate(table.seats)
            if seat not in table.result.absent
        }


def _seated(members: Sequence[Entrant], present: Set[UUID], blocks: Blocks) -> list[Entrant]:
    """A bot stands in for a partner who is not there, or whom a block has since parted from."""
    first, *others = (member for member in members if member.player_id in present)
    apart = blocks.get(first.player_id, frozenset())
    return [first, *(other for other in others if other.player_id not in apart)]
