"""Asks table, replay and the lobby as the caller, through their public APIs."""

from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from trickhall.api.game.v1.game_pb2 import Game
from trickhall.api.lobby.v1.play_pb2 import GetTimedSeatRequest
from trickhall.api.lobby.v1.play_pb2_grpc import PlayServiceStub
from trickhall.api.lobby.v1.token_pb2 import CheckTokenRequest
from trickhall.api.lobby.v1.token_pb2_grpc import TokenServiceStub
from trickhall.api.replay.v1.replay_pb2 import (
    GetMatchRequest,
    ListMatchesRequest,
    Match,
    MatchFilter,
)
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.table.v1.table_pb2 import GetViewRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.api.table.v1.view_pb2 import View
from trickhall.client.connection import Connection, FixedToken
from trickhall.runtime.host import Host
from trickhall.runtime.rpc import Call
from trickhall.wire.refusal import Refusal, try_again

ANSWER_SECONDS = 10.0


class Peers:
    def __init__(self, host: Host) -> None:
        self._connections: dict[str, Connection] = {}
        for service in ("table", "replay", "lobby"):
            # Bots play without them, so a missing address only refuses the calls that need it.
            if address := host.address_of(service):
                # The caller's own client does the retrying.
                self._connections[service] = Connection(address, patience=0, spread=True)
                host.cleanup.push_async_callback(self._connections[service].close)

    async def view(self, call: Call, match_id: str) -> View:
        table = TableServiceStub(self._channel("table", call))
        with _asking("table"):
            answer = await table.GetView(GetViewRequest(match_id=match_id), timeout=ANSWER_SECONDS)
        return answer.update.view

    async def ended_match(self, call: Call, match_id: str) -> Match:
        replay = ReplayServiceStub(self._channel("replay", call))
        request = GetMatchRequest(match_id=match_id, with_log=True)
        with _asking("replay"):
            return (await replay.GetMatch(request, timeout=ANSWER_SECONDS)).match

    async def latest_matches(self, call: Call, game: Game.ValueType, count: int) -> list[Match]:
        replay = ReplayServiceStub(self._channel("replay", call))
        own = MatchFilter(player_id=str(call.player_id), game=game)
        request = ListMatchesRequest(filter=own, page_size=count)
        with _asking("replay"):
            return list((await replay.ListMatches(request, timeout=ANSWER_SECONDS)).matches)

    async def has_timed_seat(self, call: Call) -> bool:
        lobby = PlayServiceStub(self._channel("lobby", call))
        with _asking("the lobby"):
            return (await lobby.GetTimedSeat(GetTimedSeatRequest(), timeout=ANSWER_SECONDS)).seated

    async def check_token(self, call: Call) -> None:
        lobby = TokenServiceStub(self._channel("lobby", call))
        with _asking("the lobby"):
            await lobby.CheckToken(CheckTokenRequest(), timeout=ANSWER_SECONDS)

    def _channel(self, service: str, call: Call) -> grpc.aio.Channel:
        if service not in self._connections:
            problem = f"ai was started without TRICKHALL_{service.upper()}_ADDRESS"
            raise try_again(problem)
        token = str(call.metadata["authorization"]).split()[-1]
        return self._connections[service].channel_as(FixedToken(token))


@contextmanager
def _asking(peer: str) -> Iterator[None]:
    """A peer's own refusals are the caller's to see. Any other failure is an outage."""
    try:
        yield
    except Refusal as refusal:
        raise refusal if refusal.reason else try_again(f"{peer} is unavailable") from None
