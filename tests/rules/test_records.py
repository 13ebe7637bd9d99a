import json
import tracemalloc
from io import BytesIO

import pytest

from trickhall.rules.records import (
    MalformedRecord,
    UnreadableFile,
    judge_record,
    judge_stream,
    reading,
)

DEAL = {"hands": [["AH"], ["JC"]], "moves": ["bid 1", "bid 1", "AH", "JC"]}
NEXT = {"hands": [["AH", "AS"], ["JC", "JD"]], "moves": []}
RECORD = {"game": "trick_call", "seats": 2, "dealer": 1, "deals": [DEAL]}
LINE, PRETTY = json.dumps(RECORD), json.dumps(RECORD, indent=1)
SUITS = [[rank + suit for rank in "789TJQ"] for suit in "CDHS"]
DRAWS = [["K" + suit, "A" + suit] for suit in "CDHS"]
OK = "in_progress"


def one_deal(**changes):
    return RECORD | {"deals": [DEAL | changes]}


def deberc(seats=2, rules=None, **changes):
    deal = {"hands": SUITS[:seats], "upcard": "AS", "moves": []} | changes
    return {"game": "deberc", "seats": seats, "dealer": 0, "rules": rules, "deals": [deal]}


WON = deberc(4, upcard="AC", draws=DRAWS, moves=["take"])


def verdicts(text):
    found = judge_stream(BytesIO(text.encode(errors="surrogateescape")))
    return [str(each) if isinstance(each, MalformedRecord) else each.status for each in found]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (7, "a record must be an object, not 7"),
        (RECORD | {"game": "whist"}, "not 'whist'"),
        (RECORD | {"seats": 5}, "2, 3 or 4 seats"),
        (RECORD | {"dealer": True}, "`dealer` must be a whole number, not true"),
        (RECORD | {"seats": 2.5}, "`seats` must be a whole number, not 2.5"),
        (RECORD | {"seats": "two"}, "`seats` must be a whole number, not 'two'"),
        (RECORD | {"rules_version": 2}, "rules version 2, of a newer release"),
        (RECORD | {"rules": {"ski_penalty": 0}}, "'ski_penalty'; Trick Call has most_cards"),
        (RECORD | {"rules": {"most_cards": 9}}, "`most_cards` is 2, 3, 4, 5, 6, 7 or 8, not 9"),
        (RECORD | {"rules": {"deals": "down"}}, "the size is 1, and should be 8"),
        (RECORD | {"rules": {"jokers": True}}, "unknown house rule 'jokers'"),
        (RECORD | {"dealer": 2}, "from 0 to 1"),
        (RECORD | {"deals": [DEAL] * 10_001}, "at most 10,000 deals"),
        (
            RECORD | {"deals": [DEAL | {"moves": []}, NEXT]},
            "(deals[1]): a deal after an unfinished",
        ),
        (one_deal(hands=[["AH"]]), "each of 2 seats"),
        (one_deal(hands=[["AH"], ["1C"]]), "seat 1: unknown card '1C'"),
        (one_deal(hands=[["AH"], ["7C"]]), "7C is not in the deck for 2 seats"),
        (one_deal(hands=[["AH"], ["ah"]]), "AH is dealt twice"),
        (one_deal(hands=[["AH"], []]), "the size is 0, and should be 1"),
        (one_deal(moves=["bid 1", "bid 0 1"]), "deal 1, move 2 (deals[0].moves[1]): unknown move"),
        (one_deal(moves=[None]), "a move must be a string, not null"),
        (deberc(rules={"target": 500}), "not 500"),
        (deberc(rules={"target": False}), "not false"),
        (deberc(rules={"partners": 1}), "true or false"),
        (deberc(rules={"jokers": True}), "unknown house rule 'jokers'"),
        (deberc(upcard="7C"), "7C is dealt twice"),
        (deberc(bottom="AS"), "`bottom`: AS is dealt twice"),
        (deberc(draws=[["AS", "KS", "QS"], ["7H", "8H", "9H"]]), "AS is dealt twice"),
        (deberc(moves=["take"]), "`draws` is missing"),
        (deberc(4, draws=DRAWS), "must list the upcard AS"),
        (deberc(4, bottom="KS"), "no `bottom`"),
        (WON | {"deals": WON["deals"] + deberc(4)["deals"]}, "after the match's end"),
    ],
)
def test_a_malformed_record_is_named_with_its_fault(record, message):
    with pytest.raises(MalformedRecord) as raised:
        judge_record(record)
    assert message in str(raised.value)


def test_an_illegal_move_is_reported_before_the_deals_that_follow_it():
    judged = judge_record(RECORD | {"deals": [DEAL | {"moves": ["bid 2"]}, NEXT]})
    assert judged.bad_move.reason.name == "BID_OUT_OF_RANGE"


def test_case_spaces_and_suit_signs_do_not_matter():
    typed = one_deal(hands=[[" a ♥️"], ["j♣"]], moves=["BID  1", "bid 1 ", "ah", "J C"])
    assert judge_record(typed).events == judge_record(RECORD).events
    assert judge_record(deberc(upcard="10♠")).events == judge_record(deberc(upcard="TS")).events


@pytest.mark.parametrize(
    "text",
    [
        f"{LINE}\n{LINE}",
        f"\ufeff\r\n{LINE}\r\n\r\n\ufeff{LINE}\r\n",
        f"[{LINE},{LINE}]",
        f"[\n{LINE},\n{LINE}\n]\n",
        f"[{PRETTY}, {PRETTY}]",
        f"{PRETTY}\n{PRETTY}\n",
    ],
)
def test_every_layout_gives_the_same_records(text):
    assert verdicts(text) == [OK, OK]


def test_a_line_cut_anywhere_spoils_only_itself():
    for length in range(1, len(LINE)):
        first, second, third, fourth = verdicts(f"{LINE[:length]}\n{LINE}\n" * 2)
        assert (first[:7], second, third[:7], fourth) == ("line 1:", OK, "line 3:", OK)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("\udcff", "not UTF-8"),
        ("[" * 65 + "]" * 65, "more than 64 levels"),
        ("[" * 10**5, "more than 64 levels"),
        ("9" * 5000, "too many digits"),
        ("x" * 10**6, "longer than"),
    ],
    ids=range(5),
)
def test_a_line_past_a_limit_spoils_only_itself(line, message, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 200_000)
    before, fault, later = verdicts(f"{LINE}\n{line}\n{LINE}")
    assert (before, later) == (OK, OK)
    assert message in fault


def test_a_typing_slip_in_a_long_record_is_one_fault_on_its_line():
    (fault,) = verdicts(PRETTY.replace('"seats": 2', '"seats" 2'))
    assert fault.startswith("line 3: not valid JSON")


@pytest.mark.parametrize("data", [b"", b" \n", b"[]", LINE.encode("utf-16")])
def test_a_file_with_no_readable_record_is_an_error(data):
    with pytest.raises(UnreadableFile):
        list(judge_stream(BytesIO(data)))


@pytest.mark.parametrize("two", ["2", " 2 ", 2.0, "2.0"])
def test_a_number_means_the_same_as_text_or_with_a_point(two):
    assert judge_record(RECORD | {"seats": two}).state == judge_record(RECORD).state


def test_a_word_for_a_house_rule_is_read_as_people_type_it():
    typed = judge_record(RECORD | {"rules": {"deals": " Up-Down", "most_cards": "3"}})
    assert typed.state.rules.stated() == {"most_cards": 3, "deals": "up_down"}


def test_house_rules_mean_the_same_as_text():
    typed = deberc(4, {"target": "1001", "partners": "FALSE", "forced_dealer": "true"})
    plain = deberc(4, {"target": 1001, "partners": False, "forced_dealer": True})
    assert judge_record(typed).state == judge_record(plain).state


@pytest.mark.parametrize("opening", ["[", "{"])
def test_many_short_lines_take_no_more_memory_than_one_long_one(opening):
    text = opening + "\n" * 100_000 + ("7]" if opening == "[" else "}")
    tracemalloc.start()
    (fault,) = verdicts(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert fault.startswith("line 100001:" if opening == "[" else "line 1:")
    assert peak < 20 * len(text)
