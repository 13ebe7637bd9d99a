"""How Deberc's networks are chosen, read and trained."""

from ..catalog import Rules
from ..interface import Course, Slips
from .kernels import TAKING_ALL_SCALE

POINT_UNIT = 80.0
SLIPS = {"normal": Slips(9.0, 18), "easy": Slips(45.0, 42)}

_THREE = Course(3, 3, 4_000_000)
COURSES = (
    _THREE,
    Course(2, 2, 4_500_000, _THREE),
    # Helping a partner goes against what the three-seat network knows, so it takes a second pass.
    Course(4, 2, 4_000_000, Course(4, 2, 2_500_000, _THREE)),
    Course(4, 4, 600_000, _THREE),
)
VARIANT_DEALS = {"house": 100_000, "winner_takes_all": 160_000}

# The usual networks see how far each side is from the target, and so serve for any.
_USUALLY_KNOWN = {"target", "partners", "forced_dealer", "always_overtrump"}


def variant(rules: Rules) -> str | None:
    if rules.winner_takes_all:
        return "winner_takes_all"
    return "house" if {option.name for option, _ in rules.unusual()} - _USUALLY_KNOWN else None


def scale(rules: Rules) -> float:
    return TAKING_ALL_SCALE if rules.winner_takes_all else 1.0
