"""Each game has a ladder of ratings for each number of seats."""

from functools import cache
from typing import NewType

from trickhall.api.game.v1.game_pb2 import Game, Rules
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.wire.setup import checked_rules
from trickhall.wire.values import decode_rules

Ladder = NewType("Ladder", int)
"""The game's number times ten, plus the seats."""


def ladder_of(rules: Rules | pb.Ladder) -> Ladder:
    return Ladder(rules.game * 10 + rules.seats)


def game_of(ladder: Ladder) -> Game.ValueType:
    return Game.ValueType(ladder // 10)


@cache
def sides_on(ladder: Ladder) -> int:
    return decode_rules(Rules(game=game_of(ladder), seats=ladder % 10)).sides


def has_partners(ladder: Ladder) -> bool:
    return sides_on(ladder) < ladder % 10


def decode_ladder(message: pb.Ladder) -> Ladder:
    return ladder_of(checked_rules(Rules(game=message.game, seats=message.seats)))


def encode_ladder(ladder: Ladder) -> pb.Ladder:
    return pb.Ladder(game=game_of(ladder), seats=ladder % 10)
