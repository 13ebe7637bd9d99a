"""Which network plays at a table. Each shape has one, with variants for some house rules."""

from trickhall.games.interface import Expert, modules_named
from trickhall.rules import Game, Rules

EXPERTS: dict[Game, Expert] = modules_named("expert")


def shape_name(rules: Rules) -> str:
    return f"{rules.game}_{rules.seats}" + ("_partners" if rules.sides < rules.seats else "")


def network_name(rules: Rules) -> str:
    variant = EXPERTS[rules.game].variant(rules)
    return shape_name(rules) + (f"-{variant}" if variant else "")


def point_unit(rules: Rules) -> float:
    """The points that make one unit of the network's output."""
    return EXPERTS[rules.game].POINT_UNIT * EXPERTS[rules.game].scale(rules)
