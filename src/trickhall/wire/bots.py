"""The bots' levels, from the API's."""

from trickhall.api.game.v1 import match_pb2
from trickhall.bots import Level

_LEVELS = {match_pb2.BotLevel.Value(f"BOT_LEVEL_{level.name}"): level for level in Level}


def level_of(bot: match_pb2.BotLevel.ValueType) -> Level:
    return _LEVELS.get(bot, Level.NORMAL)
