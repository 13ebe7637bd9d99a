"""Experience, levels, statistics and achievements."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from harness.results import ended, forfeited
from tests.ranking.support import CALL_2, DEBERC_2, DEBERC_3, DEBERC_4
from trickhall.api.game.v1 import game_pb2 as game
from trickhall.api.game.v1 import match_pb2 as match
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.services.ranking.achievements import ACHIEVEMENTS
from trickhall.services.ranking.careers import Career
from trickhall.services.ranking.experience import experience_at, level_at
from trickhall.services.ranking.messages import encode_career, encode_report
from trickhall.services.ranking.periods import season_after, season_of, week_of
from trickhall.services.ranking.plays import plays_of

BOT = match.BOT_LEVEL_NORMAL
NOON = datetime(2030, 5, 6, 12, tzinfo=UTC)


def add(career, entry):
    """Counts seat 0's part in a match."""
    play = plays_of(1, entry.ended)[0]
    career.add(play)
    return play


def with_sheet(rules, places, lines, **options):
    entry = ended(rules, "abcd"[: rules.seats], places, **options)
    entry.ended.sheet.clear()
    entry.ended.sheet.extend(lines)
    return entry


def deal(*cells, outcome=game.OUTCOME_SCORED, declarer=0):
    return game.ScoreLine(outcome=outcome, declarer=declarer, seats=cells)


def test_each_level_takes_a_hundred_more_than_the_last():
    assert [experience_at(level) for level in range(1, 6)] == [0, 100, 300, 600, 1000]
    for level in range(2, 500):
        assert level_at(experience_at(level)) == level
        assert level_at(experience_at(level) - 1) == level - 1


@pytest.mark.parametrize(
    "mode", [match.MODE_SOLO, match.MODE_PRIVATE, match.MODE_PUBLIC, match.MODE_MATCHMADE]
)
def test_every_mode_earns_experience_and_a_win_earns_more(mode):
    assert add(Career(), ended(CALL_2, ["a", BOT], [2, 1], mode=mode)).experience_gained == 100
    assert add(Career(), ended(CALL_2, ["a", BOT], [1, 2], mode=mode)).experience_gained == 150


def test_experience_against_bots_is_capped_each_day():
    career = Career()

    def win(opponent, at):
        return add(career, ended(CALL_2, ["a", opponent], [1, 2], at=at))

    plays = [win(BOT, NOON) for _ in range(8)]

    assert [play.experience_gained for play in plays] == [150] * 6 + [100, 0]
    assert [encode_report(play).experience_capped for play in plays] == [False] * 6 + [True] * 2
    capped = encode_report(plays[-1])
    assert capped.experience_limit == pb.EXPERIENCE_LIMIT_BOTS
    assert capped.experience_limit_reason == "matches against bots earn at most 1,000 a day"
    assert win("b", NOON).experience_gained == 150
    assert win(BOT, NOON - timedelta(days=1)).experience_gained == 0
    assert win(BOT, NOON + timedelta(hours=11, minutes=59)).experience_gained == 0
    assert win(BOT, NOON + timedelta(hours=12)).experience_gained == 150


@pytest.mark.parametrize("ending", [match.ENDING_FINISHED, match.ENDING_ABANDONED])
def test_leaving_earns_nothing_and_ends_a_streak(ending):
    career = Career(streak=4, best_streak=4)

    play = add(career, ended(CALL_2, "ab", [1, 2], absent=[0], ending=ending))

    assert play.tally == {"matches": 1, "matches_left": 1}
    assert (career.experience, career.streak, career.earned) == (0, 0, {})


def test_a_guest_who_sits_down_and_leaves_does_not_lift_the_cap():
    career, private = Career(), {"mode": match.MODE_PRIVATE, "at": NOON}

    def report(**options):
        return encode_report(add(career, ended(CALL_2, "ab", [1, 2], **private, **options)))

    reports = [report(absent=[1]) for _ in range(7)] + [report(own_moves={1: 19})]

    assert career.experience == 1000
    assert [each.experience_limit for each in reports] == [0] * 6 + [
        pb.EXPERIENCE_LIMIT_OPPONENTS_AWAY
    ] * 2
    assert "opponents hardly played" in reports[-1].experience_limit_reason
    assert report(absent=[1], own_moves={1: 20}).experience_gained == 150
    assert report(absent=[1], policy=1).experience_gained == 150


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({"absent": [0]}, pb.EXPERIENCE_LIMIT_LEFT),
        ({"own_moves": {0: 19}}, pb.EXPERIENCE_LIMIT_SAT_OUT),
    ],
)
def test_a_bots_moves_earn_a_person_nothing_and_the_report_says_so(options, limit):
    report = encode_report(add(Career(), ended(CALL_2, "ab", [1, 2], **options)))

    assert (report.experience_gained, report.experience_limit) == (0, limit)
    assert report.experience_limit_reason and not report.achievements


@pytest.mark.parametrize("rules", [CALL_2, replace(DEBERC_2, target=1001)])
def test_walkovers_are_wins_that_earn_no_achievement(rules):
    career = Career(streak=2, best_streak=2)

    for _ in range(100):
        add(career, forfeited(rules, "ab", [1], at=NOON))

    assert (career.earned, career.streak, career.experience) == ({}, 2, 1000)
    assert sum(game.wins for game in encode_career("a", career).statistics) == 100


def test_an_opponent_who_plays_and_then_quits_is_beaten():
    play = add(Career(), forfeited(replace(DEBERC_2, target=1001), "ab", [1], deals=2))

    assert {"first_match", "first_win"} <= set(play.achievements)
    assert not {"big_game", "clean_sheet"} & set(play.achievements)
    assert (play.experience_gained, play.experience_limit) == (60, 0)


def test_losing_to_a_leavers_bot_earns_no_achievement_for_winning():
    entry = ended(DEBERC_3, ["a", "b", match.BOT_LEVEL_EXPERT], [2, 1, 3], absent=[1])

    play = add(Career(), entry)

    assert play.place == 1
    assert not {"first_win", "giant_killer", "clean_sheet"} & set(play.achievements)


def test_an_aborted_match_counts_for_nothing():
    career = Career(streak=4)

    add(career, ended(CALL_2, "ab", ending=match.ENDING_ABORTED))

    assert career == Career(streak=4)


def test_an_achievement_shows_progress_and_is_earned_once():
    career, earned, progress = Career(), [], []
    for place in (1, 1, 2, 1, 1, 1, 1, 1, 1):
        play = add(career, ended(CALL_2, "ab", [place, 3 - place], at=NOON))
        (shown,) = (a for a in encode_career("a", career).achievements if a.id == "hot_streak")
        earned.append("hot_streak" in play.achievements)
        progress.append(shown.progress)

    assert progress == [1, 2, 2, 2, 2, 3, 4, 5, 5]
    assert earned == [False] * 7 + [True, False]
    assert shown.earned_at.ToDatetime(UTC) == NOON


def test_an_expert_partner_is_not_an_expert_beaten():
    expert = match.BOT_LEVEL_EXPERT
    beside = add(Career(), ended(DEBERC_4, ["a", BOT, expert, BOT], [1, 2, 1, 2]))
    against = add(Career(), ended(DEBERC_4, ["a", BOT, BOT, expert], [1, 2, 1, 2]))

    assert "giant_killer" not in beside.achievements
    assert "giant_killer" in against.achievements


def test_trick_call_feats():
    taken = [0, 1, 3, 4, 2, 5, 0, 3]
    sheet = [
        deal({"bid": tricks, "tricks": tricks}, {"bid": 1, "tricks": cards - tricks, "total": 1})
        for cards, tricks in enumerate(taken, 1)
    ]
    first, second = plays_of(1, with_sheet(CALL_2, [1, 2], sheet).ended)
    career = Career()
    career.add(second)

    always = {"matches": 1, "finished": 1, "rated": 1, "deals": 8, "tricks": 18}
    assert first.tally == always | {
        "wins": 1,
        "exact_bids": 8,
        "flawless_matches": 1,
        "slams": 1,
        "high_bids": 1,
        "long_nils": 1,
        "late_wins": 1,
    }
    assert second.tally == always | {"exact_bids": 3}
    assert encode_career("b", career).statistics[0].bid_accuracy == 3 / 8


def test_deberc_feats():
    ski = {"ski": True}
    sheet = [
        deal({}, {}, {}, outcome=game.OUTCOME_VOID, declarer=None),
        deal({"tricks": 1}, {"tricks": 8, "total": 200}, ski, outcome=game.OUTCOME_BIDE),
        deal({"tricks": 4, "runs": 40}, {"tricks": 4}, {"tricks": 1}, outcome=game.OUTCOME_HANGING),
        deal({"tricks": 9, "runs": 50, "bella": True, "pot_won": 60}, ski, ski),
        deal({}, {}, {}, outcome=game.OUTCOME_DEBERC, declarer=1),
    ]
    rules = replace(DEBERC_3, target=1001)
    first, second, third = plays_of(1, with_sheet(rules, [1, 2, 3], sheet).ended)

    always = {"matches": 1, "finished": 1, "rated": 1, "deals": 4}
    assert first.tally == always | {"tricks": 14, "declared": 3} | dict.fromkeys(
        (
            *("wins", "declared_won", "bides", "sweeps", "big_runs", "bellas", "pots"),
            *("debercs", "big_games_won", "comebacks"),
        ),
        1,
    )
    assert second.tally == always | {"tricks": 12, "bides_given": 1, "skis": 1}
    assert third.tally == always | {"tricks": 1, "bides_given": 1, "skis": 2}


def test_a_deberc_belongs_to_the_side_that_held_it():
    sheet = [deal({}, {}, outcome=game.OUTCOME_DEBERC)]

    _, stayed = plays_of(1, with_sheet(DEBERC_2, [1, 2], sheet, absent=[0], policy=1).ended)

    assert stayed.tally["wins"] == stayed.tally["clean_wins"] == 1
    assert "debercs" not in stayed.tally


@pytest.mark.parametrize("seed", range(4))
def test_partners_share_figures_that_agree_with_the_score_sheet(seed):
    summary = ended(DEBERC_4, "abcd", seed=seed).ended
    a, b, c, d = (play.tally for play in plays_of(1, summary))

    assert (a, b) == (c, d)
    assert a.get("bides", 0) == b.get("bides_given", 0) == summary.sheet[-1].seats[0].bides
    assert a["tricks"] + b["tricks"] == 8 * a["deals"]


def test_weeks_begin_on_monday_and_seasons_are_quarters():
    assert week_of(date(2027, 1, 3)) == date(2026, 12, 28)
    assert week_of(date(2027, 1, 4)) == date(2027, 1, 4)
    assert season_of(date(2026, 12, 31)) == date(2026, 10, 1)
    assert season_after(date(2026, 10, 1)) == date(2027, 1, 1)


def test_the_manual_lists_every_achievement():
    manual = (Path(__file__).parents[2] / "docs/ranking.md").read_text()

    for each in ACHIEVEMENTS.values():
        assert f"| `{each.id}` | {each.title} | {each.description} |" in manual
