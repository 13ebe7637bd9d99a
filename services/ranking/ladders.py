"""Each game has a ladder of ratings for each number of seats."""

from typing import NewType

from trickhall.api.game.v1.game_pb2 import GAME_DEBERC, Game, Rules
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.wire.setup import checked_rules

Ladder = NewType("Ladder", int)
"""The game's number times ten, plus the seats."""


def ladder_of(rules: Rules | pb.Ladder) -> Ladder:
    return Ladder(rules.game * 10 + rules.seats)


def game_of(ladder: Ladder) -> Game.ValueType:
    return Game.ValueType(ladder // 10)


PARTNERSHIPS = ladder_of(Rules(game=GAME_DEBERC, seats=4))


def sides_on(ladder: Ladder) -> int:
    return 2 if ladder == PARTNERSHIPS else ladder % 10


def decode_ladder(message: pb.Ladder) -> Ladder:
    return ladder_of(checked_rules(Rules(game=message.game, seats=message.seats)))


def encode_ladder(ladder: Ladder) -> pb.Ladder:
    return pb.Ladder(game=game_of(ladder), seats=ladder % 10)
