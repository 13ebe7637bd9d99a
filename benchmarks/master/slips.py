"""Counts each level's slips, found in two ways.

A move is dominated if another does at least as well in each of 480 layouts, drawn with no
inference and played out by experts, and better in some. A blunder is one that the game's own
`is_blunder` can show from the cards.
"""

from collections import Counter
from functools import partial

from trickhall.bots import Level, choose
from trickhall.bots.appraisal import MISTAKES, SLATES
from trickhall.bots.search import Search

from .figures import ratio
from .positions import some_choices

ROUNDS = 10
PLAYERS = {level: partial(choose, level=level) for level in Level}
MASTER_EVERY = 4
"""The master is asked in one match of so many, since it costs more than the rest together."""


def measure(rules, cards, number):
    row, is_blunder = Counter(), MISTAKES[rules.game].is_blunder
    asked = [name for name in PLAYERS if name != Level.MASTER or number % MASTER_EVERY == 0]
    for _, view, _ in some_choices(rules, cards, 40):
        moves = {name: PLAYERS[name](view, seed=number) for name in asked}
        slate, slips = SLATES[rules.game].slate_of(view), dominated(view, set(moves.values()))
        for name, move in moves.items():
            row[name] += 1
            row[f"{name} dominated"] += move in slips
            row[f"{name} blunders"] += is_blunder(slate, view.hand, move, view.legal)
    return row


def dominated(view, moves):
    """Each of those moves that is, with one that dominates it."""
    search = Search(view, 1, trust=None)
    pairs = [(move, other) for move in moves for other in view.legal if other != move]
    while pairs and search.rounds < ROUNDS:
        search.try_once(narrowing=False)
        gains = {(move, other): search.points(other) - search.points(move) for move, other in pairs}
        # What has gained nothing in two rounds is taken to be only as good.
        least = 1e-9 if search.rounds > 1 else 0
        pairs = [pair for pair, gain in gains.items() if gain.min() >= 0 and gain.max() >= least]
    return dict(pairs)


def report(rules, rows):
    return {
        f"{name}, {kind} in 1,000": ratio(rows, f"{name} {kind}", name, 1000)
        for kind in ("dominated", "blunders")
        for name in PLAYERS
    }
