"""Describes a position, and each move in it, as rows of the network's first layer.

No feature names a suit or a seat: suits are trump or plain, and seats count from the mover. So
what is learnt of one holds for all. Play runs these functions as they are, and training compiles
them. Any change to them needs new weights.
"""

from .. import ledger as at
from ..ledger import Ledger
from . import deberc, trick_call
from .rows import Rows, row_count

ROW_COUNT = row_count()


def describe_position(ledger: Ledger, hand: int, rows: Rows) -> None:
    if ledger[at.IS_DEBERC]:
        deberc.describe_position(ledger, hand, rows)
    else:
        trick_call.describe_position(ledger, hand, rows)


def describe_move(ledger: Ledger, hand: int, move: int, rows: Rows) -> None:
    if ledger[at.IS_DEBERC]:
        deberc.describe_move(ledger, hand, move, rows)
    else:
        trick_call.describe_move(ledger, hand, move, rows)
