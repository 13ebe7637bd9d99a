"""Measures one player against another, on the same cards with the seats rotated."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from math import nan, sqrt
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

from trickhall.rules import Match, Move, Rules

from .levels import Level, choose
from .plain import plain_move

Player: TypeAlias = Callable[[Match], Move]
"""Gives the next move. It is trusted to look only at the view of the seat to move."""


class Round(NamedTuple):
    """Means over one set of cards. Sides that tie for first place split the win."""

    wins: float
    lead: float
    """The final total, less the mean of the other sides' totals."""


class Figure(NamedTuple):
    mean: float
    error: float
    """The standard error, which is NaN until there are two rounds."""


def level_player(level: Level, seed: int) -> Player:
    def move(match: Match) -> Move:
        assert match.turn is not None
        return choose(match.view(match.turn), level, seed)

    return move


def plain_player(match: Match) -> Move:
    assert match.turn is not None
    return plain_move(match.view(match.turn))


def play_round(rules: Rules, player: Player, opponent: Player, seed: int, number: int) -> Round:
    """One match with the player on each side, and the opponent on all the others."""
    cards, sides = sha256(f"trickhall arena {seed} {number}".encode()).digest(), rules.sides
    wins, leads = [], []
    for side in range(sides):
        match = Match(rules, cards)
        while (seat := match.turn) is not None:
            match.play((player if seat % sides == side else opponent)(match))
        winners = {seat % sides for seat in match.state.winners}
        totals = match.state.totals[:sides]
        wins.append((side in winners) / len(winners))
        leads.append(totals[side] - (sum(totals) - totals[side]) / (sides - 1))
    return Round(fmean(wins), fmean(leads))


def figures(rounds: Sequence[Round]) -> tuple[Figure, Figure]:
    """The share of wins and the lead. Rounds are independent; the matches within one are not."""
    return _figure([one.wins for one in rounds]), _figure([one.lead for one in rounds])


def _figure(values: list[float]) -> Figure:
    return Figure(fmean(values), stdev(values) / sqrt(len(values)) if len(values) > 1 else nan)
