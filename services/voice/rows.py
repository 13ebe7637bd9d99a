"""Rows of the database as the API's messages."""

from datetime import datetime

from asyncpg import Record
from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.voice.v1.call_pb2 import ReceivedSignal, Signal
from trickhall.api.voice.v1.chat_pb2 import ChatBan, ChatMessage
from trickhall.api.voice.v1.news_pb2 import News


def timestamp(moment: datetime) -> Timestamp:
    stamp = Timestamp()
    stamp.FromDatetime(moment)
    return stamp


def chat_message(row: Record, *, as_typed: bool = False) -> ChatMessage:
    return ChatMessage(
        number=row["number"],
        sender_id=str(row["sender_id"]),
        sent_at=timestamp(row["sent_at"]),
        text=row["typed"] if as_typed else row["filtered"] or row["typed"],
        phrase=row["phrase"],
        emote=row["emote"],
    )


def message_news(row: Record) -> News:
    return News(number=row["number"], message=chat_message(row))


def signal_news(row: Record) -> News:
    signal = ReceivedSignal(
        number=row["number"],
        from_peer_id=row["from_peer_id"],
        signal=Signal.FromString(row["body"]),
    )
    return News(number=row["number"], signal=signal, to_peer_id=row["to_peer_id"])


def chat_ban(standing: Record) -> ChatBan:
    until = standing["chat_ban_until"]
    return ChatBan(
        player_id=str(standing["player_id"]),
        reason=standing["chat_ban_reason"],
        until=until and timestamp(until),
    )
