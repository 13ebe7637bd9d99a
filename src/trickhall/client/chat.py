"""A table's text chat."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.lobby.v1.room_pb2 import Room
from trickhall.api.voice.v1 import chat_pb2 as pb
from trickhall.api.voice.v1.chat_pb2_grpc import ChatServiceStub

from .connection import Connection
from .reopening import reopening

PHRASES = {
    pb.PHRASE_HELLO: "Hello!",
    pb.PHRASE_GOOD_LUCK: "Good luck!",
    pb.PHRASE_WELL_PLAYED: "Well played!",
    pb.PHRASE_THANKS: "Thanks!",
    pb.PHRASE_SORRY: "Sorry!",
    pb.PHRASE_OOPS: "Oops!",
    pb.PHRASE_ONE_MOMENT: "One moment.",
    pb.PHRASE_GOOD_GAME: "Good game!",
    pb.PHRASE_PLAY_AGAIN: "Play again?",
    pb.PHRASE_GOODBYE: "Goodbye!",
}
EMOTES = {
    pb.EMOTE_SMILE: "🙂",
    pb.EMOTE_LAUGH: "😂",
    pb.EMOTE_SURPRISE: "😮",
    pb.EMOTE_SAD: "😢",
    pb.EMOTE_THINKING: "🤔",
    pb.EMOTE_THUMBS_UP: "👍",
    pb.EMOTE_APPLAUSE: "👏",
    pb.EMOTE_HEART: "💖",
}


def table_id_of(table: Room | Assignment | str) -> str:
    if isinstance(table, Assignment):
        return table.room_id or table.match_id
    return table if isinstance(table, str) else table.room_id


def message_text(message: pb.ChatMessage) -> str:
    """What was said, with phrases in English. It is a user's text: never treat it as markup."""
    return message.text or PHRASES.get(message.phrase) or EMOTES.get(message.emote, "…")


class Chat:
    def __init__(self, connection: Connection, table_id: str) -> None:
        self.table_id = table_id
        self._connection = connection
        self._service = ChatServiceStub(connection.channel)

    async def news(self) -> AsyncGenerator[pb.ChatState | pb.ChatMessage, None]:
        """The state and the messages so far, then each change and message, once and in order.

        It goes on through reconnects, and raises NOT_SEATED once we have left the table.
        """
        request = pb.WatchChatRequest(table_id=self.table_id)
        service = ChatServiceStub(self._connection.plain_channel("voice"))

        def open_stream(metadata: Any) -> Any:
            return service.WatchChat(request, metadata=metadata)

        async with aclosing(reopening(self._connection, open_stream, for_ever=True)) as answers:
            async for answer in answers:
                if answer.HasField("message"):
                    request.after_number = answer.message.number
                    yield answer.message
                else:
                    yield answer.state

    async def messages(self) -> AsyncGenerator[pb.ChatMessage, None]:
        async with aclosing(self.news()) as news:
            async for item in news:
                if isinstance(item, pb.ChatMessage):
                    yield item

    async def say(
        self,
        text: str | None = None,
        *,
        phrase: pb.Phrase.ValueType | None = None,
        emote: pb.Emote.ValueType | None = None,
    ) -> pb.ChatMessage:
        """Sends one of the three."""
        content: dict[str, Any] = {"text": text, "phrase": phrase, "emote": emote}
        request = pb.SendMessageRequest(table_id=self.table_id, **content)
        return (await self._service.SendMessage(request)).message

    async def report(
        self,
        player_id: str,
        reason: pb.ReportReason.ValueType = pb.REPORT_REASON_UNSPECIFIED,
        comment: str = "",
    ) -> None:
        request = pb.ReportPlayerRequest(
            table_id=self.table_id, player_id=player_id, reason=reason, comment=comment
        )
        await self._service.ReportPlayer(request)
