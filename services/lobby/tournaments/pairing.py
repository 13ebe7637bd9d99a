"""Who plays whom in a Swiss round. Pure.

In order of weight: two who are kept apart never meet, sides that have met do not meet again, bots
and byes go to those who have had the fewest, and sides meet others with points like their own.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from heapq import nsmallest
from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple, TypeAlias

SECTION = 96
"""The field is drawn in sections of this many neighbours, as matching takes cubic time. That is so
many more than there are rounds that a section always has strangers for everyone."""
REPAIRS = 60

# A gap in points costs at most _GAP**2, so in a section each of these outweighs the lesser ones.
_GAP, _LOWEST_FIRST = 1000, 10**5
_REST, _BOTS_TOGETHER, _REPEAT, _APART = 10**9, 10**12, 10**14, 10**19


class Side(NamedTuple):
    number: int
    points: float = 0
    met: Mapping[int, int] = {}
    """How often it has met each other side."""
    rests: int = 0
    """Its byes, and its matches against bots."""
    apart: Set[int] = frozenset()


class Draw(NamedTuple):
    tables: list[list[int | None]]
    """The leaders' first, each in the order of its seats. None is a side of bots."""
    byes: list[int]


Member: TypeAlias = Side | None
Cost: TypeAlias = Callable[[Member, Member], int]


def draw_round(ranked: Sequence[Side], size: int, rng: Random, *, byes: bool = False) -> Draw:
    """`ranked` has the best first, and `size` is the number of sides at a table."""
    left_over = len(ranked) % size
    byes = byes and len(ranked) > size
    resting: list[Side] = []
    if byes and size > 2:
        resting = nsmallest(left_over, reversed(ranked), key=lambda side: side.rests)
    playing = [side for side in ranked if side not in resting]
    cost = _costs(ranked)

    tables: list[list[Member]] = []
    for section in _sections([*playing, *[None] * (-len(playing) % size)], size):
        tables += _pairs(section, cost) if size == 2 else _groups(section, size, cost, rng)
    if byes and size == 2:
        # Here the matching has chosen the bye, so that it forces no repeat on the others.
        resting = [side for table in tables if None in table for side in table if side]
        tables = [table for table in tables if None not in table]

    rank = {side.number: index for index, side in enumerate(ranked)}
    parted = [part for table in tables for part in _parted(table)]
    parted.sort(key=lambda numbers: min(map(rank.__getitem__, numbers)))
    seated = [rng.sample([*each, *[None] * (size - len(each))], size) for each in parted]
    return Draw(seated, [side.number for side in resting])


def _costs(ranked: Sequence[Side]) -> Cost:
    least = min(side.points for side in ranked)
    scale = _GAP / (max(side.points for side in ranked) - least or 1)

    def cost(one: Member, other: Member) -> int:
        if one is None or other is None:
            if (side := one or other) is None:
                return _BOTS_TOGETHER
            return side.rests * _REST + _LOWEST_FIRST * round((side.points - least) * scale)
        clash = one.met.get(other.number, 0) * _REPEAT + (other.number in one.apart) * _APART
        return clash + round((one.points - other.points) * scale) ** 2

    return cost


def _sections(members: list[Member], size: int) -> Iterator[list[Member]]:
    """Of about equal length, so that the last is not too short to avoid repeats."""
    count, tables = -(-len(members) // SECTION), len(members) // size
    for start, end in pairwise(tables * index // count * size for index in range(count + 1)):
        yield members[start:end]


def _cheapest_matching(nodes: int, edges: list[tuple[int, int, int]]) -> list[tuple[int, int]]:
    import rustworkx  # Megabytes of code, which a lobby with no tournament does without.

    dearest = max(cost for _, _, cost in edges)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(nodes))
    graph.add_edges_from([(one, other, dearest + 1 - cost) for one, other, cost in edges])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)


def _pairs(section: list[Member], cost: Cost) -> list[list[Member]]:
    """The best that there is. Between equal choices, neighbours meet."""
    edges = [
        (one, other, cost(section[one], section[other]) + other - one)
        for one, other in combinations(range(len(section)), 2)
    ]
    return [[section[a], section[b]] for a, b in _cheapest_matching(len(section), edges)]


def _groups(section: list[Member], size: int, cost: Cost, rng: Random) -> list[list[Member]]:
    """No fast method finds the best tables of three or four, so this improves on the plain order.

    Each step lifts one member from every table, and puts them all back in the cheapest way.
    """
    tables = [section[start : start + size] for start in range(0, len(section), size)]
    count = len(tables)
    for step in range(REPAIRS if count > 1 else 0):
        clashing = [_clashing(table, cost) for table in tables]
        if not any(clashing) and (step >= size or None not in section):
            break
        lifted = [
            table.pop(rng.choice(seats if seats and rng.random() < 0.8 else range(size)))
            for table, seats in zip(tables, clashing, strict=True)
        ]
        edges = [
            (index, count + place, sum(cost(member, other) for other in table))
            for index, table in enumerate(tables)
            for place, member in enumerate(lifted)
        ]
        for index, place in _cheapest_matching(2 * count, edges):
            tables[index].append(lifted[place - count])
    return tables


def _clashing(table: list[Member], cost: Cost) -> list[int]:
    pairs = combinations(range(len(table)), 2)
    return [seat for a, b in pairs if cost(table[a], table[b]) >= _REST for seat in (a, b)]


def _parted(table: list[Member]) -> list[list[int]]:
    """Whoever could not be kept apart otherwise gets a table of bots."""
    parts: list[list[int]] = []
    for side in filter(None, table):
        if part := next((part for part in parts if side.apart.isdisjoint(part)), None):
            part.append(side.number)
        else:
            parts.append([side.number])
    return parts
