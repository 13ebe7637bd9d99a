from random import Random

import pytest

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.services.lobby.tournaments.scoring import Result, Table, standings_of
from trickhall.wire.ids import new_id


def table(sides, *changes, round=1, seats=None, **result):
    return Table(round, sides, new_id(), seats or sides, Result(changes=changes, **result))


def points(tables, size, duplicate=False):
    return {each.side: each.points for each in standings_of(tables, size, duplicate=duplicate)}


def test_a_side_gets_a_point_for_each_that_it_beats_and_a_bye_half_a_point_over_par():
    tables = [table([1, 2, None, 3], [9, 5, 7, 5], places=[1, 3, 2, 3]), Table(1, [4])]
    assert points(tables, 4) == {1: 3, 2: 0.5, 3: 0.5, 4: 2}


def test_whoever_left_gets_nothing_but_a_partner_who_stayed_keeps_the_result():
    alone = table([1, 2], [50, 10], absent=[0])
    assert points([alone], 2) == {1: 0, 2: 1}
    assert points([table([1, 2], absent=[0, 1])], 2) == {1: 0, 2: 0}
    pairs = table([1, 2], [50, 10], seats=[1, 2, 3, 4], absent=[0], places=[2, 2, 1, 2])
    assert points([pairs], 2) == {1: 1, 2: 0}


def test_a_void_match_is_a_draw():
    void = table([1, 2, 3], [9, 0, 0], absent=[1], void=True)
    assert points([void], 3) == {1: 1, 2: 1, 3: 1}
    assert points([void], 3, duplicate=True) == {1: 50, 2: 50, 3: 50}


def test_ties_go_by_the_opponents_points_and_then_by_the_margin():
    tables = [
        *(table([1, 2], [1, 0]), table([3, 4], [90, 0]), table([5, 6], [0, 0])),
        *(table([1, 5], [1, 0], round=2), table([3, 6], [90, 0], round=2)),
        table([2, 4], [1, 0], round=2),
    ]
    found = standings_of(tables, 2, duplicate=False)
    assert [(each.side, each.place) for each in found] == [
        (n, p) for p, n in enumerate([1, 3, 2, 5, 6, 4], 1)
    ]
    assert [each.merit for each in found[:2]] == [(2, 1.5, 2), (2, 0.5, 180)]
    level = standings_of(
        [table([1, 2], [5, 5]), table([3, 4], [9, 0])], 2, duplicate=False, removed=[3]
    )
    assert [(each.side, each.place) for each in level] == [(1, 1), (2, 1), (4, 3), (3, 0)]


def test_in_duplicate_a_seat_is_compared_with_that_seat_elsewhere_deal_by_deal():
    tables = [
        table([1, 2], [100, 0], [10, 0]),
        table([3, 4], [60, 0], [20, 0]),
        table([5, None], [60, 0], [30, 0]),
        Table(1, [6]),
    ]
    assert points(tables, 2, duplicate=True) == {1: 50, 2: 50, 3: 37.5, 4: 62.5, 5: 62.5, 6: 60}


def test_a_duplicate_round_tells_nothing_until_its_last_table_ends():
    tables = [table([1, 2], [100, 0]), Table(1, [3, 4], new_id(), [3, 4])]
    found = standings_of(tables, 2, duplicate=True)
    assert {(each.merit, each.rounds[1].outcome) for each in found} == {
        ((0, 0, 0), pb.ROUND_OUTCOME_PENDING)
    }


def test_deals_lost_to_the_time_limit_count_as_average_and_a_lone_table_goes_by_its_places():
    tables = [table([1, 2], [9, 0], cut_short=True), table([3, 4], [0, 9], [5, 0], [5, 0])]
    assert points(tables, 2, duplicate=True)[1] == pytest.approx((100 + 50 + 50) / 3, abs=0.01)
    assert points(tables[:1], 2, duplicate=True) == {1: 100, 2: 0}


@pytest.mark.parametrize("seed", range(20))
def test_a_round_hands_out_the_same_points_whatever_happens_and_in_any_order(seed):
    chance = Random(seed)
    size, count, deals = chance.randint(2, 4), chance.randint(2, 6), chance.randint(1, 4)
    tables = [
        table(
            list(range(index * size + 1, (index + 1) * size + 1)),
            *([chance.randint(-2, 2) for _ in range(size)] for _ in range(deals)),
        )
        for index in range(count)
    ]
    assert sum(points(tables, size).values()) == count * size * (size - 1) / 2
    shares = points(tables, size, duplicate=True)
    assert sum(shares.values()) == pytest.approx(50 * count * size, abs=0.2)
    assert list(points(tables[::-1], size, duplicate=True).items()) == list(shares.items())
