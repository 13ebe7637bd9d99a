import json
from io import BytesIO

import pytest

from tests.readers.mutations import as_file
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.rules.records.reading import read_entries
from trickhall.services.replay.formats import events


def first_with(lines, kind):
    return next((n, line) for n, line in enumerate(lines, 1) if kind in line["event"])


@pytest.mark.parametrize("card", [99, "CARD_1X"])
def test_a_card_that_does_not_exist_is_named_with_its_line(card, exported, read):
    lines = exported("events")[0]
    number, line = first_with(lines, "cardPlayed")
    line["event"]["cardPlayed"]["card"] = card
    status, said = read("replay verify", as_file(lines))
    assert status == 1
    assert f"line {number}: there is no such card" in said
    assert str(card) in said


def test_half_a_character_is_named_with_its_line(exported, read):
    lines = exported("events")[0]
    lines[3]["actor"] = "\ud800"
    status, said = read("replay list", as_file(lines))
    assert status == 1
    assert "line 4: " in said


@pytest.mark.parametrize(
    "change",
    [
        lambda opened: opened["setup"]["rules"].update(jokers=True),
        lambda opened: opened["setup"]["rules"].update(target="TARGET_2001"),
        lambda opened: opened["setup"]["rules"].update(target=9),
        lambda opened: opened["setup"]["settings"].update(timeBank="60s"),
    ],
)
def test_a_match_on_unknown_terms_is_set_aside_and_the_next_is_read(change, exported, read):
    odd, plain, _ = exported("events")
    change(odd[0]["event"]["matchOpened"])
    _, said = read("replay list --json", as_file(odd + plain))
    assert [json.loads(line)["unreadable"] for line in said.splitlines()] == [True, False]


def test_a_rule_that_an_export_cannot_spell_still_makes_its_match_unreadable(matches, read):
    match = Match.FromString(matches[0].SerializeToString())
    for setup in (match.summary.setup, match.log.commits[0].events[0].match_opened.setup):
        setup.rules.MergeFromString(b"\xf8\x07\x01")
    status, said = read("replay verify", events.encode([match])[0])
    assert status == 1
    assert "cannot read" in said


def test_a_key_added_to_each_line_is_ignored(exported, read):
    lines = [line | {"note": "mine"} for line in exported("events")[0]]
    assert read("replay verify", as_file(lines))[0] == 0


def test_how_a_match_is_filed_comes_back(matches):
    match = Match.FromString(matches[0].SerializeToString())
    match.MergeFrom(Match(voided=True, sequence=2**40, void_reason=1, former_players=[0, 2**63]))
    ((_, back),) = events.read_matches(read_entries(BytesIO(events.encode([match])[0])))
    assert (back.sequence, back.void_reason, back.former_players) == (2**40, 1, [0, 2**63])
