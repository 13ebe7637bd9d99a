"""`VoiceAdminService`."""

from trickhall.api.voice.v1 import admin_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import MODERATORS, Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request
from trickhall.wire.text import one_line

from .reports import Reports
from .restrictions import Restrictions
from .tables import Tables
from .words import checked_entry

LONGEST_BAN_DAYS = 3650


class AdminServicer:
    def __init__(self, tables: Tables, restrictions: Restrictions, reports: Reports) -> None:
        self._tables = tables
        self._restrictions = restrictions
        self._reports = reports

    @rpc(*MODERATORS, Role.LOBBY)
    async def list_reports(self, request: pb.ListReportsRequest, _: Call) -> pb.ListReportsResponse:
        return pb.ListReportsResponse(reports=await self._reports.page(request))

    @rpc(Role.OPERATOR, Role.LOBBY)
    async def close_reports(
        self, request: pb.CloseReportsRequest, _: Call
    ) -> pb.CloseReportsResponse:
        await self._reports.close(list(request.numbers))
        return pb.CloseReportsResponse()

    @rpc(Role.OPERATOR, Role.LOBBY)
    async def ban_from_chat(
        self, request: pb.BanFromChatRequest, _: Call
    ) -> pb.BanFromChatResponse:
        duration = None
        if request.HasField("duration"):
            if not 0 < request.duration.ToMilliseconds() <= LONGEST_BAN_DAYS * 86_400_000:
                raise bad_request(f"duration must be above 0 and at most {LONGEST_BAN_DAYS} days")
            duration = request.duration.ToTimedelta()
        ban = await self._restrictions.set_chat_ban(
            parse_id(request.player_id, "player_id"), one_line(request.reason, "reason"), duration
        )
        await self._tables.revise()
        return pb.BanFromChatResponse(ban=ban)

    @rpc(Role.OPERATOR, Role.LOBBY)
    async def lift_chat_ban(
        self, request: pb.LiftChatBanRequest, _: Call
    ) -> pb.LiftChatBanResponse:
        await self._restrictions.set_chat_ban(parse_id(request.player_id, "player_id"), None)
        return pb.LiftChatBanResponse()

    @rpc(*MODERATORS, Role.LOBBY)
    async def list_chat_bans(
        self, request: pb.ListChatBansRequest, _: Call
    ) -> pb.ListChatBansResponse:
        whose = parse_id(request.player_id, "player_id") if request.player_id else None
        return pb.ListChatBansResponse(bans=await self._restrictions.chat_bans(whose))

    @rpc(Role.OPERATOR)
    async def change_words(self, request: pb.ChangeWordsRequest, _: Call) -> pb.ChangeWordsResponse:
        count = await self._restrictions.change_words(
            list(map(checked_entry, request.add)), list(map(checked_entry, request.remove))
        )
        await self._tables.revise()
        return pb.ChangeWordsResponse(count=count)

    @rpc(Role.OPERATOR)
    async def list_words(self, _request: pb.ListWordsRequest, _: Call) -> pb.ListWordsResponse:
        return pb.ListWordsResponse(words=await self._restrictions.words())
