"""How Trick Call's networks are chosen, read and trained."""

from ..catalog import Rules
from ..interface import Course, Slips
from ..moves import Move, MoveKind
from ..state import SeatView
from .kernels import CLASSIC_SCALE

POINT_UNIT = 4.0
SLIPS = {"normal": Slips(0.6, 1.2), "easy": Slips(3.0, 1.7)}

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


def is_blunder(view: SeatView, move: Move) -> bool:
    """Whether it bids fewer tricks than the top trumps must take, when enough may be bid."""
    if move.kind is not MoveKind.BID:
        return False
    assert view.deal.trump is not None
    missing_trumps = ~view.hand >> 8 * view.deal.trump & 0xFF
    sure_tricks = 8 - missing_trumps.bit_length()
    return move.value < sure_tricks <= view.legal[-1].value
