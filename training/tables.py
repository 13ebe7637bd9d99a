"""The tables that a network meets in training: its shape, under any rules that it plays by."""

from random import Random

import numpy as np

from trickhall.bots.appraisal import SLATES
from trickhall.bots.search.batch import Ints
from trickhall.bots.shapes import EXPERTS
from trickhall.games import world
from trickhall.games.catalog import TERMS
from trickhall.games.slate import IN_VARIANT
from trickhall.rules import Game, Rules

from .learning import start_matches

TABLES = 512
USUAL_SHARE = 0.6
"""How often each house rule is as usual."""


def rules_for(game: Game, seats: int, sides: int, variant: str | None = None) -> list[Rules]:
    chance, drawn = Random(0), []
    while len(drawn) < TABLES:
        chosen = {
            option.name: chance.choice([each for each in option.choices if each != option.default])
            for option in TERMS[game].options
            if chance.random() > USUAL_SHARE
        }
        rules = Rules(game, seats, **chosen)
        if rules.sides == sides and EXPERTS[game].variant(rules) == variant:
            drawn.append(rules)
    return drawn


def blank_worlds(drawn: list[Rules]) -> Ints:
    tables = np.zeros((len(drawn), world.SIZE), np.int64)
    for table, rules in zip(tables, drawn, strict=True):
        slate = SLATES[rules.game].blank(rules)
        slate[IN_VARIANT] = EXPERTS[rules.game].variant(rules) is not None
        table[: len(slate)] = slate
    return tables


def new_worlds(tables: Ints, count: int) -> Ints:
    worlds = np.zeros((count, world.SIZE), np.int64)
    start_matches(worlds, tables)
    return worlds
