"""The flags that choose a table's rules."""

import argparse
import shlex

import pytest

from trickhall.cli.naming import describe_rules
from trickhall.cli.options import flag_of
from trickhall.cli.table_options import add_rules_arguments, chosen_rules
from trickhall.games.catalog import TERMS, Rules


def read(*words):
    add_rules_arguments(parser := argparse.ArgumentParser())
    return chosen_rules(parser.parse_args(words))


def test_every_choice_is_read_by_its_value_or_its_label_and_is_told():
    for game, terms in TERMS.items():
        for option in terms.options:
            for value, label in option.choices.items():
                rules, flag = Rules(game, **{option.name: value}), flag_of(option.name)
                if option.kind is bool:
                    assert read(flag if value else flag_of(f"no_{option.name}")) == rules
                else:
                    assert read(flag, str(value)) == read(flag, label.upper()) == rules
                assert value == option.default or label in describe_rules(rules)


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ("", Rules("trick_call")),
        (
            "--deals 'Up and Down' --trump rot",
            Rules("trick_call", deals="up_down", trump="rotating"),
        ),
        ("--deals down-up --most-cards ' 5'", Rules("trick_call", deals="down_up", most_cards=5)),
        ("--target single --ski-penalty off", Rules("deberc", target=0, ski_penalty=0)),
        ("--target 1,001 --bide-penalty NONE", Rules("deberc", target=1001, bide_penalty="none")),
        ("--preset QUICK --seats 2", Rules("trick_call", 2, most_cards=5)),
        ("--preset quick --no-forced-dealer", Rules("deberc", target=301)),
        ("--preset strict", Rules("deberc", **TERMS["deberc"].presets["Strict"])),
    ],
)
def test_rules_are_read_as_people_type_them(typed, rules):
    assert read(*shlex.split(typed)) == rules
