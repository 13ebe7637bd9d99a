"""Cards and moves as match records write them: `QH`, `bid 2`, `pass`."""

from trickhall.api.game.v1.cards_pb2 import Card
from trickhall.api.game.v1.game_pb2 import Move
from trickhall.rules import card_name, parse_move
from trickhall.wire.values import decode_move, encode_move


def card_text(card: Card.ValueType) -> str:
    return card_name(card - 1)


def move_text(move: Move) -> str:
    return str(decode_move(move))


def move_from_text(text: str) -> Move:
    move = Move()
    move.CopyFrom(encode_move(parse_move(text)))
    return move
