"""`VoiceInternalService`."""

from datetime import UTC

from trickhall.api.voice.v1 import internal_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role

from .reports import Reports
from .restrictions import Restrictions


class InternalServicer:
    def __init__(self, restrictions: Restrictions, reports: Reports) -> None:
        self._reports = reports
        self._restrictions = restrictions

    @rpc(Role.LOBBY)
    async def get_filter(self, request: pb.GetFilterRequest, _: Call) -> pb.GetFilterResponse:
        listing = self._restrictions.word_listing
        if request.digest == listing.digest:
            return pb.GetFilterResponse(digest=listing.digest)
        return listing

    @rpc(Role.REPLAY)
    async def list_new_reports(
        self, request: pb.ListNewReportsRequest, _: Call
    ) -> pb.ListNewReportsResponse:
        reports = await self._reports.made_after(request.after.ToDatetime(UTC))
        return pb.ListNewReportsResponse(reports=reports)
