"""Every streaming RPC in the descriptors is capped, has a heartbeat, and ends a stalled reader."""

import asyncio
import re
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

import grpc
import psutil
import pytest
from google.protobuf.message_factory import GetMessageClass

from harness.past_matches import append_to_log, past_match
from harness.system import empty_system, eventually
from tests.runtime.contract import STREAMS, path_of
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.client import Client, Refusal, TournamentPlan
from trickhall.client.connection import Connection, bearer
from trickhall.rules import Game, Rules
from trickhall.runtime import over_grpc, rpc
from trickhall.runtime.listening import bind, new_server
from trickhall.runtime.quotas import Quotas
from trickhall.runtime.revocations import Revocations
from trickhall.runtime.secrets import PUBLIC_KEYS
from trickhall.runtime.tokens import Role, Verifier
from trickhall.wire.values import encode_rules

BEAT = 0.05
BEAT_WITH_EMPTY_MESSAGES = (
    *("ExportData", "FollowResults", "WatchReview", "WatchSeatings", "WatchTournament"),
)
HOARD = 450
MEMORY_CAP = 64 << 20

every_stream = pytest.mark.parametrize("method", STREAMS, ids=lambda method: method.name)


@contextmanager
def opened(connection, method, token, request, count=1):
    """Streams that are read only if the test does so."""
    channel = connection.plain_channel("any")
    calls = [
        channel.unary_stream(path_of(method))(request, metadata=bearer(token)) for _ in range(count)
    ]
    try:
        yield calls
    finally:
        for call in calls:
            call.cancel()


async def refusal_of(call):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        async for _ in call:
            pass
    return Refusal.from_rpc_error(caught.value)


@asynccontextmanager
async def serving(system, method, handler, max_streams=100):
    """The runtime in this process, around a handler that knows nothing of limits."""
    name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
    servicer = SimpleNamespace(**{name: rpc.rpc(Role.PLAYER)(handler)})
    verifier = Verifier(system.data.secrets / PUBLIC_KEYS)
    gate = rpc.Gate(verifier, Revocations(verifier), Quotas(max_streams), lambda _: "", BEAT)
    server = new_server()
    over_grpc.mount(server, [rpc.Endpoint(method, servicer, gate)])
    address = bind(server, "listen", "127.0.0.1:0")
    await server.start()
    try:
        async with Connection(address) as connection:
            yield connection
    finally:
        await server.stop(None)


@every_stream
@pytest.mark.parametrize("writes_by_itself", [False, True])
async def test_a_reader_that_stalls_is_ended(system, method, writes_by_itself):
    ended = asyncio.Event()

    async def write(_request, call):
        try:
            while True:
                await call.exchange.write(bytes(100_000))
        finally:
            ended.set()

    async def generate(_request, _call):
        try:
            while True:
                yield bytes(100_000)
        finally:
            ended.set()

    async with serving(system, method, write if writes_by_itself else generate) as connection:
        with opened(connection, method, system.token(Role.PLAYER), b"") as (call,):
            await asyncio.wait_for(ended.wait(), 20)

            assert (await refusal_of(call)).reason == "TOO_SLOW"


@every_stream
async def test_many_players_together_meet_a_cap_and_each_end_makes_room(system, method):
    async def idle(_request, _call):
        yield b""
        await asyncio.Future()

    async with serving(system, method, idle, max_streams=5) as connection:
        held = []

        async def one_more():
            start = connection.plain_channel("any").unary_stream(path_of(method))
            call = start(b"", metadata=bearer(system.token(Role.PLAYER)))
            try:
                await call.read()
            except grpc.aio.AioRpcError as error:
                return Refusal.from_rpc_error(error)
            held.append(call)
            return None

        while not (refusal := await one_more()):
            assert len(held) <= 64
        assert (refusal.reason, refusal.retry_after) == ("TRY_AGAIN", 0.5)

        held.pop().cancel()

        async def has_room():
            return not await one_more()

        assert await eventually(has_room)


async def test_a_call_whose_request_never_comes_is_counted_and_then_ended(system, monkeypatch):
    monkeypatch.setattr(rpc, "REQUEST_SECONDS", 2)
    service = next(stream for stream in STREAMS if stream.name == "Play").containing_service
    method, metadata = service.methods_by_name["Act"], bearer(system.token(Role.PLAYER))

    async with serving(system, method, lambda *_: None) as connection:
        start = connection.plain_channel("any").stream_stream(path_of(method))
        refusals = await asyncio.gather(*(refusal_of(start(metadata=metadata)) for _ in range(300)))

    assert {refusal.reason for refusal in refusals} == {"TRY_AGAIN", "RATE_LIMITED"}


@pytest.fixture(scope="module")
async def beating(postgres, tmp_path_factory):
    """A real server whose heartbeats are quick, and whose rate limits do not get in first."""
    async with empty_system(tmp_path_factory.mktemp("beating"), postgres) as system:
        await system.start(
            stream_heartbeat_seconds=0.2, heartbeat_seconds=0.2, rate_limit_factor=1000
        )
        yield system


@asynccontextmanager
async def regular(system, method):
    """A player with a room and a match, and the token and request that open the stream."""
    rules = encode_rules(Rules(Game.TRICK_CALL, 4))
    async with Client(system.address) as player:
        await player.sign_in_as_guest()
        token = await player.connection.credentials.token()
        match_id = (await player.play_solo(rules)).match_id
        room_id = (await player.open_room(rules)).room_id
        # A new stream that needs more than an empty request adds it here.
        fields = {
            "Play": {"join": {"match_id": match_id}},
            "Watch": {"match_id": match_id} if "table" in method.full_name else {},
            "WatchRoom": {"room_id": room_id},
            "WatchChat": {"table_id": room_id},
            "JoinCall": {"table_id": room_id, "session_id": "one session"},
            "ServerReflectionInfo": {"list_services": ""},
        }.get(method.name, {})
        if method.name == "WatchTournament":
            fields["tournament"] = (
                await player.create_tournament(TournamentPlan(rules=rules))
            ).code
        if method.name == "WatchReview":
            entry = past_match(Rules(Game.TRICK_CALL, 2, most_cards=2), [player.player_id])
            (fields["match_id"],) = await append_to_log(system, [entry])
        if method.name == "FollowResults":
            token = system.token(Role.ANALYST)
        if method.containing_service.name.endswith("InternalService"):
            token = system.token(Role.VOICE)
        yield player, token, GetMessageClass(method.input_type)(**fields).SerializeToString()


@every_stream
async def test_an_idle_stream_has_a_heartbeat_that_tells_nothing_new(beating, method):
    async with regular(beating, method) as (player, token, request):
        with opened(player.connection, method, token, request) as (call,):
            heard = []
            async with asyncio.timeout(30):
                async for data in call:
                    message = GetMessageClass(method.output_type).FromString(data)
                    if message in heard:
                        break
                    heard.append(message)
                else:
                    return  # It has said all that it has to, and so is never idle.

    # Released clients of any other stream would take an empty message for news.
    assert message.ListFields() or method.name in BEAT_WITH_EMPTY_MESSAGES


async def test_the_sdk_leaves_heartbeats_out(beating):
    async with Client(beating.address) as host, Client(beating.address) as guest:
        await asyncio.gather(host.sign_in_as_guest(), guest.sign_in_as_guest())
        room = await host.open_room(encode_rules(Rules(Game.TRICK_CALL, 4)))
        rooms = host.watch_room(room.room_id)
        before = await anext(rooms)
        await asyncio.sleep(0.7)
        await guest.join_room(room.code)

        assert await anext(rooms) != before
        await rooms.aclose()


@pytest.mark.long
@every_stream
async def test_one_caller_who_hoards_unread_streams_is_refused_within_a_cap_on_memory(
    beating, method
):
    server = psutil.Process(beating.processes[0].pid)
    async with regular(beating, method) as (player, token, request):
        if method.name.startswith("Export"):
            rules = Rules(Game.DEBERC, 4, 501)
            past = [past_match(rules, [player.player_id]) for _ in range(130)]
            last = GetMatchRequest(match_id=(await append_to_log(beating, past))[-1])
            await player.replay.GetMatch(last)
        before = server.memory_info().rss
        channel = player.connection.plain_channel("any")
        calls = [
            channel.stream_stream(path_of(method))(metadata=bearer(token)) for _ in range(HOARD)
        ]
        async with asyncio.timeout(30):
            await eventually(lambda: sum(call.done() for call in calls) >= HOARD - 256)
            refused = next(call for call in calls if call.done())
            for call in calls:
                if not call.done():
                    await asyncio.gather(call.write(request), return_exceptions=True)
            await asyncio.sleep(0.3)
            grown = server.memory_info().rss - before
            assert (await refusal_of(refused)).reason == "TOO_MANY_STREAMS"
        for call in calls:
            call.cancel()

    assert grown < MEMORY_CAP
    assert "Traceback" not in beating.processes[0].log
