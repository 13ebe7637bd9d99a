"""`ChallengeService`."""

from trickhall.api.lobby.v1 import challenge_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id

from ..daily.solo import private_settings
from ..lobby import Lobby

MOST_LISTED = 20


class ChallengeServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._challenges = lobby.daily.challenges

    @rpc(Role.PLAYER)
    async def create_challenge(
        self, request: pb.CreateChallengeRequest, call: Call
    ) -> pb.CreateChallengeResponse:
        player = await self._lobby.players.caller(call)
        player.spend(self._lobby.limits.invitations)
        challenge = await self._challenges.create(parse_id(request.match_id, "match_id"), player.id)
        return pb.CreateChallengeResponse(challenge=challenge)

    @rpc(Role.PLAYER)
    async def get_challenge(
        self, request: pb.GetChallengeRequest, call: Call
    ) -> pb.GetChallengeResponse:
        player = await self._lobby.players.caller(call)
        return pb.GetChallengeResponse(
            challenge=await self._challenges.get(request.code, player.id)
        )

    @rpc(Role.PLAYER)
    async def play_challenge(
        self, request: pb.PlayChallengeRequest, call: Call
    ) -> pb.PlayChallengeResponse:
        player, settings = (
            await self._lobby.players.caller(call),
            private_settings(request.settings),
        )
        player.spend(self._lobby.limits.tables)
        assignment = await self._challenges.play(request.code, player.id, settings)
        return pb.PlayChallengeResponse(assignment=assignment)

    @rpc(Role.PLAYER)
    async def list_challenges(
        self, _: pb.ListChallengesRequest, call: Call
    ) -> pb.ListChallengesResponse:
        player = await self._lobby.players.caller(call)
        challenges = await self._challenges.of(player.id, MOST_LISTED)
        for challenge in challenges:
            for each in (challenge.sent, *challenge.tries):
                if each.HasField("summary"):
                    each.summary.ClearField("sheet")
        return pb.ListChallengesResponse(challenges=challenges)
