"""`VoiceInternalService`."""

from trickhall.api.voice.v1 import internal_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role

from .standings import Standings


class InternalServicer:
    def __init__(self, standings: Standings) -> None:
        self._standings = standings

    @rpc(Role.LOBBY)
    async def get_filter(self, request: pb.GetFilterRequest, _: Call) -> pb.GetFilterResponse:
        listing = self._standings.word_listing
        if request.digest == listing.digest:
            return pb.GetFilterResponse(digest=listing.digest)
        return listing
