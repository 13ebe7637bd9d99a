"""What a match under house rules counts for."""

from dataclasses import replace

import pytest

from tests.ranking.support import CALL_2, DEBERC_2
from tests.ranking.test_careers import deal, with_sheet
from trickhall.api.game.v1 import game_pb2 as game
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.games.trick_call.dealing import hand_sizes
from trickhall.matches.results import mark_for_the_log
from trickhall.services.ranking.careers import Career
from trickhall.services.ranking.plays import plays_of


def perfect_match(tricks=lambda cards: 0, **house):
    """Seat 0 meets every bid, trails all the way, and wins."""
    rules = replace(CALL_2, **house)
    sheet = [
        deal(
            {"bid": tricks(n), "tricks": tricks(n)}, {"bid": 9, "tricks": n - tricks(n), "total": 1}
        )
        for n in hand_sizes(rules)
    ]
    return with_sheet(rules, [1, 2], sheet).ended


def counted(summary):
    play = plays_of(1, summary)[0]
    Career().add(play)
    return play


@pytest.mark.parametrize(
    ("house", "earned", "experience"),
    [
        ({}, "first_match first_win flawless ghost photo_finish", 150),
        (
            {"deals": "down", "hook": False},
            "first_match first_win flawless ghost photo_finish",
            150,
        ),
        ({"most_cards": 6, "deals": "up_down"}, "first_match first_win flawless photo_finish", 150),
        ({"most_cards": 7}, "first_match first_win ghost", 120),
        ({"most_cards": 5, "deals": "down_up"}, "first_match first_win", 120),
        ({"most_cards": 3}, "", 15),
        ({"most_cards": 2, "deals": "down_up"}, "", 15),
    ],
)
def test_a_shorter_match_of_trick_call_earns_less(house, earned, experience):
    play = counted(perfect_match(**house))
    assert (play.achievements, play.experience_gained) == (earned.split(), experience)
    assert play.tally["matches"] == play.tally["wins"] == 1


def test_a_deals_feats_go_by_its_cards_and_not_its_number():
    play = counted(perfect_match(lambda cards: cards, most_cards=3, deals="down_up"))
    assert play.tally["exact_bids"] == 5
    assert "slams" not in play.tally


@pytest.mark.parametrize(
    ("house", "feats"),
    [
        ({}, {"clean_wins", "comebacks"}),
        ({"target": 301}, {"comebacks"}),
        ({"winner_takes_all": True}, {"clean_wins"}),
    ],
)
def test_debercs_feats_of_a_whole_match(house, feats):
    sheet = [
        deal({"tricks": 1}, {"tricks": 8, "total": 250}, declarer=1),
        deal({"tricks": 8, "total": 510}, {"tricks": 1, "total": 250}),
    ]
    play = counted(with_sheet(replace(DEBERC_2, **house), [1, 2], sheet).ended)
    assert play.tally.keys() & {"clean_wins", "comebacks"} == feats


def test_a_ski_that_costs_nothing_still_spoils_a_clean_sheet():
    sheet = [deal({"tricks": 0}, {"tricks": 9}, outcome=game.OUTCOME_BIDE)]
    rules = replace(DEBERC_2, ski_penalty=0, bide_penalty="none")
    tally = counted(with_sheet(rules, [1, 2], sheet).ended).tally
    assert (tally["skis"], tally["bides"], tally.get("clean_wins")) == (1, 1, None)


def test_house_rules_are_never_rated_and_the_logs_mark_is_seen_through():
    summary = perfect_match(hook=False)
    mark_for_the_log(summary)
    assert summary.setup.staged_deals == 1
    assert counted(summary).unrated == pb.UNRATED_HOUSE_RULES


def test_a_house_rule_of_a_newer_release_counts_for_nothing():
    summary = perfect_match()
    summary.setup.rules.MergeFromString(b"\xf8\x06\x01")
    play = counted(summary)
    assert (play.unrated, play.tally) == (pb.UNRATED_NEWER_RELEASE, {})
