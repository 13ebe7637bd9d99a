"""A player's connection to a server: every public service, and the usual ways to a table."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any, Self

from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.game.v1.game_pb2 import Game, Rules
from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_NORMAL, BotLevel, TableSettings
from trickhall.api.game.v1.terms_pb2 import GameTerms
from trickhall.api.lobby.v1 import (
    challenge_pb2,
    daily_pb2,
    matchmaking_pb2,
    play_pb2,
    room_pb2,
    social_pb2,
)
from trickhall.api.lobby.v1.challenge_pb2 import Challenge
from trickhall.api.lobby.v1.challenge_pb2_grpc import ChallengeServiceStub
from trickhall.api.lobby.v1.daily_pb2 import Daily
from trickhall.api.lobby.v1.daily_pb2_grpc import DailyServiceStub
from trickhall.api.lobby.v1.matchmaking_pb2 import QueueStatus
from trickhall.api.lobby.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from trickhall.api.lobby.v1.play_pb2 import Assignment
from trickhall.api.lobby.v1.play_pb2_grpc import PlayServiceStub
from trickhall.api.lobby.v1.profile_pb2 import GetProfilesRequest, Profile
from trickhall.api.lobby.v1.profile_pb2_grpc import ProfileServiceStub
from trickhall.api.lobby.v1.room_pb2 import Room
from trickhall.api.lobby.v1.room_pb2_grpc import RoomServiceStub
from trickhall.api.lobby.v1.social_pb2_grpc import SocialServiceStub
from trickhall.api.lobby.v1.tournament_pb2 import CreateTournamentRequest, TournamentPlan
from trickhall.api.lobby.v1.tournament_pb2_grpc import TournamentServiceStub
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.api.replay.v1.replay_pb2 import (
    GetSharedReplayRequest,
    GetSharedReplayResponse,
    ShareMatchRequest,
    WithdrawShareRequest,
)
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.voice.v1.call_pb2_grpc import CallServiceStub
from trickhall.api.voice.v1.chat_pb2_grpc import ChatServiceStub
from trickhall.wire.paging import pages
from trickhall.wire.refusal import Refusal

from .account import AccountClient
from .call import Audio, Call
from .chat import Chat, table_id_of
from .connection import Connection, OpenChannel
from .match_stream import MatchStream
from .reopening import reopening
from .session import LoginStore
from .share_link import ShareLink
from .tournament import Tournament
from .waiting import awaits_host, seat_from_queue, seat_from_room

PROFILES_PER_CALL = 200
LEAVING_PATIENCE = 2.0


class Client(AccountClient):
    """Its stubs retry, fill in `request_id`, refresh tokens, and raise `Refusal`.

    async with Client("127.0.0.1:7420") as client:
        await client.sign_in_as_guest()
        async with client.play(await client.play_solo(rules)) as match:
            ...
    """

    def __init__(
        self,
        address: str,
        store: LoginStore | None = None,
        *,
        patience: float = 60.0,
        routes: Mapping[str, str] | None = None,
        ca_file: str | Path | None = None,
        device_name: str = "Python program",
        open_channel: OpenChannel | None = None,
    ) -> None:
        connection = Connection(
            address, patience=patience, routes=routes, ca_file=ca_file, open_channel=open_channel
        )
        super().__init__(connection, store or LoginStore(), device_name)

        channel = connection.channel
        self.profiles = ProfileServiceStub(channel)
        self.matches = PlayServiceStub(channel)
        self.daily = DailyServiceStub(channel)
        self.challenges = ChallengeServiceStub(channel)
        self.rooms = RoomServiceStub(channel)
        self.matchmaking = MatchmakingServiceStub(channel)
        self.social = SocialServiceStub(channel)
        self.tournaments = TournamentServiceStub(channel)
        self.advice = AdviceServiceStub(channel)
        self.replay = ReplayServiceStub(channel)
        self.ranking = RankingServiceStub(channel)
        self.chats = ChatServiceStub(channel)
        self.calls = CallServiceStub(channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.connection.close()

    async def get_profiles(self, player_ids: Iterable[str]) -> dict[str, Profile]:
        """Names and avatars by id. Empty ids, such as bots', are skipped."""
        return await get_profiles(self.connection, player_ids)

    async def list_games(self) -> list[GameTerms]:
        """The games that this server plays, with their house rules. It needs no login."""
        return list((await self.matches.ListGames(play_pb2.ListGamesRequest())).games)

    async def play_solo(
        self,
        rules: Rules,
        level: BotLevel.ValueType = BOT_LEVEL_NORMAL,
        settings: TableSettings | None = None,
    ) -> Assignment:
        request = play_pb2.PlaySoloRequest(rules=rules, bot_level=level, settings=settings)
        return (await self.matches.PlaySolo(request)).assignment

    async def retry(
        self, match_id: str, deal: int, position: int, settings: TableSettings | None = None
    ) -> Assignment:
        """A solo match from that move of an ended one. Both count from 0, as in a review."""
        request = play_pb2.RetryMatchRequest(
            match_id=match_id, deal=deal, position=position, settings=settings
        )
        return (await self.matches.RetryMatch(request)).assignment

    async def get_daily(self, game: Game.ValueType, day: str = "") -> Daily:
        """A day of a game's contest, with our part in it. By default, the one to play."""
        return (await self.daily.GetDaily(daily_pb2.GetDailyRequest(game=game, day=day))).daily

    async def play_daily(
        self, game: Game.ValueType, day: str = "", settings: TableSettings | None = None
    ) -> Assignment:
        """Enters the contest, and gives our match in progress or else our next."""
        request = daily_pb2.PlayDailyRequest(game=game, day=day, settings=settings)
        return (await self.daily.PlayDaily(request)).assignment

    async def send_challenge(self, match_id: str) -> Challenge:
        """Whoever has its `code` may play the cards of our finished match against bots."""
        request = challenge_pb2.CreateChallengeRequest(match_id=match_id)
        return (await self.challenges.CreateChallenge(request)).challenge

    async def get_challenge(self, code: str) -> Challenge:
        request = challenge_pb2.GetChallengeRequest(code=code)
        return (await self.challenges.GetChallenge(request)).challenge

    async def play_challenge(self, code: str, settings: TableSettings | None = None) -> Assignment:
        request = challenge_pb2.PlayChallengeRequest(code=code, settings=settings)
        return (await self.challenges.PlayChallenge(request)).assignment

    async def matches_in_progress(self) -> list[Assignment]:
        listed = pages(self.matches.ListMatches, play_pb2.ListMatchesRequest())
        return [assignment async for page in listed for assignment in page.assignments]

    async def share_match(self, match_id: str) -> ShareLink:
        """A link to one of our ended matches, at our seat. The same one, until it is withdrawn."""
        share = (await self.replay.ShareMatch(ShareMatchRequest(match_id=match_id))).share
        return ShareLink(share.code, share.seat)

    async def withdraw_share(self, link: ShareLink) -> None:
        await self.replay.WithdrawShare(WithdrawShareRequest(code=link.code))

    async def open_share(self, link: ShareLink) -> GetSharedReplayResponse:
        """The match and its steps, as far as the link shows them. It needs no login."""
        request = GetSharedReplayRequest(code=link.code, seat=link.seat)
        answer: GetSharedReplayResponse = await self.replay.GetSharedReplay(request)
        return answer

    def play(self, assignment: Assignment) -> MatchStream:
        return MatchStream(self.connection, assignment.match_id, assignment.ticket)

    def watch(self, match_id: str) -> MatchStream:
        return MatchStream(self.connection, match_id, watch=True)

    def chat(self, table: Room | Assignment | str) -> Chat:
        return Chat(self.connection, table_id_of(table))

    def call(self, table: Room | Assignment | str, audio: Audio) -> Call:
        """Entering it, with `async with`, joins the table's voice call."""
        return Call(self.connection, table_id_of(table), audio)

    async def open_room(
        self, rules: Rules, settings: TableSettings | None = None, *, public: bool = False
    ) -> Room:
        request = room_pb2.OpenRoomRequest(rules=rules, settings=settings, public=public)
        return (await self.rooms.OpenRoom(request)).room

    async def join_room(
        self, code: str, seat: int | None = None, *, look_first: bool = False
    ) -> Room:
        """With `look_first`, unusual terms leave us unready until we `agree` to them."""
        request = room_pb2.JoinRoomRequest(code=code, seat=seat, look_first=look_first)
        return (await self.rooms.JoinRoom(request)).room

    async def start_room(
        self, room_id: str, fill_with_bots: BotLevel.ValueType | None = None
    ) -> Assignment:
        request = room_pb2.StartRoomRequest(room_id=room_id, fill_with_bots=fill_with_bots)
        return (await self.rooms.StartRoom(request)).assignment

    async def watch_room(self, room_id: str) -> AsyncGenerator[Room, None]:
        """The room now and after each change. Raises ROOM_NOT_FOUND once we are out of it."""
        request = room_pb2.WatchRoomRequest(room_id=room_id)
        async with aclosing(self._reopening(RoomServiceStub, "WatchRoom", request)) as answers:
            async for answer in answers:
                yield answer.room

    async def agree(self, room: Room) -> Room:
        """Says that we are ready to play on the terms in `room`, or raises TERMS_CHANGED."""
        request = room_pb2.AgreeRequest(
            room_id=room.room_id, terms=room.terms, match_id=room.match_id
        )
        return (await self.rooms.Agree(request)).room

    async def wait_for_start(self, room_id: str, after: str = "") -> Assignment:
        """Waits until the room is playing a match, other than the one with the id `after`.

        Raises TERMS_CHANGED or SEATED_ELSEWHERE if we must `agree` again first.
        """
        async with aclosing(self.watch_room(room_id)) as rooms:
            while not (seat := seat_from_room(await anext(rooms), self.player_id, after)):
                pass
            return seat

    async def rematch(self, played: Assignment) -> Assignment:
        """Asks for another match on the same terms, and waits for the others to do so.

        Raises as `wait_for_start` does, and for the host NOT_READY if someone new sits down.
        """
        request = room_pb2.RematchRequest(room_id=played.room_id, match_id=played.match_id)
        room = (await self.rooms.Rematch(request)).room
        async with aclosing(self.watch_room(played.room_id)) as rooms:
            while not (seat := seat_from_room(room, self.player_id, played.match_id)):
                room = await anext(rooms)
                if room.host_id == self.player_id and awaits_host(room, played):
                    room = (await self.rooms.Rematch(request)).room
            return seat

    async def find_match(
        self,
        rules: Rules,
        *,
        decline_bots: bool = False,
        partner_id: str = "",
        on_status: Callable[[QueueStatus], object] = lambda _: None,
    ) -> Assignment:
        """Queues for a rated table and waits for it. Cancelling this leaves the queue."""
        request = matchmaking_pb2.JoinQueueRequest(
            rules=rules, decline_bots=decline_bots, partner_id=partner_id
        )
        joining = asyncio.ensure_future(self.matchmaking.JoinQueue(request))
        try:
            await asyncio.shield(joining)
            return await self.wait_for_match(on_status)
        except asyncio.CancelledError:
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(LEAVING_PATIENCE):
                    # Given up on its way, the join could still land after the leave.
                    await asyncio.gather(joining, return_exceptions=True)
                    await self.matchmaking.LeaveQueue(matchmaking_pb2.LeaveQueueRequest())
            raise

    async def wait_for_match(
        self, on_status: Callable[[QueueStatus], object] = lambda _: None, *, after: str = ""
    ) -> Assignment:
        """Waits in the queue. Raises NOT_QUEUED if the ticket is cancelled or lapses.

        `after` is the id of a match that was called off, which sends the ticket back.
        """
        request = matchmaking_pb2.WatchQueueRequest()
        async with aclosing(self._reopening(MatchmakingServiceStub, "WatchQueue", request)) as news:
            while True:
                status: QueueStatus = (await anext(news)).status
                if not after or status.assignment.match_id != after:
                    on_status(status)
                    if seat := seat_from_queue(status):
                        return seat

    async def create_tournament(self, plan: TournamentPlan) -> Tournament:
        """We are its organiser, and have not entered it."""
        made = await self.tournaments.CreateTournament(CreateTournamentRequest(plan=plan))
        return self.tournament(made.heading.code)

    def tournament(self, code: str) -> Tournament:
        """By its code or link; or by its id, if it is public or we are in it."""
        return Tournament(self.connection, code)

    def notifications(self) -> AsyncGenerator[social_pb2.WatchNotificationsResponse, None]:
        """Contacts, invitations, the queue and matches in progress, now and as they change."""
        request = social_pb2.WatchNotificationsRequest()
        return self._reopening(SocialServiceStub, "WatchNotifications", request)

    def _reopening(
        self, stub: type[Any], method: str, request: object
    ) -> AsyncGenerator[Any, None]:
        open_stream = getattr(stub(self.connection.plain_channel("lobby")), method)
        return reopening(self.connection, lambda metadata: open_stream(request, metadata=metadata))


async def get_profiles(connection: Connection, player_ids: Iterable[str]) -> dict[str, Profile]:
    profiles = ProfileServiceStub(connection.channel)
    ids = list(dict.fromkeys(filter(None, player_ids)))
    found: list[Profile] = []
    for start in range(0, len(ids), PROFILES_PER_CALL):
        request = GetProfilesRequest(player_ids=ids[start : start + PROFILES_PER_CALL])
        found += (await profiles.GetProfiles(request)).profiles
    return dict(zip(ids, found, strict=True))
