"""The last release plays a match whose rules it knows, and sets any other aside."""

import json
import subprocess
from pathlib import Path

from harness.past_matches import past_match
from trickhall.games.catalog import TERMS
from trickhall.matches.results import mark_for_the_log
from trickhall.rules import Rules
from trickhall.wire.setup import NO_RULES, start_request

from .last_release import PYTHON

KNOWN = ["partners=False", "forced_dealer=True", "always_overtrump=True", "target=1001", "target=0"]


def stored(entry):
    request = start_request(entry.ended.setup)
    mark_for_the_log(entry.ended)
    return f"{request.SerializeToString().hex()} {entry.SerializeToString().hex()}\n"


def old_verdicts(entries):
    command = [PYTHON, "-I", Path(__file__).with_name("old_verdicts.py")]
    printed = subprocess.check_output(command, input="".join(map(stored, entries)), text=True)
    return list(map(json.loads, printed.splitlines()))


def test_each_choice_of_each_house_rule():
    tables = [
        (
            Rules(game, **{option.name: value}),
            value == option.default or f"{option.name}={value}" in KNOWN,
        )
        for game, terms in TERMS.items()
        for option in terms.options
        for value in option.choices
    ]
    tables.append((Rules("deberc", 2, upcard_to="declarer"), True))
    verdicts = old_verdicts(past_match(rules) for rules, _ in tables)

    for (rules, is_known), found in zip(tables, verdicts, strict=True):
        refusal = found.pop("refusal")
        assert refusal is None if is_known else refusal.startswith(NO_RULES), rules
        aside = not is_known
        assert found == {"quarantined": aside, "unreadable": aside, "counted": is_known}, rules
