"""`ProfileService`."""

from trickhall.api.lobby.v1 import profile_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request

from ..limits import Limits
from ..players.avatars import AVATAR_COUNT, avatar_svg, checked_avatar
from ..players.players import Players
from ..refusals import player_not_found

MAX_PROFILES = 200


class ProfileServicer:
    def __init__(self, players: Players, limits: Limits) -> None:
        self._limits = limits
        self._players = players

    @rpc(anonymous=True)
    async def get_profiles(
        self, request: pb.GetProfilesRequest, call: Call
    ) -> pb.GetProfilesResponse:
        self._count(call)
        if len(request.player_ids) > MAX_PROFILES:
            raise bad_request(f"player_ids lists at most {MAX_PROFILES} players")
        ids = [parse_id(text, "player_ids") for text in request.player_ids]
        return pb.GetProfilesResponse(profiles=await self._players.profiles(ids))

    @rpc(anonymous=True)
    async def find_profile(
        self, request: pb.FindProfileRequest, call: Call
    ) -> pb.FindProfileResponse:
        self._count(call)
        if (player := await self._players.with_name(request.name)) is None:
            raise player_not_found()
        return pb.FindProfileResponse(profile=player.profile())

    @rpc(anonymous=True)
    async def get_avatars(self, request: pb.GetAvatarsRequest, call: Call) -> pb.GetAvatarsResponse:
        self._count(call)
        if len(request.numbers) > AVATAR_COUNT:
            raise bad_request(f"numbers lists at most {AVATAR_COUNT} avatars")
        numbers = list(map(checked_avatar, request.numbers)) or range(1, AVATAR_COUNT + 1)
        avatars = (pb.Avatar(number=number, svg=avatar_svg(number)) for number in numbers)
        return pb.GetAvatarsResponse(avatars=avatars)

    def _count(self, call: Call) -> None:
        self._limits.profiles_by_address.count(self._limits.address_of(call))
