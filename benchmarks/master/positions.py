"""Decisions from matches of `normal` bots who make one move in ten at random."""

from random import Random

from trickhall.bots import Level, choose
from trickhall.bots.review import choices_in
from trickhall.rules import Match


def some_choices(rules, cards, count):
    match, chance = Match(rules, cards), Random(cards)
    while match.turn is not None:
        view = match.view(match.turn)
        is_careless = chance.random() < 0.1
        match.play(chance.choice(view.legal) if is_careless else choose(view, Level.NORMAL, 1))
    choices, _ = choices_in(rules, match.events)
    return chance.sample(choices, min(count, len(choices)))
