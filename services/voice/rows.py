"""Rows of the database as the API's messages."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from trickhall.api.voice.v1.call_pb2 import ReceivedSignal, Signal
from trickhall.api.voice.v1.chat_pb2 import ChatBan, ChatMessage
from trickhall.api.voice.v1.news_pb2 import News
from trickhall.wire.times import stamp

# The columns that the functions below take, by name so that a migration may add others.
MESSAGE = "number, sender_id, sent_at, typed, filtered, phrase, emote"
SIGNAL = "number, from_peer_id, to_peer_id, body"
CHAT_BAN = "player_id, chat_ban_reason, chat_ban_until"

Row: TypeAlias = Iterable[Any]


def chat_message(row: Row, *, as_typed: bool = False) -> ChatMessage:
    number, sender_id, sent_at, typed, filtered, phrase, emote = row
    return ChatMessage(
        number=number,
        sender_id=str(sender_id),
        sent_at=stamp(sent_at),
        text=typed if as_typed else filtered or typed,
        phrase=phrase,
        emote=emote,
    )


def message_news(row: Row) -> News:
    message = chat_message(row)
    return News(number=message.number, message=message)


def signal_news(row: Row) -> News:
    number, from_peer_id, to_peer_id, body = row
    signal = ReceivedSignal(
        number=number, from_peer_id=from_peer_id, signal=Signal.FromString(body)
    )
    return News(number=number, signal=signal, to_peer_id=to_peer_id)


def chat_ban(row: Row) -> ChatBan:
    player_id, reason, until = row
    return ChatBan(player_id=str(player_id), reason=reason, until=stamp(until))
