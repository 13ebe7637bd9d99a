"""Deberc's feats, which partners share."""

from collections.abc import Sequence

from ..catalog import Rules
from ..feats import Award, Finish, Line, Tally
from ..state import Outcome

ACHIEVEMENTS: Sequence[Award] = [
    ("declarer", "Declarer", "Win 25 deals after choosing trump.", "declared_won", 25),
    ("spoiler", "Spoiler", "Hand another side ten bides.", "bides_given", 10),
    ("royal_couple", "Royal Couple", "Call bella ten times.", "bellas", 10),
    ("poltinnik", "Poltinnik", "Score 50 or more for runs in one deal.", "big_runs", 1),
    ("ski_instructor", "Ski Instructor", "Take every trick of a deal.", "sweeps", 1),
    ("egg_thief", "Egg Thief", "Win the pot after a hanging bide.", "pots", 1),
    ("clean_sheet", "Clean Sheet", "Win to 501 or 1001 with no bide or ski.", "clean_wins", 1),
    ("comeback", "Comeback", "Win after trailing by 200 or more.", "comebacks", 1),
    ("big_game", "Big Game", "Win a match to 1001.", "big_games_won", 1),
    ("deberc", "Deberc!", "Win with seven trumps in a row.", "debercs", 1),
]

BIG_RUN_POINTS = 50
COMEBACK_POINTS = 200
SMALL_GAME, BIG_GAME = 501, 1001


def is_trifle(rules: Rules) -> bool:
    return False


def length(rules: Rules, deals: int) -> int:
    return deals


def count(rules: Rules, sheet: Sequence[Line], finish: Finish, tallies: Sequence[Tally]) -> None:
    _count_deals(sheet, tallies)
    for side in finish.winners:
        tally = tallies[side]
        # A side that came first because the winner had left did not hold the seven trumps.
        tally["debercs"] += side in finish.by_the_cards and sheet[-1].outcome == Outcome.DEBERC
        tally["big_games_won"] += rules.target == BIG_GAME
        if rules.target >= SMALL_GAME:
            tally["clean_wins"] += not tally["bides"] and not tally["skis"]
        # When the winner takes all, any one deal opens or closes such a gap.
        if rules.target and not rules.winner_takes_all:
            running = ([cell.total for cell in line.seats] for line in sheet[:-1])
            tally["comebacks"] += any(max(each) - each[side] >= COMEBACK_POINTS for each in running)


def _count_deals(sheet: Sequence[Line], tallies: Sequence[Tally]) -> None:
    sides = len(tallies)
    for line in sheet:
        outcome, cells = line.outcome, line.seats[:sides]
        if outcome == Outcome.DEBERC:
            continue
        declarer = tallies[line.declarer % sides]
        declarer["declared"] += 1
        declarer["declared_won"] += outcome == Outcome.SCORED
        tricks = [cell.tricks for cell in cells]
        all_tricks = sum(tricks)
        for tally, cell, taken in zip(tallies, cells, tricks, strict=True):
            tally["tricks"] += taken
            if outcome == Outcome.BIDE:
                tally["bides" if tally is declarer else "bides_given"] += 1
            if taken == 0:
                tally["skis"] += 1
            elif taken == all_tricks:
                tally["sweeps"] += 1
            if cell.bella:
                tally["bellas"] += 1
            if cell.runs >= BIG_RUN_POINTS:
                tally["big_runs"] += 1
            if cell.pot_won:
                tally["pots"] += 1
