"""What a client may count on, whichever transport it takes."""

import asyncio
import random
from types import SimpleNamespace

import pytest
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode

from harness.roads import ROADS, TWO_WAY, road_to
from harness.secrecy import leaks
from harness.system import Process, eventually
from harness.tables import start_table, stored_commits, until
from tests.runtime.contract import METHODS, path_of
from trickhall.api.lobby.v1 import account_pb2, room_pb2, social_pb2
from trickhall.api.table.v1 import table_pb2
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.api.voice.v1.chat_pb2 import SendMessageRequest
from trickhall.client import Client, MatchStream, Refusal
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.public import is_public
from trickhall.wire.values import encode_rules

ONE_DEAL = Rules(Game.DEBERC, 2, 0)


@pytest.fixture(scope="module")
async def web_alone(system):
    """It serves no RPC itself, and passes them all on."""
    process = await Process(system, ("web",), {}).start()
    yield f"http://{process.web_address}"
    await process.kill()
    assert "Traceback" not in process.log


@pytest.fixture(params=["gRPC", *ROADS, "socket, passed on", "Connect, passed on"])
async def way(request, system, web_alone):
    name = request.param.removesuffix(", passed on")
    logged = len(system.processes[0].log)
    async with road_to(system.url if name == request.param else web_alone, name) as open_channel:
        options = {"open_channel": open_channel, "patience": 0}
        async with Client(system.address, **options) as guest:
            await guest.sign_in_as_guest(operator_token=system.token(Role.OPERATOR))
            yield SimpleNamespace(
                name=name,
                guest=guest,
                connect=lambda token=None: system.connect(token, system.address, **options),
                only_watches=name not in TWO_WAY,
            )
    assert "Traceback" not in system.processes[0].log[logged:]


async def refusal_of(call):
    with pytest.raises(Refusal) as caught:
        await call
    return caught.value


async def test_a_match_is_played_and_nobody_is_told_too_much(system, way):
    table, chance = await start_table(system, ONE_DEAL, spectators=True), random.Random(1)

    async def follow(token, *, watch):
        updates = []
        async with MatchStream(way.connect(token), table.id, watch=watch) as match:
            async for update in match:
                updates.append(update)
                # The seven's short window may close first.
                if match.view.turn.legal and match.view.turn.HasField("seat"):
                    await match.act(chance.choice(match.view.turn.legal))
        assert match.view.result.places
        return updates

    *seats, spectator = await asyncio.gather(
        *(follow(person.token, watch=way.only_watches) for person in table.people),
        follow(system.token(Role.PLAYER), watch=True),
    )
    commits = await stored_commits(system, table.id)
    for seat, updates in (*enumerate(seats), (None, spectator)):
        assert [u.version for u in updates[-10:]] == [c.version for c in commits[-10:]]
        assert list(leaks(updates, commits, seat)) == []


async def test_a_command_takes_effect_once(system, way):
    table = await start_table(system, Rules(Game.TRICK_CALL, 2))
    connection = way.connect(table.people[0].token)
    async with MatchStream(connection, table.id, watch=True) as match:
        await until(match, lambda view: view.turn.legal)
    command = table_pb2.Command(id="a", turn_id=match.view.turn.id, move=match.view.turn.legal[0])
    act, request = TableServiceStub(connection.channel).Act, {"match_id": table.id}
    first, again = [await act(table_pb2.ActRequest(**request, command=command)) for _ in range(2)]
    assert first == again
    assert len(await stored_commits(system, table.id)) == first.confirmation.version
    command.id = "b"
    refusal = await refusal_of(act(table_pb2.ActRequest(**request, command=command)))
    assert refusal.reason == "STALE_TURN"


async def test_calls_and_streams_refuse_alike(system, way):
    table, player = await start_table(system, ONE_DEAL), system.token(Role.PLAYER)
    for token, match_id, code, reason in (
        (None, table.id, StatusCode.UNAUTHENTICATED, "TOKEN_MISSING"),
        ("a.b.c", table.id, StatusCode.UNAUTHENTICATED, "TOKEN_INVALID"),
        (system.token(Role.ANALYST), table.id, StatusCode.PERMISSION_DENIED, "ROLE_NOT_ALLOWED"),
        (player, "ї\0", StatusCode.INVALID_ARGUMENT, "BAD_REQUEST"),
        (player, table.id, StatusCode.PERMISSION_DENIED, "SPECTATORS_NOT_ALLOWED"),
    ):
        stub = TableServiceStub(way.connect(token).channel)
        call = await refusal_of(stub.GetView(table_pb2.GetViewRequest(match_id=match_id)))
        stream = await refusal_of(anext(stub.Watch(table_pb2.WatchRequest(match_id=match_id))))
        assert (call.code, call.reason) == (stream.code, stream.reason) == (code, reason)
        assert str(call) == str(stream) != ""


async def test_a_request_that_is_too_large_is_refused(way):
    refusal = await refusal_of(
        way.guest.rooms.JoinRoom(room_pb2.JoinRoomRequest(code="a" * 70_000))
    )
    assert refusal.code is StatusCode.RESOURCE_EXHAUSTED or "65536 bytes" in str(refusal)


async def test_a_rate_limit_says_how_long_to_wait(way):
    room = await way.guest.open_room(encode_rules(ONE_DEAL))
    with pytest.raises(Refusal) as caught:
        for number in range(30):
            request = SendMessageRequest(table_id=room.room_id, text=f"Hello {number}")
            await way.guest.chats.SendMessage(request)
    assert caught.value.reason == "RATE_LIMITED"
    assert 0 < caught.value.retry_after <= 10


async def test_a_players_streams_are_capped_and_one_that_is_cancelled_makes_room(system, way):
    tables = [await start_table(system, ONE_DEAL, 1, spectators=True) for _ in range(9)]
    token, held = system.token(Role.PLAYER), []
    stub = TableServiceStub(way.connect(token).channel)

    async def one_more():
        stream = stub.Watch(table_pb2.WatchRequest(match_id=tables[len(held) % 9].id))
        try:
            await anext(stream)
        except Refusal as refusal:
            assert refusal.reason == "TOO_MANY_STREAMS"
            return False
        held.append(stream)
        return True

    while await one_more():
        assert len(held) <= 32
    assert len(held) == 32
    await held.pop().aclose()
    await eventually(one_more)
    for stream in held:
        await stream.aclose()


async def test_signing_out_ends_the_logins_streams(way):
    login = way.guest.login
    stream = way.guest.social.WatchNotifications(social_pb2.WatchNotificationsRequest())
    await anext(stream)
    await way.guest.accounts.SignOut(account_pb2.SignOutRequest(refresh_token=login.refresh_token))
    with pytest.raises(Refusal) as caught:
        async for _ in stream:
            pass
    assert caught.value.reason in ("SESSION_ENDED", "TOKEN_INVALID")


async def test_only_grpc_reaches_what_is_not_public(system, way):
    if way.name == "gRPC":
        return
    connection = way.connect(system.token(Role.OPERATOR))
    private = [
        method
        for method in METHODS
        if not is_public(method.containing_service) or method.full_name.startswith("grpc.")
    ]
    assert len(private) > 30
    for method in private:
        path = path_of(method)
        request = GetMessageClass(method.input_type)()
        if method.server_streaming:
            call = anext(connection.unary_stream(path)(request))
        else:
            call = connection.unary_unary(path)(request)
        assert (await refusal_of(call)).reason == "NO_SUCH_METHOD", path
