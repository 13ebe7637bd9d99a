"""The word filter and the address filter, with no server."""

import random

import pytest

from tests.lobby.support import refused
from tests.voice.support import BROWSER_OFFER, PRIVATE_PARTS
from trickhall.api.voice.v1.call_pb2 import Candidate, Signal
from trickhall.runtime.lookalikes import WordFilter
from trickhall.services.voice.sdp import relay_only
from trickhall.services.voice.words import checked_entry

FILTER = WordFilter(["ass", "idiot*", "*head", "go away", "дурак*", "*笨蛋*", "straße"])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("pass the class, assistant", "pass the class, assistant"),
        ("ass", "***"),
        ("ASS! (ass) ass_ass", "***! (***) ***_***"),
        ("idiots and Ídïotic", "*****s and *****ic"),
        ("blockhead, headache", "block****, headache"),
        ("go  away; go awayward", "**  ****; go awayward"),
        ("ДУРАКИ", "*****И"),
        ("你是笨蛋吗", "你是**吗"),
        ("ａｓｓ 𝐚𝐬𝐬 a\u200bss", "*** *** ****"),
        ("аss Idiоt ldiot 1D1OT ΙDΙΟΤ", "*** ***** ***** ***** *****"),
        ("дypak ДYPAK", "***** *****"),
        ("STRASSE straße", "******* ******"),
    ],
)
def test_entries_match_whole_words_however_they_are_dressed(typed, shown):
    assert FILTER.masked(typed) == shown


def test_folding_makes_no_listed_word_of_an_ordinary_one():
    words, text = WordFilter(["*бля*", "вор", "bum", "י"]), "Первая новая Бор burn יש"
    assert words.masked(text) == text


def test_a_listed_word_is_found_in_either_case_in_each_of_our_alphabets():
    for letter in "abcdefghijklmnopqrstuvwxyzабвгґдеєёжзиіїйклмнопрстуфхцчшщъыьэюя":
        word = f"x{letter}x"
        assert WordFilter([word]).masked(f"{word} {word.upper()}") == "*** ***", letter


def test_masking_hides_exactly_the_listed_words():
    chance = random.Random(3)
    for _ in range(300):
        words = ["".join(chance.choices("abя", k=chance.randint(1, 3))) for _ in range(12)]
        listed, gap = set(chance.sample(words, 3)), chance.choice([" ", ", ", "—", " 🙂 "])
        expected = gap.join("*" * len(word) if word in listed else word.upper() for word in words)
        assert WordFilter(listed).masked(gap.join(words).upper()) == expected


@pytest.mark.parametrize("entry", ["", "*", " !? ", "x" * 51])
def test_an_entry_that_would_match_everything_or_nothing_is_refused(entry):
    with refused("BAD_REQUEST"):
        checked_entry(entry)


@pytest.mark.parametrize("line_end", ["\r\n", "\n"])
def test_a_description_keeps_all_that_audio_needs_and_no_address(line_end):
    given = BROWSER_OFFER.replace("\r\n", line_end)
    kept = relay_only(Signal(answer=given)).answer
    assert not [part for part in PRIVATE_PARTS if part in kept]
    lines = kept.split("\r\n")
    assert [line for line in lines if "candidate" in line] == [
        "a=candidate:1490685398 1 udp 41885439 203.0.113.7 50000 typ relay raddr 0.0.0.0 rport 0"
    ]
    needed = BROWSER_OFFER[BROWSER_OFFER.index("a=ice-ufrag") :]
    assert kept.endswith(needed)
    assert "m=audio 9 UDP/TLS/RTP/SAVPF 111 0" in lines
    assert relay_only(Signal(answer=kept)).answer == kept


def test_no_candidate_of_any_form_gives_an_address_away():
    chance = random.Random(5)
    for _ in range(500):
        own = chance.choice(["192.0.2.77", "2001:db8::23", "1f4712db.local"])
        kind = chance.choice(["host", "srflx", "prflx", "relay"])
        address = chance.choice(["203.0.113.7", "2001:DB9::7"]) if kind == "relay" else own
        line = (
            f"{chance.choice(['', 'a='])}candidate:8421630 1 {chance.choice(['udp', 'TCP'])} "
            f"41885439 {address} 50000 typ {kind}"
            + chance.choice(["", f" raddr {own} rport 54400", f" x {own} typ relay"])
        )
        kept = relay_only(Signal(candidate=Candidate(candidate=line)))
        assert (kept is not None) == (kind == "relay")
        assert not [part for part in PRIVATE_PARTS if part in str(kept)]
