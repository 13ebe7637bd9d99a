from collections import Counter
from itertools import combinations
from random import Random

import pytest

from trickhall.services.lobby.tournaments.pairing import Side, draw_round


def swiss(count, size, rounds, seed, byes=False, apart=()):
    """Each round's sides as they stood and their draw, with results at random."""
    chance = Random(seed)
    sides = {n: Side(n, met=Counter(), apart=set()) for n in range(1, count + 1)}
    for one, other in apart:
        sides[one].apart.add(other)
        sides[other].apart.add(one)
    for _ in range(rounds):
        ranked = sorted(sides.values(), key=lambda side: -side.points)
        draw = draw_round(ranked, size, chance, byes=byes)
        yield dict(sides), draw
        for table in [*draw.tables, *([side, None] for side in draw.byes)]:
            for points, number in enumerate(chance.sample(table, len(table))):
                if side := sides.get(number):
                    sides[number] = side._replace(
                        points=side.points + points,
                        rests=side.rests + (None in table),
                        met=side.met + Counter(n for n in table if n and n != number),
                    )


def meetings(draw):
    return [pair for table in draw.tables for pair in combinations(filter(None, table), 2)]


@pytest.mark.parametrize("seed", range(40))
def test_everyone_is_drawn_once_and_nobody_with_someone_they_are_kept_from(seed):
    chance = Random(seed)
    count, size, byes = chance.randint(2, 30), chance.randint(2, 4), seed % 2 == 0
    apart = [chance.sample(range(1, count + 1), 2) for _ in range(chance.choice((0, 0, count)))]
    for sides, draw in swiss(count, size, 4, seed, byes, apart):
        drawn = [side for table in draw.tables for side in table if side]
        assert sorted(drawn + draw.byes) == sorted(sides)
        assert all(len(table) == size and any(table) for table in draw.tables)
        assert not any(other in sides[one].apart for one, other in meetings(draw))
        if not apart:
            resting = byes and count > size
            assert len(draw.byes) == count % size * resting
            assert len(draw.tables) == (count // size if resting else -(-count // size))


@pytest.mark.parametrize(
    ("count", "size", "rounds"),
    [(8, 2, 4), (13, 2, 6), (201, 2, 7), (18, 3, 4), (32, 4, 4), (200, 4, 5)],
)
def test_nobody_meets_twice_or_rests_twice_while_there_is_room(count, size, rounds):
    for seed in range(3 if count < 100 else 1):
        for sides, draw in swiss(count, size, rounds, seed):
            assert not any(other in sides[one].met for one, other in meetings(draw))
            assert all(side.rests <= 1 for side in sides.values())


def test_heads_up_no_other_draw_has_fewer_repeats_or_closer_points():
    def all_draws(numbers):
        if not numbers:
            yield []
        for other in numbers[1:]:
            for rest in all_draws([n for n in numbers[1:] if n != other]):
                yield [(numbers[0], other), *rest]

    def cost(sides, pairs):
        repeats = sum(sides[a].met[b] for a, b in pairs)
        return repeats, sum((sides[a].points - sides[b].points) ** 2 for a, b in pairs)

    for seed in range(5):
        for sides, draw in swiss(8, 2, 9, seed):
            best = min(cost(sides, each) for each in all_draws(list(sides)))
            assert cost(sides, meetings(draw)) == best


@pytest.mark.parametrize("size", [2, 3, 4])
def test_leaders_meet_leaders_and_the_bye_goes_to_the_lowest_who_has_had_none(size):
    count = 3 * size + 1
    ranked = [Side(n, points=-n, rests=n == count) for n in range(1, count + 1)]
    draw = draw_round(ranked, size, Random(0), byes=True)
    assert draw.byes == [count - 1]
    assert set(draw.tables[0]) == set(range(1, size + 1))


def test_bots_are_spread_over_the_lowest_tables():
    draw = draw_round([Side(n, points=-n) for n in range(1, 15)], 4, Random(0))
    assert [table.count(None) for table in draw.tables] == [0, 0, 1, 1]


def test_blocking_everyone_earns_a_table_of_bots_and_no_bye():
    *_, (_, draw) = swiss(4, 2, 1, 0, byes=True, apart=[(1, 2), (1, 3), (1, 4)])
    assert not draw.byes
    assert {1, None} in map(set, draw.tables)
