"""The async SDK. Start with `Client`; every other message type is in `trickhall.api`."""

from trickhall.api.game.v1.game_pb2 import (
    GAME_DEBERC,
    GAME_TRICK_CALL,
    TARGET_301,
    TARGET_501,
    TARGET_1001,
    TARGET_SINGLE_DEAL,
    Move,
    Rules,
)
from trickhall.api.game.v1.match_pb2 import (
    BOT_LEVEL_EASY,
    BOT_LEVEL_EXPERT,
    BOT_LEVEL_MASTER,
    BOT_LEVEL_NORMAL,
    TableSettings,
)
from trickhall.api.lobby.v1.account_pb2 import Login
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.lobby.v1.room_pb2 import Room
from trickhall.api.lobby.v1.sign_in_pb2 import Credential, ProviderAnswer
from trickhall.api.lobby.v1.tournament_pb2 import TournamentPlan
from trickhall.api.table.v1.view_pb2 import Update, View
from trickhall.wire.refusal import Refusal

from .call import Call
from .chat import Chat, message_text
from .client import Client
from .house_rules import make_rules, unusual_rules
from .match_stream import MatchStream
from .notation import card_text, move_from_text, move_text
from .session import LoginStore
from .share_link import ShareLink
from .tournament import Tournament

__all__ = [
    "BOT_LEVEL_EASY",
    "BOT_LEVEL_EXPERT",
    "BOT_LEVEL_MASTER",
    "BOT_LEVEL_NORMAL",
    "GAME_DEBERC",
    "GAME_TRICK_CALL",
    "TARGET_301",
    "TARGET_501",
    "TARGET_1001",
    "TARGET_SINGLE_DEAL",
    "Assignment",
    "Call",
    "Chat",
    "Client",
    "Credential",
    "Login",
    "LoginStore",
    "MatchStream",
    "Move",
    "ProviderAnswer",
    "Refusal",
    "Room",
    "Rules",
    "ShareLink",
    "TableSettings",
    "Tournament",
    "TournamentPlan",
    "Update",
    "View",
    "card_text",
    "make_rules",
    "message_text",
    "move_from_text",
    "move_text",
    "unusual_rules",
]
