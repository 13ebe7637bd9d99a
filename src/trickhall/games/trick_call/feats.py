"""Trick Call's feats. Those of a whole match need one no shorter than the usual."""

from collections.abc import Sequence

from ..catalog import Rules
from ..feats import Award, Finish, Line, Tally
from .dealing import hand_sizes

ACHIEVEMENTS: Sequence[Award] = [
    ("true_to_your_word", "True to Your Word", "Meet 100 bids.", "exact_bids", 100),
    ("flawless", "Flawless", "Meet every bid of a full match.", "flawless_matches", 1),
    ("ghost", "Ghost", "Meet a bid of 0 with seven or eight cards.", "long_nils", 1),
    ("high_roller", "High Roller", "Meet a bid of five or more.", "high_bids", 1),
    ("slam", "Slam", "Bid and take every trick with four or more cards.", "slams", 1),
    ("photo_finish", "Photo Finish", "Win after trailing into the last deal.", "late_wins", 1),
]

LONG_NIL_CARDS = 7
HIGH_BID = 5
SLAM_CARDS = 4
FULL_DEALS, FULL_TRICKS = 8, 36
FEWEST_TRICKS = 8
"""Those of the shortest match that can be rated in any game."""


def is_trifle(rules: Rules) -> bool:
    return sum(hand_sizes(rules)) < FEWEST_TRICKS


def length(rules: Rules, deals: int) -> int:
    """Small hands count for less, or a string of them would be the quickest way to a level."""
    if (rules.most_cards, rules.deals) == (FULL_DEALS, "up"):
        return deals
    return min(deals, round(sum(hand_sizes(rules)[:deals]) * FULL_DEALS / FULL_TRICKS))


def count(rules: Rules, sheet: Sequence[Line], finish: Finish, tallies: Sequence[Tally]) -> None:
    sizes = hand_sizes(rules)
    _count_bids(sizes, sheet, tallies)
    if not finish.winners or sum(sizes) < FULL_TRICKS:
        return
    for tally in tallies:
        tally["flawless_matches"] += tally["exact_bids"] == len(sheet)
    if len(sheet) > 1:
        totals = [cell.total for cell in sheet[-2].seats]
        for side in finish.winners:
            tallies[side]["late_wins"] += totals[side] < max(totals)


def _count_bids(sizes: Sequence[int], sheet: Sequence[Line], tallies: Sequence[Tally]) -> None:
    for cards, line in zip(sizes, sheet, strict=False):
        for tally, cell in zip(tallies, line.seats, strict=True):
            tricks = cell.tricks
            tally["tricks"] += tricks
            if tricks == cell.bid:
                tally["exact_bids"] += 1
                if tricks == 0 and cards >= LONG_NIL_CARDS:
                    tally["long_nils"] += 1
                if tricks >= HIGH_BID:
                    tally["high_bids"] += 1
                if tricks == cards >= SLAM_CARDS:
                    tally["slams"] += 1
