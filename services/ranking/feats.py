"""Has an ended match's game read its score sheet for what statistics and achievements count.

`plays` adds the feats of every game: matches, matches_left, finished, rated, wins, experts_beaten,
and walkovers, which are wins that no achievement counts. `careers` adds best_streak.
"""

from collections import defaultdict

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1.game_pb2 import OUTCOME_VOID
from trickhall.games.feats import Finish, Tally
from trickhall.games.interface import Feats, modules_named
from trickhall.rules import Game, Rules

FEATS: dict[Game, Feats] = modules_named("feats")


def feats_of(summary: MatchSummary, rules: Rules) -> list[Tally]:
    """One tally for each side, without zeros. The feats of a whole match need it played out."""
    sheet, sides = [line for line in summary.sheet if line.outcome != OUTCOME_VOID], rules.sides
    tallies: list[Tally] = [defaultdict(int, {"deals": len(sheet)}) for _ in range(sides)]
    # Under policy 1, a win that a leaver's bot had earned passed on with all its feats.
    places = summary.places if summary.policy == 1 else summary.table_places
    finish = Finish(_firsts(places[:sides]), _firsts(summary.table_places[:sides]))
    FEATS[rules.game].count(rules, sheet, finish, tallies)
    return [{feat: times for feat, times in tally.items() if times} for tally in tallies]


def _firsts(places: list[int]) -> list[int]:
    return [side for side, place in enumerate(places) if place == 1]
