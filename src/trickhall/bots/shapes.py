"""The table shapes, each of which has a network of its own for all its house rules."""

from trickhall.rules import Game, Rules

POINT_UNITS = {Game.TRICK_CALL: 4.0, Game.DEBERC: 80.0}
"""The points that make one unit of a network's output."""


def shape_name(rules: Rules) -> str:
    return f"{rules.game}_{rules.seats}" + ("_partners" if rules.sides < rules.seats else "")
