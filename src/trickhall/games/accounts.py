"""What a deal's score was made of, and what was surprising about it.

An account is read off the deal and its line of the sheet. It is never stored and judges nothing,
so it adds up for a match of any age.
"""

from enum import IntEnum
from typing import NamedTuple


class PartKind(IntEnum):
    """In the order in which they are added up."""

    CARDS = 1
    LAST_TRICK = 2
    RUNS = 3
    BELLA = 4
    HANDED_OVER = 5
    TAKEN_OVER = 6
    INTO_POT = 7
    POT_WON = 8
    BIDE_PENALTY = 9
    SKI = 10
    TRICKS = 11
    EXACT_BID = 12
    OVERTRICKS = 13
    UNDERTRICKS = 14


class Part(NamedTuple):
    kind: PartKind
    points: int


class RemarkKind(IntEnum):
    """`game.proto` says what each means, and which of a remark's figures it uses."""

    VOID = 1
    SECOND_VOID = 2
    DEBERC = 3
    RUN_LOST_ON_KIND = 4
    RUN_LOST_ON_RANK = 5
    RUN_LOST_TO_TRUMP = 6
    RUN_LOST_ON_TURN = 7
    RUNS_WITHOUT_TRICK = 8
    BIDE = 9
    BIDE_SHARED = 10
    BIDE_PENALTY = 11
    HANGING_BIDE = 12
    TAKES_ALL = 13
    SKI = 14
    POT_WON = 15
    POT_STAYS = 16
    POT_LOST = 17
    LEAD_SHARED = 18


class Remark(NamedTuple):
    kind: RemarkKind
    seats: tuple[int, ...] = ()
    points: int = 0
    against: int = 0
    bides: int = 0


class Account(NamedTuple):
    parts: tuple[tuple[Part, ...], ...]
    """By seat. Each seat's add up to its change of total."""
    remarks: tuple[Remark, ...] = ()
