"""One tournament, as a player or its organiser deals with it."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from grpc import StatusCode

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.lobby.v1.tournament_pb2_grpc import TournamentServiceStub
from trickhall.wire.refusal import Refusal

from .connection import Connection
from .reopening import reopening

OVER = (pb.TOURNAMENT_STATE_FINISHED, pb.TOURNAMENT_STATE_CANCELLED, pb.TOURNAMENT_STATE_CALLED_OFF)
_OUT = (pb.ENTRY_STATE_UNSPECIFIED, pb.ENTRY_STATE_WITHDRAWN, pb.ENTRY_STATE_REMOVED)


def takes_check_ins(heading: pb.TournamentHeading) -> bool:
    has_opened = heading.state not in (pb.TOURNAMENT_STATE_OPEN, *OVER)
    return has_opened and heading.round < heading.plan.rounds


class Tournament:
    """
    await tournament.enter()
    async for seat in tournament.seats():
        async with client.play(seat) as match:
            ...
    """

    def __init__(self, connection: Connection, code: str) -> None:
        self.code = code
        self._connection = connection
        self._stub = TournamentServiceStub(connection.channel)

    async def get(self, offset: int = 0) -> pb.Tournament:
        request = pb.GetTournamentRequest(tournament=self.code, offset=offset)
        return (await self._stub.GetTournament(request)).tournament

    async def watch(self, offset: int = 0) -> AsyncGenerator[pb.Tournament, None]:
        """The tournament now and after each change. Once open, it waits out any outage."""
        request = pb.WatchTournamentRequest(tournament=self.code, offset=offset)
        watch = TournamentServiceStub(self._connection.plain_channel("lobby")).WatchTournament
        answers = reopening(
            self._connection, lambda metadata: watch(request, metadata=metadata), for_ever=True
        )
        async with aclosing(answers):
            async for answer in answers:
                yield answer.tournament

    async def enter(self, partner_id: str | None = None) -> None:
        """Once check-in has opened, this checks in too."""
        request = pb.EnterTournamentRequest(tournament=self.code, partner_id=partner_id)
        await self._stub.EnterTournament(request)

    async def withdraw(self) -> None:
        request = pb.WithdrawFromTournamentRequest(tournament=self.code)
        await self._stub.WithdrawFromTournament(request)

    async def start(self) -> None:
        await self._stub.StartTournament(pb.StartTournamentRequest(tournament=self.code))

    async def cancel(self) -> None:
        await self._stub.CancelTournament(pb.CancelTournamentRequest(tournament=self.code))

    async def remove(self, player_id: str) -> None:
        request = pb.RemoveEntrantRequest(tournament=self.code, player_id=player_id)
        await self._stub.RemoveEntrant(request)

    async def next_seat(
        self, after: str = "", on_news: Callable[[pb.Tournament], object] = lambda _: None
    ) -> Assignment | None:
        """Waits for our next match, other than the one with the id `after`, and checks in for it.

        None once the tournament is over. Raises NOT_ENTERED if we are out of it.
        """
        async with aclosing(self.watch()) as news:
            while True:
                tournament = await anext(news)
                on_news(tournament)
                if tournament.heading.state in OVER:
                    return None
                if tournament.entry in _OUT:
                    raise Refusal(
                        StatusCode.ABORTED, "NOT_ENTERED", "you are not in the tournament"
                    )
                if tournament.assignment.match_id not in ("", after):
                    return tournament.assignment
                is_ready = tournament.entry not in (pb.ENTRY_STATE_ENTERED, pb.ENTRY_STATE_ABSENT)
                if not is_ready and takes_check_ins(tournament.heading):
                    await self._check_in()

    async def seats(self) -> AsyncGenerator[Assignment, None]:
        """Our seat in each round that we are drawn for, until the tournament is over."""
        played = ""
        while seat := await self.next_seat(after=played):
            played = seat.match_id
            yield seat

    async def _check_in(self) -> None:
        try:
            await self.enter()
        except Refusal as refusal:
            if refusal.reason not in ("ENTRY_CLOSED", "TOURNAMENT_OVER"):
                raise
