"""The master on one side against experts, beside an expert with the same cards.

Each deal is also played by experts alone from the same score, and the difference is the master's
gain. So the two differ only by what follows from the master's own choices.
"""

import time
from copy import copy

from trickhall.bots import Level, choose
from trickhall.bots.search import Search, warm_up
from trickhall.bots.search.layouts import Trust
from trickhall.rules import Match

from .figures import lead_of, mean, quantile

IN_EXPERTS = Trust(0.3, 0.02)
"""Nearly the truth about experts, which the master itself does not assume."""


def measure(rules, cards, number):
    warm_up()
    match, side = Match(rules, cards), number % rules.sides
    row = {"gain": 0.0, "expected": 0.0, "seconds": []}
    alone = by_experts(match)
    while match.turn is not None:
        deals = len(match.state.sheet)
        twin = by_experts(match, deals)
        while match.turn is not None and len(match.state.sheet) == deals:
            view = match.view(match.turn)
            is_ours = view.seat % rules.sides == side and len(view.legal) > 1
            match.play(masters_move(view, row) if is_ours else choose(view, Level.EXPERT, 0))
        row["gain"] += lead_of(match, side) - lead_of(twin, side)
    return row | {"won": share_of(match, side), "expert_won": share_of(alone, side)}


def by_experts(match, deal=None):
    """A copy, played to the end of that deal or of the match."""
    match = copy(match)
    match.events = []
    while match.turn is not None and deal in (None, len(match.state.sheet)):
        match.play(choose(match.view(match.turn), Level.EXPERT, 0))
    return match


def masters_move(view, row):
    """A change from the expert's move is also valued afresh, by a search that did not choose it."""
    began = time.process_time()
    move = choose(view, Level.MASTER, 0)
    row["seconds"].append(round(time.process_time() - began, 4))
    if move != (experts := choose(view, Level.EXPERT, 0)):
        check = Search(view, 1, [experts, move], trust=IN_EXPERTS).run(1)
        row["expected"] += check.points(move).mean() - check.points(experts).mean()
    return move


def share_of(match, side):
    winners = {seat % match.state.rules.sides for seat in match.state.winners}
    return (side in winners) / len(winners)


def report(rules, rows):
    seconds = [each for row in rows for each in row["seconds"]]
    won = (1 / rules.sides + row["won"] - row["expert_won"] for row in rows)
    return {
        "matches": len(rows),
        "points a match": mean(row["gain"] for row in rows),
        "the same, by valuing each change": mean(row["expected"] for row in rows),
        "% won": mean(100 * share for share in won),
        "ms a decision": mean(1000 * each for each in seconds),
        "ms at p99": round(1000 * quantile(seconds, 0.99)),
    }
