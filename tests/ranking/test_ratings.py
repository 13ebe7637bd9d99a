"""Who is rated, and which way their ratings move."""

import random
from copy import deepcopy
from dataclasses import replace

import pytest

from harness.results import ended, forfeited, random_log
from tests.ranking.support import CALL_2, CALL_3, CALL_4, DEBERC_2, DEBERC_3, DEBERC_4
from trickhall.api.game.v1 import match_pb2 as match
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.services.ranking.form import Form
from trickhall.services.ranking.ledger import Ledger
from trickhall.services.ranking.messages import UNRATED_REASONS
from trickhall.services.ranking.plays import plays_of
from trickhall.services.ranking.rating import rate
from trickhall.services.ranking.skill import estimate_of

BOT = match.BOT_LEVEL_NORMAL


VETERAN = {"new_until": 0, "matches_played": 8, "people_played": 5}


@pytest.fixture(params=[1, 2], ids="policy {}".format)
def gains(request):
    """How far each person's estimate moved."""

    def gains(*arguments, **options):
        plays, forms = rated(*arguments, policy=request.param, **options)
        return [
            estimate_of(form.mu) - estimate_of(play.form_before[0][0])
            for play, form in zip(plays, forms, strict=True)
        ]

    return gains


def rated(rules, seats, places, absent=(), policy=2, **skills):
    plays = plays_of(1, ended(rules, seats, places, absent=absent, policy=policy).ended)
    forms = [Form(*skills.get(play.player_id, ()), **VETERAN) for play in plays]
    rate(plays, forms, 0)
    return plays, forms


def test_a_better_place_gains_more(gains):
    third, first, fourth, second = gains(CALL_4, "abcd", [3, 1, 4, 2])

    assert first > second > 0 > third > fourth


def test_players_who_tie_move_alike(gains):
    first, also_first, third, fourth = gains(CALL_4, "abcd", [1, 1, 3, 4])

    assert first == also_first > 0 > third > fourth
    assert gains(CALL_3, "abc", [1, 1, 1]) == [0, 0, 0]


def test_a_tie_lifts_the_weaker_player(gains):
    stronger, weaker = gains(CALL_2, "ab", [1, 1], a=(35, 5), b=(20, 5))

    assert stronger < 0 < weaker


def test_partners_win_and_lose_together(gains):
    a, b, c, d = gains(DEBERC_4, "abcd", [1, 2, 1, 2])

    assert a == c > 0 > b == d


def test_a_strong_partner_makes_a_win_worth_less(gains):
    helped = gains(DEBERC_4, "abcd", [1, 2, 1, 2], c=(40,))

    assert 0 < helped[0] < gains(DEBERC_4, "abcd", [1, 2, 1, 2])[0]


@pytest.mark.parametrize("places", [[1, 2, 3, 4], [3, 4, 1, 2], [1, 4, 2, 2]])
def test_bots_move_nobody(gains, places):
    assert gains(CALL_4, ["a", "b", BOT, BOT], places) == gains(
        CALL_4, [BOT, "a", BOT, "b"], [1, 2, 3, 4]
    )


def test_a_bot_partner_is_no_handicap_or_help(gains):
    all_people = gains(DEBERC_4, "abcd", [1, 2, 1, 2])

    assert gains(DEBERC_4, ["a", "b", BOT, "d"], [1, 2, 1, 2]) == [all_people[i] for i in (0, 1, 3)]


def test_someone_who_left_places_last_however_well_the_bot_did(gains):
    plays, _ = rated(CALL_4, "abcd", [1, 2, 2, 4], absent=[0])

    assert [play.place for play in plays] == [4, 1, 1, 3]
    assert gains(CALL_4, "abcd", [1, 2, 2, 4], absent=[0]) == gains(CALL_4, "abcd", [4, 1, 1, 3])


def test_a_partner_who_left_loses_while_the_other_keeps_the_result(gains):
    won, lost = (gains(DEBERC_4, "abcd", places) for places in ([1, 2, 1, 2], [2, 1, 2, 1]))

    assert gains(DEBERC_4, "abcd", [1, 2, 1, 2], absent=[0]) == [lost[0], *won[1:]]
    assert gains(DEBERC_4, "abcd", [2, 1, 2, 1], absent=[0]) == lost
    assert gains(DEBERC_4, "abcd", [1, 2, 1, 2], absent=[0, 2]) == lost


def test_a_win_never_lowers_a_rating_nor_a_last_place_raises_one():
    chance = random.Random(1)
    for _ in range(500):
        rules = chance.choice([CALL_2, CALL_3, CALL_4, DEBERC_4])
        names = "abcd"[: rules.seats]
        skills = {name: (chance.uniform(0, 50), chance.uniform(1, 25 / 3)) for name in names}
        places = [1 + seat % rules.sides for seat in range(rules.seats)]
        for play in rated(rules, names, places, policy=chance.choice([1, 2]), **skills)[0]:
            assert play.place != 1 or play.rating_change >= 0
            assert play.place != rules.sides or play.rating_change <= 0


def test_leaving_never_gains_and_staying_never_costs_more():
    chance, players, ledger = random.Random(2), list("abcdefgh"), Ledger()
    for entry in random_log(chance, players, 300):
        ledger.count(plays_of(1, entry.ended))
    for seed in range(60):
        rules = chance.choice([CALL_2, CALL_4, DEBERC_3, DEBERC_4])
        seats = chance.sample(players, rules.seats)
        others = [seat for seat in range(2, rules.seats) if chance.random() < 0.3]
        stayed, left = (
            plays_of(1, ended(rules, seats, seed=seed % 4, absent=absent).ended)
            for absent in (others, [0, *others])
        )
        deepcopy(ledger).count(left)
        ledger.count(stayed)

        assert left[0].rating_change <= min(0, stayed[0].rating_change)
        assert left[0].experience_gained == 0 < stayed[0].experience_gained
        if rules is DEBERC_4 and 2 not in others:
            assert left[2].rating_change == stayed[2].rating_change


def test_a_forfeit_is_rated_even_before_the_first_deal():
    stayed, left = plays = plays_of(1, forfeited(DEBERC_2, "ab", [1]).ended)

    Ledger().count(plays)

    assert (stayed.place, stayed.rating_after, stayed.left) == (1, 1564, False)
    assert (left.place, left.rating_after, left.left) == (2, 1453, True)


def test_policy_1_gives_the_figures_that_the_first_release_gave():
    ledger = Ledger()
    for entry in random_log(random.Random(7), list("abcdef"), 400, policies=[1]):
        ledger.count(plays_of(entry.sequence, entry.ended))

    forms = [ledger.standings["a", ladder].form for ladder in (12, 14, 23, 24)]
    assert [form.mu for form in forms] == pytest.approx(
        [26.331822, 17.096011, 29.654198, 27.037025]
    )
    assert [form.sigma for form in forms] == pytest.approx([7.261288, 5.124961, 5.834921, 6.454646])
    assert [ledger.careers[player].experience for player in "abcdef"] == [
        13015,
        16220,
        11805,
        14780,
        13835,
        13555,
    ]
    assert [len(ledger.careers[player].earned) for player in "abcdef"] == [13, 13, 10, 12, 13, 12]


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


@pytest.mark.parametrize(
    ("field", "value", "reason"),
    [
        ("reason", match.END_REASON_NOT_JOINED, pb.UNRATED_CALLED_OFF),
        ("policy", 3, pb.UNRATED_NEWER_RELEASE),
        ("rules_version", 2, pb.UNRATED_NEWER_RELEASE),
    ],
)
def test_a_match_called_off_or_of_a_later_release_counts_for_nothing(field, value, reason):
    summary = ended(CALL_2, "ab", absent=[1]).ended
    setattr(summary, field, value)

    plays = plays_of(1, summary)

    assert [(play.unrated, play.tally, play.experience_due) for play in plays] == [
        (reason, {}, 0)
    ] * 2


def test_staged_deals_are_unrated_and_count_for_nothing():
    summary = ended(CALL_2, "ab").ended
    summary.setup.staged_deals = 1

    assert plays_of(1, summary)[0].unrated == pb.UNRATED_STAGED
    assert [play.tally for play in plays_of(1, summary)] == [{}, {}]


@pytest.mark.parametrize(("rules", "experience"), [(CALL_2, 100), (DEBERC_2, 80)])
def test_a_duplicate_round_earns_the_same_whatever_its_cards_and_its_result(rules, experience):
    for seed in range(4):
        summary = ended(rules, "ab", [1, 2], seed=seed, mode=match.MODE_CONTEST).ended
        summary.setup.contest.kind = match.CONTEST_KIND_TOURNAMENT
        assert all(play.tally["deals"] for play in plays_of(1, summary))

        summary.setup.contest.seal = "tournament/club/1"

        earned = [(play.tally, play.experience_due) for play in plays_of(1, summary)]
        assert earned == [({}, experience)] * 2


def test_every_reason_is_put_into_words():
    assert UNRATED_REASONS.keys() == set(pb.Unrated.values()) - {pb.UNRATED_UNSPECIFIED}
