"""A small run of the simulation that `python -m benchmarks fairness` runs in full."""

from datetime import timedelta
from functools import cache

import pytest

from harness.ladders import CHEAT, MANNERS, TABLES, Farm, order_found, schemes_at, settled
from harness.results import ended
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.services.ranking.messages import encode_report

PAIR = TABLES["Deberc, 2 seats"]
community = cache(lambda rules: settled(rules, 16))


@pytest.mark.parametrize("table", ["Trick Call", "Deberc, 2 seats", "Deberc, partners"])
def test_fifty_thrown_matches_gain_under_200_points_and_no_rank(table):
    ladder, honest = community(TABLES[table])

    assert all(map(ladder.has_rank, honest))
    for scheme in schemes_at(ladder.rules):
        # These two take longest to prepare.
        for manner in MANNERS[2:3] if "thirty" in scheme.__name__ else MANNERS:
            points, has_rank = Farm(ladder, honest).haul(scheme, manner)
            assert points < 200 and not has_rank, (scheme.__name__, manner)


def test_the_same_farm_paid_under_policy_1():
    farm = Farm(*settled(PAIR, 8, policy=1))

    assert farm.haul(Farm.fifty_new_accounts_filling_the_table, "playing badly").points > 900


def test_points_lost_to_a_friend_cannot_be_banked():
    farm = Farm(*community(PAIR))
    for _ in range(20):
        farm.ladder.play([CHEAT, farm.honest[0]], last=[0])
    low = farm.ladder.form(CHEAT).rating - 1500

    assert farm.haul(Farm.one_established_friend, "leaving").points - low < 200


def test_a_run_of_wins_stops_paying_at_the_ninth_and_says_so():
    farm = Farm(*community(PAIR))
    ladder, table = farm.ladder, farm.honest[:2]
    for _ in range(9):
        ladder.play(table, last=[0])

    wins = [encode_report(ladder.play(table, last=[1])[0]) for _ in range(10)]
    loss, win = (ladder.play(table, last=[seat])[0] for seat in (0, 1))

    assert [each.rating.after > each.rating.before for each in wins] == [True] * 8 + [False] * 2
    assert wins[8].rating_limit == pb.RATING_LIMIT_RUN_OF_WINS
    assert wins[8].rating_limit_reason == "wins over one opponent stop paying after 8 in a row"
    assert loss.rating_change < 0 < win.rating_change


def test_a_limited_win_names_the_allowance():
    farm = Farm(*community(PAIR))
    friend, newcomers = farm.honest[0], farm.ladder.join(8, "new")

    over_newcomers = [farm.ladder.play([CHEAT, each], last=[1])[0] for each in newcomers]
    over_a_friend = [farm.ladder.play([CHEAT, friend], last=[1])[0] for _ in range(8)]

    assert [play.rating_limit for play in (over_newcomers[0], over_a_friend[0])] == [0, 0]
    assert over_newcomers[-1].rating_limit == pb.RATING_LIMIT_NEW_OPPONENTS
    assert over_a_friend[-1].rating_limit == pb.RATING_LIMIT_SAME_OPPONENT


def test_a_rank_takes_ten_matches_against_five_established_people():
    farm = Farm(*community(PAIR))
    ladder, (stranger,), (first, *others) = farm.ladder, farm.ladder.join(1, "new"), farm.honest

    def needs(opponent, **options):
        (play, _) = ladder.count(ended(PAIR, [CHEAT, opponent], at=ladder.now, **options))
        return play.matches_needed, play.opponents_needed

    assert needs(stranger) == needs(first, absent=[0]) == needs(first, own_moves={0: 1}) == (10, 5)
    assert [needs(first) for _ in range(6)][-2:] == [(5, 4), (5, 4)]
    assert needs(others[0], absent=[1]) == (4, 3)
    assert [needs(each) for each in others[1:5]] == [(3, 2), (2, 1), (1, 0), (0, 0)]


def test_a_newcomer_to_an_older_ladder_is_established_after_three_days():
    farm = Farm(*community(PAIR))
    for opponent in farm.honest[:8]:
        farm.ladder.play([CHEAT, opponent])
    form, then = farm.ladder.form(CHEAT), farm.ladder.now + timedelta(days=3)

    assert [form.is_established(int(then.timestamp()) + s) for s in (-1, 0)] == [False, True]


@pytest.mark.parametrize("table", ["Trick Call", "Deberc, 2 seats", "Deberc, partners"])
@pytest.mark.parametrize(("players", "seeds"), [(80, [1]), (8, range(8))], ids=["server", "club"])
def test_honest_order_is_found_as_well_as_under_policy_1(table, players, seeds):
    before, now = (order_found(TABLES[table], players, seeds, policy=each) for each in (1, 2))

    assert now > max(before - 0.04, 0.75)
