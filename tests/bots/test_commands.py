import json
import shlex
import sys

import pytest

from tests.rules.support import random_play, table_id
from trickhall.bots import Level, choose
from trickhall.cli.main import main
from trickhall.rules import Game, Match, Rules
from trickhall.rules.records import record_of

ADVISE = [sys.executable, "-m", "trickhall", "advise", "--json", "-"]


def one_card_deal(*moves):
    hands = [["AH"], ["7C"], ["TD"], ["KS"]]
    return {
        "game": "trick_call",
        "seats": 4,
        "dealer": 3,
        "deals": [{"hands": hands, "moves": moves}],
    }


def played(rules, level, moves=None):
    match = Match(rules, b"commands")
    while match.turn is not None and moves != 0:
        match.play(choose(match.view(match.turn), level, 0))
        moves = moves and moves - 1
    return record_of(rules, match.events)


@pytest.fixture
def trickhall(tmp_path, capsys):
    def run(*words, records=None):
        if records is not None:
            (tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, records)))
            words += (tmp_path / "records.jsonl",)
        status = main(list(map(str, words)))
        out, err = capsys.readouterr()
        return status, list(map(json.loads, out.splitlines())) if "--json" in words else out, err

    return run


def test_advise_values_every_legal_move(trickhall):
    status, (advice,), _ = trickhall("advise", "--json", records=[one_card_deal()])
    assert (status, advice["seat"], advice["move"], advice["hand"]) == (0, 0, "bid 1", ["AH"])
    assert [rated["move"] for rated in advice["moves"]] == ["bid 1", "bid 0"]
    assert advice["moves"][1]["loss"] > 2
    assert "seat 0, holding AH: bid 1" in trickhall("advise", records=[one_card_deal()])[1]


def test_advice_is_the_same_wherever_the_record_stands(trickhall):
    records = [played(Rules(Game.DEBERC, 3), Level.EASY, moves) for moves in range(1, 40)]
    words = ("advise", "--json", "--level", "Easy", "--seed")
    forwards = trickhall(*words, 5, records=records)[1]
    assert trickhall(*words, 5, records=records[::-1])[1] == forwards[::-1]
    assert trickhall(*words, 6, records=records)[1] != forwards


def test_advise_answers_every_record_and_fails_for_a_bad_one(trickhall):
    finished = played(Rules(Game.TRICK_CALL, 2), Level.EXPERT)
    assert trickhall("advise", "--json", records=[finished])[0] == 0
    records = [finished, {"game": "chess"}, one_card_deal("bid 5"), one_card_deal("bid 1")]
    status, answers, _ = trickhall("advise", "--json", records=records)
    assert status == 1
    assert [(answer["status"], answer["seat"]) for answer in answers] == [
        ("finished", None),
        ("malformed", None),
        ("illegal", None),
        ("in_progress", 1),
    ]
    assert answers[2]["message"].startswith("deal 1, move 1: bid 5 is illegal")


def test_review_finds_the_blunder_and_blames_nobody_else(trickhall):
    record = one_card_deal("bid 0", "bid 0", "bid 0", "bid 0", "AH", "7C", "TD", "KS")
    status, (found,), _ = trickhall("review", "--json", records=[record])
    (mistake,) = found["costliest"]
    assert (status, mistake["seat"], mistake["move"], mistake["best"]) == (0, 0, "bid 0", "bid 1")
    assert mistake["loss"] > 2 * mistake["error"] > 0
    assert [seat["mistakes"] for seat in found["seats"]] == [1, 0, 0, 0]
    assert [decision["position"] for decision in found["decisions"]] == [0, 1, 2]

    text = trickhall("review", records=[record | {"players": ["A\x1bnn", "B", "C", "D"]}])[1]
    assert "Deal 1, move 1: A�nn, holding AH, chose bid 0; bid 1 was better by" in text
    assert "Why: the top trumps were sure to take more tricks than that." in text
    assert (mistake["kind"], found["seats"][0]["accuracy"]) == ("BID_UNDER_SURE_TRICKS", 0)
    assert "holding AH" not in trickhall("review", "--seat", 1, "--all", records=[record])[1]


@pytest.mark.parametrize(
    "rules", [Rules(Game.TRICK_CALL, 3, most_cards=4), Rules(Game.DEBERC, 2, 0)], ids=table_id
)
def test_review_rates_the_master_above_random_play(trickhall, rules):
    *_, match = random_play(rules)
    records = [played(rules, Level.MASTER), record_of(rules, match.events)]
    _, (master, careless), _ = trickhall("review", "--json", records=records)
    assert len(master["costliest"]) < len(careless["costliest"])
    assert min(seat["accuracy"] for seat in master["seats"]) > 80
    assert min(seat["accuracy"] for seat in careless["seats"]) < 50
    losses = [mistake["loss"] for mistake in careless["costliest"]]
    assert losses == sorted(losses, reverse=True)
    for seat, total in zip(careless["seats"], match.state.totals, strict=True):
        lead = total - (sum(match.state.totals) - total) / (rules.seats - 1)
        assert seat["by_play"] + seat["by_cards"] == pytest.approx(lead, abs=0.02)
    assert sum(seat["by_play"] for seat in careless["seats"]) == pytest.approx(0, abs=0.02)


def test_review_names_a_bad_record_and_goes_on(trickhall):
    status, out, err = trickhall("review", records=[one_card_deal("AH"), one_card_deal("bid 1")])
    assert (status, "Line 2" in out) == (1, True)
    assert "line 1, deal 1, move 1: AH is illegal" in err


def test_equal_players_on_rotated_seats_come_out_exactly_even(trickhall):
    _, (result,), _ = trickhall("arena", "easy", "EASY", "--seats", 3, "--matches", 4, "--json")
    assert result["matches"] == 6
    assert (result["wins"], result["lead"]) == pytest.approx((1 / 3, 0))


def test_advise_as_an_outside_program_plays_as_the_level_itself(trickhall):
    words = ("easy", "--game", "deberc", "--target", 0, "--matches", 4, "--json")
    _, (inside,), _ = trickhall("arena", "expert", *words)
    _, (outside,), _ = trickhall("arena", shlex.join(ADVISE), *words, "--timeout", 120)
    assert outside | {"player": "expert"} == inside


@pytest.mark.parametrize(
    ("script", "timeout", "complaint"),
    [
        ("pass", 60, "ended without an answer"),
        ("print('hello')", 60, 'must answer like {"move": "QH"}, not: hello'),
        ("""print('{"move": null}')""", 60, "must answer like"),
        ("""print('{"move": "bid 9"}')""", 60, "chose bid 9, but the legal moves were bid"),
        ("import time; time.sleep(600)", 0.1, "gave no answer in 0.1 s"),
    ],
)
def test_arena_names_what_an_outside_program_did_wrong(trickhall, script, timeout, complaint):
    command = shlex.join([sys.executable, "-c", script])
    status, _, err = trickhall("arena", command, "easy", "--timeout", timeout)
    assert (status, complaint in err) == (1, True)


def test_arena_names_the_levels_when_one_is_misspelt(trickhall):
    assert (
        "`exprt` is no level (easy, normal, expert, master)"
        in trickhall("arena", "exprt", "easy")[2]
    )
