"""Reads an ended match's score sheet for what statistics and achievements count."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, TypeAlias

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import game_pb2 as game

Feat: TypeAlias = Literal[
    "matches",
    "matches_left",
    "finished",
    "rated",
    "wins",
    # Wins that were neither won at the table nor over a person who really played.
    "walkovers",
    "best_streak",
    "experts_beaten",
    "deals",
    "tricks",
    # Trick Call
    "exact_bids",
    "flawless_matches",
    "long_nils",
    "high_bids",
    "slams",
    "late_wins",
    # Deberc
    "declared",
    "declared_won",
    "bides",
    "bides_given",
    "skis",
    "sweeps",
    "bellas",
    "big_runs",
    "pots",
    "debercs",
    "big_games_won",
    "clean_wins",
    "comebacks",
]
Tally: TypeAlias = dict[Feat, int]
"""How often each feat was done. Zeros are left out."""

LONG_NIL_CARDS = 7
HIGH_BID = 5
SLAM_CARDS = 4
BIG_RUN_POINTS = 50
COMEBACK_POINTS = 200


def feats_of(summary: MatchSummary, sides: int) -> list[Tally]:
    """One tally for each side. The feats of a whole match need it played out."""
    rules = summary.setup.rules
    sheet = [line for line in summary.sheet if line.outcome != game.OUTCOME_VOID]
    tallies: list[Tally] = [defaultdict(int, {"deals": len(sheet)}) for _ in range(sides)]
    # Under policy 1, a win that a leaver's bot had earned passed on with all its feats.
    places = summary.places if summary.policy == 1 else summary.table_places
    winners = [side for side, place in enumerate(places[:sides]) if place == 1]
    if rules.game == game.GAME_TRICK_CALL:
        _count_bids(sheet, tallies)
        for tally in tallies if places else ():
            tally["flawless_matches"] += tally["exact_bids"] == len(sheet)
        if len(sheet) > 1:
            totals = [cell.total for cell in sheet[-2].seats]
            for side in winners:
                tallies[side]["late_wins"] += totals[side] < max(totals)
    else:
        _count_deberc_deals(sheet, tallies)
        for side in winners:
            won_at_the_table = summary.table_places[side] == 1
            _count_deberc_win(sheet, rules.target, side, won_at_the_table, tallies[side])
    return [{feat: times for feat, times in tally.items() if times} for tally in tallies]


def _count_bids(sheet: Sequence[game.ScoreLine], tallies: Sequence[Tally]) -> None:
    for cards, line in enumerate(sheet, 1):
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


def _count_deberc_deals(sheet: Sequence[game.ScoreLine], tallies: Sequence[Tally]) -> None:
    sides = len(tallies)
    for line in sheet:
        outcome, cells = line.outcome, line.seats[:sides]
        if outcome == game.OUTCOME_DEBERC:
            continue
        declarer = tallies[line.declarer % sides]
        declarer["declared"] += 1
        declarer["declared_won"] += outcome == game.OUTCOME_SCORED
        tricks = [cell.tricks for cell in cells]
        all_tricks = sum(tricks)
        for tally, cell, taken in zip(tallies, cells, tricks, strict=True):
            tally["tricks"] += taken
            if outcome == game.OUTCOME_BIDE:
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


def _count_deberc_win(
    sheet: Sequence[game.ScoreLine],
    target: game.Target.ValueType,
    side: int,
    won_at_the_table: bool,
    tally: Tally,
) -> None:
    # A side that came first because the winner had left did not hold the seven trumps.
    tally["debercs"] += won_at_the_table and sheet[-1].outcome == game.OUTCOME_DEBERC
    tally["big_games_won"] += target == game.TARGET_1001
    if target != game.TARGET_SINGLE_DEAL:
        tally["clean_wins"] += not tally["bides"] and not tally["skis"]
        running = ([cell.total for cell in line.seats] for line in sheet[:-1])
        tally["comebacks"] += any(max(each) - each[side] >= COMEBACK_POINTS for each in running)
