"""What a round's results are worth, and the standings that follow. Pure."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import fsum
from typing import NamedTuple
from uuid import UUID

from trickhall.api.lobby.v1 import tournament_pb2 as pb

AVERAGE, AVERAGE_PLUS = 50.0, 60.0
"""In duplicate, what a draw and a bye are worth."""
LEAST_FIELD_FOR_TROPHIES = 4
PODIUM = 3


class Result(NamedTuple):
    """What the log says of a table's match."""

    places: Sequence[int] = ()
    """By seat. Empty if the match has none."""
    absent: Collection[int] = ()
    """The seats whose people left, stalled or never came."""
    changes: Sequence[Sequence[int]] = ()
    """By deal, what each side scored."""
    cut_short: bool = False
    void: bool = False


class Table(NamedTuple):
    """A bye is a table with one side and no match."""

    round: int
    sides: Sequence[int | None]
    """In the order of the seats. None is a side of bots."""
    match_id: UUID | None = None
    seats: Sequence[int | None] = ()
    """Each seat's entrant, by number. None is a bot."""
    result: Result | None = None

    @property
    def is_playing(self) -> bool:
        return self.match_id is not None and self.result is None


class Score(NamedTuple):
    outcome: pb.RoundOutcome.ValueType
    points: float = 0
    margin: float = 0
    match_id: UUID | None = None


@dataclass
class Standing:
    side: int
    place: int = 0
    points: float = 0
    opponents_points: float = 0
    margin: float = 0
    rounds: dict[int, Score] = field(default_factory=dict)
    opponents: list[int] = field(default_factory=list)
    rests: int = 0

    @property
    def merit(self) -> tuple[float, float, float]:
        return self.points, self.opponents_points, self.margin

    @property
    def has_played(self) -> bool:
        played = (pb.ROUND_OUTCOME_PLAYED, pb.ROUND_OUTCOME_VOID)
        return any(score.outcome in played for score in self.rounds.values())


def standings_of(
    tables: Iterable[Table], size: int, *, duplicate: bool, removed: Collection[int] = ()
) -> list[Standing]:
    """Every side that has been drawn, best first. The `removed` are last, and have no place."""
    rounds, found = defaultdict(list), dict[int, Standing]()
    for table in tables:
        rounds[table.round].append(table)
    for number, of_round in rounds.items():
        for table, scores in zip(of_round, _scores(of_round, size, duplicate), strict=True):
            for side, score in zip(table.sides, scores, strict=True):
                if side is not None:
                    standing = found.get(side) or found.setdefault(side, Standing(side))
                    standing.rounds[number] = score
                    standing.rests += table.match_id is None or None in table.sides
                    standing.opponents += [each for each in table.sides if each and each != side]
    for standing in found.values():
        standing.points = _sum(score.points for score in standing.rounds.values())
        standing.margin = _sum(score.margin for score in standing.rounds.values())
    for standing in found.values():
        standing.opponents_points = _sum(found[side].points for side in standing.opponents)

    ranked = sorted(
        found.values(), key=lambda s: (s.side not in removed, s.merit, -s.side), reverse=True
    )
    place = 1
    for _, group in groupby((s for s in ranked if s.side not in removed), key=lambda s: s.merit):
        tied = list(group)
        for standing in tied:
            standing.place = place
        place += len(tied)
    return ranked


def podium_of(standings: Iterable[Standing]) -> list[Standing]:
    return [each for each in standings if 0 < each.place <= PODIUM and each.has_played]


def field_of(standings: Iterable[Standing]) -> int:
    """How many a place was won among. Accounts that only entered, and the removed, add nothing."""
    return sum(bool(each.place) and each.has_played for each in standings)


def earns_trophies(standings: Iterable[Standing]) -> bool:
    """Here the removed count, so that removing a cheat takes nothing from the others."""
    return sum(each.has_played for each in standings) >= LEAST_FIELD_FOR_TROPHIES


def _sum(figures: Iterable[float]) -> float:
    """Rounded as it is shown, so that what looks like a tie is one."""
    return round(sum(figures), 2) + 0.0


def _scores(tables: Sequence[Table], size: int, duplicate: bool) -> Iterator[list[Score]]:
    """For each of a round's tables, by side."""
    # A duplicate table's score would tell the others something of their cards.
    is_hidden = duplicate and any(table.is_playing for table in tables)
    comparison = _Comparison(tables, size) if duplicate and not is_hidden else None
    for table in tables:
        match_id, result = table.match_id, table.result
        if match_id is None:
            yield [Score(pb.ROUND_OUTCOME_BYE, AVERAGE_PLUS if duplicate else size / 2)]
        elif result is None or is_hidden:
            yield [Score(pb.ROUND_OUTCOME_PENDING, 0, 0, match_id)] * size
        elif result.void:
            draw = AVERAGE if duplicate else (size - 1) / 2
            yield [Score(pb.ROUND_OUTCOME_VOID, draw, 0, match_id)] * size
        else:
            yield list(_played(table, result, size, comparison))


def _played(
    table: Table, result: Result, size: int, comparison: "_Comparison | None"
) -> Iterator[Score]:
    """A point for each side that is beaten and half for a tie, unless the seats are compared."""

    def has_stayed(side: int) -> bool:
        people = {s for s in range(side, len(table.seats), size) if table.seats[s] is not None}
        return not people or not people.issubset(result.absent)

    totals = list(map(sum, zip(*result.changes, strict=True))) or [0] * size
    strengths = [
        (
            not result.absent or has_stayed(side),
            -min(result.places[side::size]) if result.places else totals[side],
        )
        for side in range(size)
    ]
    for side, own in enumerate(strengths):
        if not own[0]:
            yield Score(pb.ROUND_OUTCOME_FORFEIT, 0, 0, table.match_id)
            continue
        points = sum(own > other for other in strengths) + (strengths.count(own) - 1) / 2
        if comparison:
            share = comparison.share(table, side)
            points = round(100 * (points / (size - 1) if share is None else share), 2)
        margin = (totals[side] * size - sum(totals)) / (size - 1)
        yield Score(pb.ROUND_OUTCOME_PLAYED, points, margin, table.match_id)


class _Comparison:
    """How each side of a duplicate round did in each deal, against all who held the same cards."""

    def __init__(self, tables: Sequence[Table], size: int) -> None:
        results = {t.match_id: t.result for t in tables if t.result and not t.result.void}
        longest = max((len(result.changes) for result in results.values()), default=0)
        self._shares = {match_id: [list[float]() for _ in range(size)] for match_id in results}
        for number in range(longest):
            deals = {
                key: r.changes[number] for key, r in results.items() if number < len(r.changes)
            }
            for side in range(size if len(deals) > 1 else 0):
                margins = [deal[side] * size - sum(deal) for deal in deals.values()]
                share_of = _shares_beaten(margins)
                for match_id, margin in zip(deals, margins, strict=True):
                    self._shares[match_id][side].append(share_of[margin])
        # Or a side that began well would gain by playing slowly.
        for match_id, result in results.items():
            for shares in self._shares[match_id] if result.cut_short else ():
                shares += [AVERAGE / 100] * (longest - len(result.changes)) * bool(shares)

    def share(self, table: Table, side: int) -> float | None:
        """The mean over its deals. None if no other table played any of them."""
        shares = self._shares[table.match_id][side]
        return fsum(shares) / len(shares) if shares else None


def _shares_beaten(margins: Sequence[int]) -> dict[int, float]:
    """For each margin, the share of the others that are lower, with half of those that equal it."""
    shares, lower = {}, 0
    for margin, count in sorted(Counter(margins).items()):
        shares[margin] = (lower + (count - 1) / 2) / (len(margins) - 1)
        lower += count
    return shares
