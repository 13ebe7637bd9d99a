"""How Trick Call's networks are chosen, read and trained."""

from ..catalog import Rules
from ..interface import Course, Slips
from .kernels import CLASSIC_SCALE

POINT_UNIT = 4.0
SLIPS = {"normal": Slips(0.9, 1.4), "easy": Slips(8.0, 1.8)}

_FOUR = Course(4, 4, 18_000_000)
COURSES = (_FOUR, Course(3, 3, 1_000_000, _FOUR), Course(2, 2, 1_000_000, _FOUR))
VARIANT_DEALS = {"house": 120_000, "classic": 300_000}


def variant(rules: Rules) -> str | None:
    if rules.scoring == "classic":
        return "classic"
    # No feature names a suit, so one trump is as good as another.
    return "house" if any(option.name != "trump" for option, _ in rules.unusual()) else None


def scale(rules: Rules) -> float:
    return CLASSIC_SCALE if rules.scoring == "classic" else 1.0
