"""Many streams on one socket, frame by frame."""

import asyncio
import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import WSCloseCode

from harness.tables import new_guest, start_table
from tests.runtime.contract import STREAMS, path_of
from trickhall.rules import Game, Rules
from trickhall.runtime import rpc
from trickhall.runtime.http import sockets, websocket
from trickhall.runtime.http.port import HttpPort
from trickhall.runtime.quotas import Quotas
from trickhall.runtime.revocations import Revocations
from trickhall.runtime.secrets import PUBLIC_KEYS
from trickhall.runtime.tokens import Role, Verifier
from trickhall.wire.frames import BINARY_PROTOCOL, JSON_PROTOCOL

WATCH = "trickhall.table.v1.TableService/Watch"
PLAY = "trickhall.table.v1.TableService/Play"
RULES = Rules(Game.TRICK_CALL, 2)


def connect(http, protocol=JSON_PROTOCOL, path="/socket/table", **options):
    return http.ws_connect(path, protocols=[protocol], **options)


async def ask(socket, number, method, token, request):
    await socket.send_json({"id": number, "open": method, "token": token})
    await socket.send_json({"id": number, "message": request})
    while (frame := await socket.receive_json())["id"] != number:
        pass
    return frame


async def test_a_handshake_needs_a_subprotocol_and_an_allowed_origin(http):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="400"):
        await connect(http, "chat")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await connect(http, origin="https://elsewhere.example")
    async with connect(http, BINARY_PROTOCOL) as socket:
        assert socket.protocol == BINARY_PROTOCOL


async def test_a_refusal_ends_only_its_own_stream(http, system):
    table = await start_table(system, RULES)
    token, match = table.people[0].token, {"matchId": table.id}
    async with connect(http) as socket:
        turn = (await ask(socket, 1, PLAY, token, {"join": match}))["message"]["update"]["view"]
        for number, (method, shown, request, reason) in enumerate(
            [
                (WATCH, "", match, "TOKEN_MISSING"),
                (WATCH, "\ud800", match, "TOKEN_INVALID"),
                (WATCH, token, {"nmae": 1}, "BAD_REQUEST"),
                (WATCH, token, {"afterVersion": [[]]}, "BAD_REQUEST"),
                ("nothing", token, {}, "NO_SUCH_METHOD"),
            ],
            start=2,
        ):
            assert (await ask(socket, number, method, shown, request))["end"]["reason"] == reason
        await socket.send_json({"id": 99, "cancel": True})
        await socket.send_json({"id": 99, "message": {}})
        command = {"id": "a", "turnId": turn["turn"]["id"], "move": turn["turn"]["legal"][0]}
        await socket.send_json({"id": 1, "message": {"command": command}})
        while "confirmation" not in (await socket.receive_json())["message"]:
            pass


async def test_a_call_is_a_stream_of_one_response(http):
    async with connect(http) as socket:
        method = "trickhall.lobby.v1.ProfileService/GetAvatars"
        assert (await ask(socket, 7, method, "", {"numbers": [1]}))["message"]
        assert await socket.receive_json() == {"id": 7, "end": {"code": "OK"}}


@pytest.mark.parametrize(
    ("protocol", "frames", "code"),
    [
        *(
            (JSON_PROTOCOL, [text], WSCloseCode.PROTOCOL_ERROR)
            for text in ("", "[]", '{"id": -1, "cancel": true}', '{"id": 1, "open": 5}', "[" * 9999)
        ),
        (JSON_PROTOCOL, [" " * 70_000], WSCloseCode.MESSAGE_TOO_BIG),
        (BINARY_PROTOCOL, ["\0"], WSCloseCode.PROTOCOL_ERROR),
        (BINARY_PROTOCOL, ["\3\0\0\0\1"], WSCloseCode.PROTOCOL_ERROR),
        (BINARY_PROTOCOL, ["\1\0\0\0\1{"], WSCloseCode.PROTOCOL_ERROR),
    ],
    ids=range(9),
)
async def test_what_is_no_frame_closes_the_socket(http, protocol, frames, code):
    async with connect(http, protocol) as socket:
        for frame in frames:
            await socket.send_bytes(frame.encode())
        assert (await socket.receive()).data == code


async def test_one_socket_has_only_so_many_streams(http, system):
    async with connect(http) as socket:
        for number in range(sockets.STREAMS_PER_SOCKET + 1):
            await socket.send_json(
                {"id": number, "open": WATCH, "token": system.token(Role.PLAYER)}
            )
        frame = await socket.receive_json()
        assert (frame["id"], frame["end"]["reason"]) == (number, "TOO_MANY_STREAMS")
        await socket.send_json({"id": 0, "open": WATCH})
        assert (await socket.receive()).data == WSCloseCode.PROTOCOL_ERROR


async def test_the_lobbys_socket_carries_voice_and_a_stop_closes_it(own_system):
    lobby = own_system.add("lobby", "table", web_streams_per_address=1)
    voice = own_system.add("voice")
    await asyncio.gather(lobby.start(), voice.start())
    token = (await new_guest(own_system)).token
    async with (
        aiohttp.ClientSession(f"http://{lobby.web_address}") as http,
        connect(http, path="/socket/lobby") as socket,
    ):
        rules = {"rules": {"game": "GAME_DEBERC"}}
        opened = await ask(socket, 1, "trickhall.lobby.v1.RoomService/OpenRoom", token, rules)
        table = {"tableId": opened["message"]["room"]["roomId"]}
        chat = await ask(socket, 2, "trickhall.voice.v1.ChatService/WatchChat", token, table)
        assert "message" in chat
        more = await ask(socket, 4, "trickhall.voice.v1.ChatService/WatchChat", "", table)
        assert more["end"]["reason"] == "TOO_MANY_STREAMS"
        other = await ask(socket, 3, "trickhall.replay.v1.ReplayService/ListMatches", token, {})
        assert other["end"]["reason"] == "SERVICE_OFF"
        assert (await http.get("/")).status == 404

        stopping = asyncio.create_task(lobby.stop())
        async for _ in socket:
            pass
        assert socket.close_code == WSCloseCode.SERVICE_RESTART
    assert await stopping == 0
    assert "Traceback" not in lobby.log


@pytest.fixture
def serving(system, monkeypatch):
    """The port in this process, around a `Watch` that knows nothing of limits."""
    monkeypatch.setenv("TRICKHALL_WEB_LISTEN", "127.0.0.1:0")
    monkeypatch.setenv("TRICKHALL_WEB_STALL_SECONDS", "0.1")

    @asynccontextmanager
    async def serving(watch):
        method = next(method for method in STREAMS if path_of(method) == f"/{WATCH}")
        verifier = Verifier(system.data.secrets / PUBLIC_KEYS)
        gate = rpc.Gate(verifier, Revocations(verifier), Quotas(10), lambda _: "", 0.05)
        port = HttpPort(None)
        servicer = SimpleNamespace(watch=rpc.rpc(Role.PLAYER)(watch))
        port.mount([rpc.Endpoint(method, servicer, gate)])
        await port.open()
        try:
            async with aiohttp.ClientSession(f"http://{port.address}") as http:
                yield http
        finally:
            await port.close(0.1)

    return serving


@pytest.mark.parametrize("by_socket", [True, False])
async def test_a_reader_that_stalls_is_ended(system, serving, by_socket):
    ended, token = asyncio.Event(), system.token(Role.PLAYER)

    async def flood(_request, _call):
        try:
            while True:
                yield bytes(100_000)
        finally:
            ended.set()

    async with serving(flood) as http:
        if by_socket:
            unread = await connect(http, BINARY_PROTOCOL)
            await unread.send_bytes(
                b"\1\0\0\0\1" + json.dumps({"open": WATCH, "token": token}).encode()
            )
            await unread.send_bytes(b"\0\0\0\0\1")
        else:
            headers = {"content-type": "application/grpc-web", "authorization": f"Bearer {token}"}
            unread = await http.post(f"/{WATCH}", data=bytes(5), headers=headers)
        await asyncio.wait_for(ended.wait(), 20)


async def idle(_request, _call):
    yield b""
    await asyncio.Future()


async def test_silence_and_idleness_close_a_socket(system, serving, monkeypatch):
    monkeypatch.setattr(websocket, "LOOK_SECONDS", 0.15)
    async with serving(idle) as http:
        async with connect(http, autoping=False) as deaf:
            await ask(deaf, 1, WATCH, system.token(Role.PLAYER), {})
            heard = [frame.type async for frame in deaf]
        assert aiohttp.WSMsgType.PING in heard
        assert heard.count(aiohttp.WSMsgType.TEXT) >= 1, "it had heartbeats meanwhile"

        async with http.ws_connect(f"/api/{WATCH}") as late:
            end = (await late.receive_json())["end"]
        assert (end["code"], end["reason"]) == ("UNAVAILABLE", "TRY_AGAIN")

        monkeypatch.setattr(sockets, "IDLE_SECONDS", 15)
        async with connect(http) as unused:
            assert (await unused.receive()).data == WSCloseCode.OK


async def test_a_stream_by_post_keeps_its_deadline(system, serving):
    headers = {
        "content-type": "application/connect+proto",
        "authorization": f"Bearer {system.token(Role.PLAYER)}",
        "connect-timeout-ms": "20",
    }
    async with serving(idle) as http, http.post(f"/{WATCH}", data=bytes(5), headers=headers) as r:
        assert b'"deadline_exceeded"' in await r.read()
