"""Decides who sits with whom in one queue. No I/O.

Those whose match was called off choose first, and then the longest waiters. They take the nearest
ratings. Two parties may meet when their ratings differ by no more than the wider of their windows,
and a window widens with the wait.
"""

import random
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence, Set
from heapq import merge
from itertools import islice, takewhile
from operator import attrgetter
from typing import NamedTuple, TypeAlias

FIRST_WINDOW = 100
WINDOW_GROWTH_PER_SECOND = 25
# These keep a pass short when thousands wait who cannot be matched.
MAX_CANDIDATES = 24
MAX_ATTEMPTS = 500


class Party(NamedTuple):
    """One player, or two partners. Parties sort by rating."""

    rating: int
    players: tuple[str, ...]
    waited: float
    accepts_bots: bool
    sent_back: float | None = None
    """The seconds since its match was called off, if it was."""

    @property
    def window(self) -> float:
        return FIRST_WINDOW + WINDOW_GROWTH_PER_SECOND * self.waited

    @property
    def place(self) -> tuple[bool, float]:
        """Lowest at the front of the queue."""
        return self.sent_back is None, -self.waited

    def is_due_bots(self, bots_after: float) -> bool:
        waited = self.waited if self.sent_back is None else self.sent_back
        return self.accepts_bots and waited >= bots_after


Blocks: TypeAlias = Mapping[str, Set[str]]
"""For each player, those whom they block or who block them."""


def form_tables(
    parties: Sequence[Party], seats: int, blocks: Blocks, bots_after: float
) -> Iterator[list[Party]]:
    """Groups that fill a table, or that have waited long enough for bots to fill the rest."""
    by_rating = sorted(parties)
    by_wait = sorted(parties, key=attrgetter("place"))
    seated: set[tuple[str, ...]] = set()
    for first in islice((party for party in by_wait if party.players not in seated), MAX_ATTEMPTS):
        near = list(islice(_within_window(by_rating, first), MAX_CANDIDATES))
        group = _gather(first, near, seats, blocks)
        if _size(group) < seats:
            # Three single players leave no room for a pair that would have completed the table.
            group = _gather(first, sorted(near, key=lambda p: -len(p.players)), seats, blocks)
        if _size(group) < seats:
            if not first.is_due_bots(bots_after):
                continue
            group = _gather(first, [party for party in near if party.accepts_bots], seats, blocks)
        for party in group:
            seated.add(party.players)
            del by_rating[bisect_left(by_rating, party)]
        yield group


def seat_players(group: Sequence[Party], seats: int, partnerships: bool) -> list[str | None]:
    """Who sits where, with None for a bot."""
    if not partnerships:
        order: list[str | None] = [player for party in group for player in party.players]
        order += [None] * (seats - len(order))
        random.shuffle(order)
        return order
    sides: list[list[str | None]] = [list(p.players) for p in group if len(p.players) == 2]
    singles: list[str | None] = [p.players[0] for p in sorted(group) if len(p.players) == 1]
    singles += [None] * (seats - _size(group))
    # The weakest partners the strongest, and two people among bots oppose each other.
    sides += [[singles[index], singles[-1 - index]] for index in range(len(singles) // 2)]
    return [sides[seat % 2][seat // 2] for seat in range(seats)]


def _size(group: Sequence[Party]) -> int:
    return sum(len(party.players) for party in group)


def _within_window(by_rating: Sequence[Party], first: Party) -> Iterator[Party]:
    """The parties that `first` would accept, nearest first."""

    def distance(party: Party) -> int:
        return abs(party.rating - first.rating)

    place = bisect_left(by_rating, first)
    weaker = reversed(by_rating[max(0, place - MAX_CANDIDATES) : place])
    stronger = by_rating[place + 1 : place + 1 + MAX_CANDIDATES]
    nearest = merge(weaker, stronger, key=distance)
    return takewhile(lambda party: distance(party) <= first.window, nearest)


def _gather(first: Party, candidates: Sequence[Party], seats: int, blocks: Blocks) -> list[Party]:
    group, free = [first], seats - len(first.players)
    for party in candidates:
        if len(party.players) <= free and all(_may_meet(party, other, blocks) for other in group):
            group.append(party)
            free -= len(party.players)
    return group


def _may_meet(one: Party, other: Party, blocks: Blocks) -> bool:
    return abs(one.rating - other.rating) <= max(one.window, other.window) and not any(
        player in blocks and not blocks[player].isdisjoint(other.players) for player in one.players
    )
