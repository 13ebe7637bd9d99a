"""Each achievement is a feat, done so many times."""

from collections.abc import Sequence
from typing import NamedTuple

from trickhall.api.game.v1.game_pb2 import GAME_UNSPECIFIED, Game
from trickhall.games.feats import Award
from trickhall.wire.values import GAMES

from .feats import FEATS


class Achievement(NamedTuple):
    id: str
    title: str
    description: str
    feat: str
    goal: int
    game: Game.ValueType


_OF_ANY_GAME: Sequence[Award] = [
    ("first_match", "Take a Seat", "Finish a match.", "finished", 1),
    ("regular", "Regular", "Finish 100 matches.", "finished", 100),
    ("first_win", "First Win", "Win a match.", "wins", 1),
    ("champion", "Champion", "Win 50 matches.", "wins", 50),
    ("hot_streak", "Hot Streak", "Win five matches in a row.", "best_streak", 5),
    ("contender", "Contender", "Finish ten rated matches.", "rated", 10),
    ("giant_killer", "Giant Killer", "Win against an expert bot.", "experts_beaten", 1),
]
_BY_GAME = {GAME_UNSPECIFIED: _OF_ANY_GAME}
_BY_GAME |= {GAMES[game]: feats.ACHIEVEMENTS for game, feats in FEATS.items()}

ACHIEVEMENTS = {row[0]: Achievement(*row, game) for game, rows in _BY_GAME.items() for row in rows}

BY_FEAT = {
    feat: [achievement for achievement in ACHIEVEMENTS.values() if achievement.feat == feat]
    for feat in {achievement.feat for achievement in ACHIEVEMENTS.values()}
}
