"""The commands that need no server."""

import io
import json
import re
import subprocess
import sys
from copy import deepcopy
from datetime import UTC, datetime
from pathlib import Path

import pytest

from harness.past_matches import past_match
from tests.replay.support import SHORT
from trickhall.cli.times import parse_time
from trickhall.errors import TrickhallError
from trickhall.games.cards import card_name
from trickhall.rules import Game, Rules
from trickhall.services.replay.formats import events, records
from trickhall.services.replay.formats.transcript import match_of
from trickhall.services.replay.verification import first_difference

EXAMPLE = Path(__file__).parents[2] / "examples" / "analyze_matches.py"
DECK = [card_name(card) for card in range(32)]
ONE_DEAL = ("--game", "deberc", "--seats", 2, "--target", 0, "--level", "easy")
TYPED = {
    "game": "trick_call",
    "seats": 4,
    "dealer": 3,
    "players": ["[red]Ann\x1b[2J", "B", "C", "D"],
    "deals": [
        {
            "hands": [["AH"], ["7C"], ["TD"], ["KS"]],
            "moves": ["bid 1", "bid 0", "bid 0", "bid 1", "AH", "7C", "TD", "KS"],
        }
    ],
}


def a_match(rules=SHORT, **options):
    return match_of(past_match(rules, **options).log)


def test_changing_any_one_card_is_found_in_its_deal():
    record = records.record_for(a_match(Rules(Game.DEBERC, seats=3, target=0)))
    deal = json.dumps(record["deals"][-1])
    for card in re.finditer(r"\b[7-9TJQKA][CDHS]\b", deal):
        other = DECK[(DECK.index(card[0]) + 3) % 32]
        changed = deepcopy(record)
        changed["deals"][-1] = json.loads(deal[: card.start()] + other + deal[card.end() :])
        assert first_difference(changed).startswith(f"deal {len(record['deals'])}")


def test_a_changed_deal_that_plays_the_same_is_found_by_the_seed():
    record = records.record_for(a_match(Rules(Game.TRICK_CALL)))
    deal = record["deals"][0]
    dealt = [card for (card,) in deal["hands"]]
    seat, card, spare = next(
        (seat, card, spare)
        for seat, card in enumerate(dealt)
        for spare in DECK
        if spare not in dealt and spare[1] == card[1]
    )
    deal["hands"][seat] = [spare]
    deal["moves"][deal["moves"].index(card)] = spare
    expected = f"deal 1: seat {seat} is dealt {spare}, but the seed gives {card}"
    assert first_difference(record) == expected


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"totals": [0, 0]}, "the totals are [0, 0], but the rules give"),
        ({"totals": "many"}, "the totals are 'many'"),
        ({"scores": [[1, 2]]}, "deal 1 is scored [1, 2]"),
        ({"places": [3, 3]}, "the places are"),
        ({"seed": "00" * 32}, "not the one that was committed"),
        ({"seed": None}, "no seed to check"),
        ({"deals": []}, "before the match's end"),
        ({"seats": 9}, "2, 3 or 4 seats"),
        ({"totals": [0, 0], "rules_version": 7}, "rules version 7"),
    ],
)
def test_a_changed_result_is_named(change, named):
    assert named in first_difference(records.record_for(a_match()) | change)


def test_a_changed_trick_winner_is_found_in_the_events():
    match = a_match()
    commit = next(c for c in match.log.commits if c.events[-1].HasField("trick_won"))
    commit.events[-1].trick_won.winner ^= 1
    difference = first_difference(records.record_for(match), match.log)
    assert difference.startswith(f"version {commit.version} has trick_won")


@pytest.mark.parametrize("module", [records, events])
async def test_files_are_read_as_people_save_them(offline, module):
    (data,) = module.encode([a_match(), a_match(number=1)])
    Path("saved").write_bytes(b"\xef\xbb\xbf\r\n" + data.replace(b"\n", b"\r\n\r\n"))
    status, said, _ = await offline("replay", "verify", "saved")
    assert (status, said.startswith("Verified 2 matches")) == (0, True)

    lines = data.splitlines(keepends=True)
    Path("cut").write_bytes(data[:-20])
    for command in ("verify", "list", "show"):
        status, _, error = await offline("replay", command, "cut")
        assert (status, f"cannot read cut: line {len(lines)}: " in error) == (1, True)


@pytest.mark.parametrize(
    ("kept", "named"),
    [
        (lambda lines: lines[:10], "line 10: it is cut short in the middle of a match"),
        (lambda lines: lines[1:], "line 1: a match must begin"),
        (lambda lines: lines[:2] + lines[8:], "line 3: version"),
        (lambda lines: lines[:5] + lines, "line 6: version 1 follows"),
        (lambda lines: [*lines[:3], b'{"event": 5}\n'], "line 4: "),
        (lambda lines: [*lines[:3], b"[]\n"], "line 4: not an event"),
    ],
)
async def test_a_match_with_events_missing_is_refused_with_its_line(offline, kept, named):
    (data,) = events.encode([a_match()])
    Path("events").write_bytes(b"".join(kept(data.splitlines(keepends=True))))
    status, _, error = await offline("replay", "verify", "events")
    assert (status, named in error) == (1, True), error


async def test_damaged_parquet_is_refused(offline):
    await offline("simulate", *ONE_DEAL, "--matches", 2, "--format", "parquet", "--out", "out")
    moves = Path("out/moves.parquet")
    moves.write_bytes(moves.read_bytes()[:-100])
    assert "moves.parquet is damaged or cut short" in (await offline("replay", "verify", "out"))[2]
    moves.unlink()
    assert "it has no moves.parquet" in (await offline("replay", "verify", "out"))[2]


async def test_a_simulation_is_fixed_by_its_seed_and_passes_check(offline):
    texts = []
    for seed, matches in ((1, 3), (1, 5), (2, 3)):
        words = "--seed", seed, "--matches", matches, "--out", "-"
        texts.append((await offline("simulate", *ONE_DEAL, *words))[1])
    assert texts[1].startswith(texts[0])
    assert not set(texts[0].splitlines()) & set(texts[2].splitlines())

    Path("played").write_text(texts[1])
    status, verdicts, _ = await offline("check", "--json", "played")
    assert status == 0
    assert [json.loads(line)["totals"] for line in verdicts.splitlines()] == [
        json.loads(line)["totals"] for line in texts[1].splitlines()
    ]


async def test_list_filters_a_file(offline):
    old, new = a_match(), a_match(Rules(Game.TRICK_CALL, seats=2), ended_ms=1_800_000_000_000)
    Path("some").write_bytes(records.encode([old, new])[0] + json.dumps(TYPED).encode())
    old_id, new_id = old.summary.setup.match_id, new.summary.setup.match_id
    for words, expected in (
        ((), [old_id, new_id, "line 3"]),
        (("--game", "Trick Call"), [new_id, "line 3"]),
        (("--since", "2026-06-01"), [new_id]),
        (("--until", "2026-06-01"), [old_id]),
        (("--player", old.summary.setup.seats[1].player_id), [old_id]),
        (("--mode", "solo"), []),
        (("--limit", 1), [old_id]),
    ):
        _, said, _ = await offline("replay", "list", "some", "--json", *words)
        assert [json.loads(line)["id"] for line in said.splitlines()] == expected


async def test_show_gives_a_seat_only_what_it_could_see(offline):
    Path("typed").write_text(json.dumps(TYPED, indent=2))
    _, everything, _ = await offline("replay", "show", "typed", "--at", "1:5")
    _, from_seat, _ = await offline("replay", "show", "typed", "--at", 5, "--seat", 1)
    assert re.findall(r"\w+[♣♦♥♠]", everything) == ["7♣", "10♦", "K♠", "A♥"]
    assert re.findall(r"\w+[♣♦♥♠]", from_seat) == ["7♣", "A♥"]
    assert "Seat 1 is to move: 7C" in from_seat
    assert "[red]Ann\ufffd[2J" in everything
    for place, named in (("9", "has 8 moves"), ("2:0", "deals 1 to 1"), ("x", "not a move")):
        assert named in (await offline("replay", "show", "typed", "--at", place))[2]


async def test_show_steps_forward_and_back(offline, monkeypatch):
    Path("one").write_bytes(records.encode([a_match(Rules(Game.TRICK_CALL, seats=2))])[0])
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n\nb\nd\nwhat\n8:18\n\n"))
    status, said, _ = await offline("replay", "show", "one", "--step")
    assert status == 0
    assert re.findall(r"At (\d+:\d+)", said) == ["1:0", "1:1", "1:2", "1:1", "2:0", "8:18"]
    assert "Won by" in said


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-01-02", "2027-01-02T00:00"),
        (" 2027-01-02  15:04 ", "2027-01-02T15:04"),
        ("2027-01-02t15:04z", "2027-01-02T15:04"),
        ("2027-01-02 15:04 UTC", "2027-01-02T15:04"),
        ("2027-01-02T01:00+02:00", "2027-01-01T23:00"),
        ("24h", "2027-03-09T12:30"),
        ("1.5 Hours ago", "2027-03-10T11:00"),
        ("90m", "2027-03-10T11:00"),
        ("7d", "2027-03-03T12:30"),
        ("yesterday", "2027-03-09T00:00"),
    ],
)
def test_times_are_read_as_people_type_them(typed, meant):
    now = datetime(2027, 3, 10, 12, 30, tzinfo=UTC)
    assert parse_time(typed, now) == datetime.fromisoformat(f"{meant}Z")


@pytest.mark.parametrize("typed", ["", "02/01/2027", "2027-02-30", "24", "9" * 30 + "d", "3 moons"])
def test_what_is_no_time_is_refused(typed):
    with pytest.raises(TrickhallError, match="cannot read the time"):
        parse_time(typed, datetime.now(UTC))


async def test_the_example_runs(offline):
    for game in Game:
        words = "--game", game, "--matches", 4, "--level", "easy", "--format", "parquet"
        await offline("simulate", *words, "--out", game)
    done = subprocess.run(
        [sys.executable, EXAMPLE, *Game, "--plot", "bids.png"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert len(re.findall(r"│ +[1-8] (│ +\d+\.\d ){4}│", done.stdout)) == 8
    assert "bide_percent" in done.stdout
    assert Path("bids.png").read_bytes().startswith(b"\x89PNG")
