"""What happens in the other services: tournaments in the lobby, and reports in voice."""

from datetime import UTC, datetime

import grpc

from trickhall.api.lobby.v1 import tournament_internal_pb2 as lobby_pb2
from trickhall.api.lobby.v1.tournament_internal_pb2_grpc import TournamentInternalServiceStub
from trickhall.api.voice.v1.internal_pb2 import ListNewReportsRequest
from trickhall.api.voice.v1.internal_pb2_grpc import VoiceInternalServiceStub
from trickhall.wire.refusal import Refusal, try_again

from .events import REPORT_MADE, TOURNAMENT_FINISHED, Item

ANSWER_SECONDS = 2.0


class Tournaments:
    def __init__(self, lobby: grpc.aio.Channel) -> None:
        self._lobby = TournamentInternalServiceStub(lobby)

    async def finished_after(self, after: datetime) -> list[Item]:
        request = lobby_pb2.ListFinishedRequest()
        request.after.FromDatetime(after)
        answer = await self._lobby.ListFinished(request, timeout=ANSWER_SECONDS)
        return [
            Item.of(TOURNAMENT_FINISHED, each.tournament_id, each.at.ToDatetime(UTC))._replace(
                body=each.tournament_id.encode()
            )
            for each in answer.tournaments
        ]

    async def final(self, body: bytes) -> lobby_pb2.FinishedTournament | None:
        """Read each time, so that what a deleted player takes with them is kept nowhere else."""
        try:
            request = lobby_pb2.GetFinalRequest(tournament_id=body.decode())
            return (await self._lobby.GetFinal(request)).tournament
        except Refusal as refusal:
            if refusal.reason == "TOURNAMENT_NOT_FOUND":
                return None
            raise try_again("the lobby must give a tournament's standings") from None


async def reports_after(voice: grpc.aio.Channel, after: datetime) -> list[Item]:
    request = ListNewReportsRequest()
    request.after.FromDatetime(after)
    answer = await VoiceInternalServiceStub(voice).ListNewReports(request, timeout=ANSWER_SECONDS)
    # A restore gives numbers out again.
    return [
        Item.of(
            REPORT_MADE, f"{each.number}_{each.made_at.seconds}", each.made_at.ToDatetime(UTC)
        )._replace(body=each.SerializeToString())
        for each in answer.reports
    ]
