"""`ChatService`."""

from collections.abc import AsyncIterator
from datetime import UTC
from uuid import UUID

from trickhall.api.voice.v1 import chat_pb2 as pb
from trickhall.api.voice.v1.news_pb2 import News
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request
from trickhall.wire.text import message_text, one_line

from .refusals import checked_id
from .reports import Reports
from .restrictions import Restrictions
from .store import Content, Store
from .table import Table
from .tables import Tables


class ChatServicer:
    def __init__(
        self, tables: Tables, store: Store, restrictions: Restrictions, reports: Reports
    ) -> None:
        self._tables = tables
        self._store = store
        self._restrictions = restrictions
        self._reports = reports

    @rpc(Role.PLAYER)
    async def watch_chat(
        self, request: pb.WatchChatRequest, call: Call
    ) -> AsyncIterator[pb.WatchChatResponse]:
        player_id = call.player_id
        table = await self._tables.admit(request.table_id, player_id, Table.require_seated)
        after = await self._tables.resume(table, request.after_number)
        with table.inbox(player_id) as inbox:
            inbox.begin_with(await self._history(table, player_id, after))
            state = None
            while True:
                news = await inbox.get()
                table.require_seated(player_id)
                if news is None:
                    if state != (state := table.chat_state(player_id)):
                        yield pb.WatchChatResponse(state=state)
                elif table.hears(player_id, UUID(news.message.sender_id)):
                    yield pb.WatchChatResponse(message=news.message)

    @rpc(Role.PLAYER)
    async def send_message(
        self, request: pb.SendMessageRequest, call: Call
    ) -> pb.SendMessageResponse:
        request_id, content = checked_id(request.request_id, "request_id"), self._content(request)
        require = Table.require_phrases if content.phrase else Table.require_text
        table = await self._tables.admit(request.table_id, call.player_id, require)
        table_id, news = await self._store.say(table.id, call.player_id, request_id, content)
        await self._tables.tell(table_id, news)
        return pb.SendMessageResponse(message=news.message)

    @rpc(Role.PLAYER)
    async def report_player(
        self, request: pb.ReportPlayerRequest, call: Call
    ) -> pb.ReportPlayerResponse:
        player_id = parse_id(request.player_id, "player_id")
        if player_id == call.player_id:
            raise bad_request("player_id: you cannot report yourself")
        await self._reports.add(
            call.player_id,
            checked_id(request.request_id, "request_id"),
            player_id,
            await self._tables.own_id(request.table_id) if request.table_id else None,
            request.reason,
            one_line(request.comment, "comment"),
        )
        return pb.ReportPlayerResponse()

    @rpc(Role.PLAYER, even_if_banned=True)
    async def export_chat(self, _: pb.ExportChatRequest, call: Call) -> pb.ExportChatResponse:
        export = await self._reports.export(call.player_id)
        for ban in await self._restrictions.chat_bans(call.player_id):
            export.chat_ban.CopyFrom(ban)
        return export

    async def _history(self, table: Table, player_id: UUID, after: int) -> list[News]:
        """The messages before those that an inbox gets, if it was opened just now."""
        table.require_seated(player_id)
        if after >= table.last_number:
            return []
        since = table.sitters[player_id].since.ToDatetime(UTC)
        history = await self._store.messages(table.id, after, table.last_number, since)
        if gone := {UUID(news.message.sender_id) for news in history} - table.known:
            await self._tables.read(table, *gone)
        return history

    def _content(self, request: pb.SendMessageRequest) -> Content:
        if request.HasField("text"):
            typed = message_text(request.text)
            filtered = self._restrictions.word_filter.masked(typed)
            return Content(typed, filtered if filtered != typed else None)
        if not (request.phrase or request.emote):
            raise bad_request("the message must have a text, a phrase or an emote")
        return Content(phrase=request.phrase or None, emote=request.emote or None)
