"""Who is rated, and which way their ratings move."""

import random
from dataclasses import replace

import pytest

from harness.results import ended
from tests.ranking.support import CALL_2, CALL_3, CALL_4, DEBERC_2, DEBERC_3, DEBERC_4
from trickhall.api.game.v1 import match_pb2 as match
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.services.ranking.messages import UNRATED_REASONS
from trickhall.services.ranking.plays import plays_of
from trickhall.services.ranking.skill import Skill, rate, skill_after, skill_before

BOT = match.BOT_LEVEL_NORMAL


def rated(rules, seats, places, absent=(), **skills):
    plays = plays_of(1, ended(rules, seats, places, absent=absent).ended)
    for play in plays:
        play.mu_before, play.sigma_before = skills.get(play.player_id, Skill())
    rate(plays)
    return plays


def gains(*arguments, **options):
    """How far each person's estimate moved."""
    plays = rated(*arguments, **options)
    return [skill_after(play).estimate - skill_before(play).estimate for play in plays]


def test_a_better_place_gains_more():
    third, first, fourth, second = gains(CALL_4, "abcd", [3, 1, 4, 2])

    assert first > second > 0 > third > fourth


def test_players_who_tie_move_alike():
    first, also_first, third, fourth = gains(CALL_4, "abcd", [1, 1, 3, 4])

    assert first == also_first > 0 > third > fourth
    assert gains(CALL_3, "abc", [1, 1, 1]) == [0, 0, 0]


def test_a_tie_lifts_the_weaker_player():
    stronger, weaker = gains(CALL_2, "ab", [1, 1], a=Skill(35, 5), b=Skill(20, 5))

    assert stronger < 0 < weaker


def test_partners_win_and_lose_together():
    a, b, c, d = gains(DEBERC_4, "abcd", [1, 2, 1, 2])

    assert a == c == -b == -d > 0


def test_a_strong_partner_makes_a_win_worth_less():
    helped = gains(DEBERC_4, "abcd", [1, 2, 1, 2], c=Skill(40))

    assert 0 < helped[0] < gains(DEBERC_4, "abcd", [1, 2, 1, 2])[0]


@pytest.mark.parametrize("places", [[1, 2, 3, 4], [3, 4, 1, 2], [1, 4, 2, 2]])
def test_bots_move_nobody(places):
    assert gains(CALL_4, ["a", "b", BOT, BOT], places) == gains(CALL_2, "ab", [1, 2])


def test_a_bot_partner_is_no_handicap_or_help():
    all_people = gains(DEBERC_4, "abcd", [1, 2, 1, 2])

    assert gains(DEBERC_4, ["a", "b", BOT, "d"], [1, 2, 1, 2]) == [all_people[i] for i in (0, 1, 3)]


def test_someone_who_left_places_last_however_well_the_bot_did():
    plays = rated(CALL_4, "abcd", [1, 2, 2, 4], absent=[0])

    assert [play.place for play in plays] == [4, 1, 1, 3]
    assert gains(CALL_4, "abcd", [1, 2, 2, 4], absent=[0]) == gains(CALL_4, "abcd", [4, 1, 1, 3])


def test_a_partner_who_left_loses_while_the_other_keeps_the_result():
    won, lost = (gains(DEBERC_4, "abcd", places) for places in ([1, 2, 1, 2], [2, 1, 2, 1]))

    assert gains(DEBERC_4, "abcd", [1, 2, 1, 2], absent=[0]) == [lost[0], *won[1:]]
    assert gains(DEBERC_4, "abcd", [2, 1, 2, 1], absent=[0]) == lost
    assert gains(DEBERC_4, "abcd", [1, 2, 1, 2], absent=[0, 2]) == lost


def test_a_win_never_lowers_a_rating_nor_a_last_place_raises_one():
    chance = random.Random(1)
    for _ in range(500):
        rules = chance.choice([CALL_2, CALL_3, CALL_4, DEBERC_4])
        names = "abcd"[: rules.seats]
        skills = {name: Skill(chance.uniform(0, 50), chance.uniform(1, 25 / 3)) for name in names}
        places = [1 + seat % rules.sides for seat in range(rules.seats)]
        for play in rated(rules, names, places, **skills):
            change = skill_after(play).rating - skill_before(play).rating
            assert play.place != 1 or change >= 0
            assert play.place != rules.sides or change <= 0


@pytest.mark.parametrize(
    ("rules", "seats", "options", "reason"),
    [
        (DEBERC_3, ["a", BOT, "c"], {}, pb.UNRATED_UNSPECIFIED),
        (replace(DEBERC_2, target=0), "ab", {}, pb.UNRATED_UNSPECIFIED),
        (CALL_2, "ab", {"mode": match.MODE_PRIVATE}, pb.UNRATED_NOT_MATCHMADE),
        (CALL_2, "ab", {"mode": match.MODE_PUBLIC}, pb.UNRATED_NOT_MATCHMADE),
        (CALL_2, ["a", BOT], {"mode": match.MODE_SOLO}, pb.UNRATED_NOT_MATCHMADE),
        (CALL_2, ["a", BOT], {}, pb.UNRATED_NO_HUMAN_OPPONENT),
        (DEBERC_4, ["a", BOT, "c", BOT], {}, pb.UNRATED_NO_HUMAN_OPPONENT),
        (replace(DEBERC_4, partners=False), "abcd", {}, pb.UNRATED_HOUSE_RULES),
        (replace(DEBERC_2, forced_dealer=True), "ab", {}, pb.UNRATED_HOUSE_RULES),
        (CALL_2, "ab", {"ending": match.ENDING_ABANDONED}, pb.UNRATED_ABANDONED),
        (CALL_2, "ab", {"ending": match.ENDING_ABORTED}, pb.UNRATED_ABORTED),
    ],
)
def test_an_unrated_match_says_why(rules, seats, options, reason):
    assert {play.unrated for play in plays_of(1, ended(rules, seats, **options).ended)} == {reason}


def test_staged_deals_are_unrated_and_count_for_nothing():
    summary = ended(CALL_2, "ab").ended
    summary.setup.staged_deals = 1

    assert plays_of(1, summary)[0].unrated == pb.UNRATED_STAGED
    assert [play.tally for play in plays_of(1, summary)] == [{}, {}]


def test_every_reason_is_put_into_words():
    assert UNRATED_REASONS.keys() == set(pb.Unrated.values()) - {pb.UNRATED_UNSPECIFIED}
