"""`VoiceInternalService`."""

from trickhall.api.voice.v1 import internal_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role

from .restrictions import Restrictions


class InternalServicer:
    def __init__(self, restrictions: Restrictions) -> None:
        self._restrictions = restrictions

    @rpc(Role.LOBBY)
    async def get_filter(self, request: pb.GetFilterRequest, _: Call) -> pb.GetFilterResponse:
        listing = self._restrictions.word_listing
        if request.digest == listing.digest:
            return pb.GetFilterResponse(digest=listing.digest)
        return listing
