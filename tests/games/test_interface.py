"""A game's modules are found by name, so no type checker holds them to their protocols."""

from inspect import isfunction, signature

import pytest

from trickhall.games import interface
from trickhall.games.catalog import OPTIONS, TERMS, Rules
from trickhall.wire.games import MAPPINGS, Mapping
from trickhall.wire.values import decode_rules, encode_rules

PROTOCOLS = {
    "dealing": interface.Dealing,
    "rules": interface.Play,
    "accounts": interface.Accounts,
    "guided": interface.Guided,
    "plain": interface.PlainBot,
    "feats": interface.Feats,
    "slate": interface.Slates,
    "features": interface.Features,
    "expert": interface.Expert,
    "mistakes": interface.Mistakes,
    "unseen": interface.Unseen,
    "world": interface.SelfPlay,
    "mapping": Mapping,
}


@pytest.mark.parametrize("part", PROTOCOLS)
def test_every_game_provides(part):
    protocol = PROTOCOLS[part]
    for module in (MAPPINGS if part == "mapping" else interface.modules_named(part)).values():
        assert protocol.__annotations__.keys() <= vars(module).keys()
        for name, method in vars(protocol).items():
            if isfunction(method) and not name.startswith("_"):
                _, *parameters = signature(method).parameters
                assert list(signature(getattr(module, name)).parameters) == parameters, name


def test_no_two_games_have_a_house_rule_of_the_same_name():
    assert len(OPTIONS) == sum(len(terms.options) for terms in TERMS.values())


@pytest.mark.parametrize("game", TERMS)
def test_every_choice_and_preset_survives_protobuf(game):
    alone = [{each.name: value} for each in TERMS[game].options for value in each.choices]
    for chosen in (*alone, *TERMS[game].presets.values()):
        assert decode_rules(encode_rules(rules := Rules(game, **chosen))) == rules
