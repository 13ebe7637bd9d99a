import random
from itertools import combinations

from trickhall.services.lobby.queue.pairing import Party, form_tables, seat_players


def party(players, rating=1500, waited=0, accepts_bots=True):
    return Party(rating, tuple(players), waited, accepts_bots)


def tables(parties, seats, blocks=None):
    groups = form_tables(parties, seats, blocks or {}, bots_after=20)
    return ["".join(sorted(p for each in group for p in each.players)) for group in groups]


def test_the_window_widens_with_the_wait():
    assert tables([party("a", 1500, waited=5), party("b", 1900)], 2) == []
    assert tables([party("a", 1500, waited=12), party("b", 1900)], 2) == ["ab"]


def test_the_longest_waiter_takes_the_nearest_rating():
    parties = [party("a", 1500, waited=9), party("b", 1580), party("c", 1450), party("d", 1440)]
    assert tables(parties, 2) == ["ac"]


def test_bots_fill_in_after_the_wait_for_those_who_accept_them():
    declines = party("c", waited=99, accepts_bots=False)
    assert tables([party("a", waited=19), party("b"), declines], 4) == []
    assert tables([party("a", waited=20), party("b"), declines], 4) == ["ab"]


def test_a_pair_completes_a_table_that_three_singles_cannot():
    assert len(tables([party("a", waited=3), party("b"), party("c"), party("de", 1550)], 4)[0]) == 4


def test_partners_sit_opposite_and_sides_are_even():
    assert seat_players([party("a"), party("bc"), party("d", 1600)], 4, True) == list("bacd")
    singles = [party(name, 1500 + index) for index, name in enumerate("abcd")]
    assert seat_players(singles, 4, True) == list("abdc")
    assert seat_players(singles[:2], 4, True) == ["a", "b", None, None]


def test_random_queues_keep_every_promise():
    seated_in_all = 0
    for seed in range(200):
        chance = random.Random(seed)
        seats = chance.choice([2, 3, 4])
        parties = [
            party(
                [f"{number}{half}" for half in "ab"[: chance.randint(1, 1 + (seats == 4))]],
                chance.randrange(1000, 2000, 50),
                chance.uniform(0, 25),
                chance.random() < 0.5,
            )
            for number in range(chance.randint(2, 40))
        ]
        blocks = {player: set() for each in parties for player in each.players}
        for _ in parties:
            one, other = (chance.choice(each.players) for each in chance.sample(parties, 2))
            blocks[one].add(other)
            blocks[other].add(one)

        seated = []
        for group in form_tables(parties, seats, blocks, bots_after=20):
            order = seat_players(group, seats, partnerships=seats == 4)
            people = list(filter(None, order))
            assert len(order) == seats
            assert sorted(people) == sorted(p for each in group for p in each.players)
            assert not any(other in blocks[one] for one, other in combinations(people, 2))
            for one, other in combinations(group, 2):
                assert abs(one.rating - other.rating) <= max(one.window, other.window)
            for each in group:
                assert len({order.index(player) % 2 for player in each.players}) == 1
            if None in order:
                assert all(each.accepts_bots for each in group)
                assert max(each.waited for each in group) >= 20
            seated += people
        assert len(set(seated)) == len(seated)
        seated_in_all += len(seated)
    assert seated_in_all > 2000
