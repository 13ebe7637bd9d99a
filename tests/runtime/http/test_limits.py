"""A crowd behind one address is served, and no one client can use the port up."""

import asyncio
import socket
from contextlib import AsyncExitStack, suppress

import aiohttp
import pytest

from harness.system import eventually
from harness.tables import start_table
from trickhall.files import raise_open_file_limit
from trickhall.rules import Game, Rules
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.http import connections
from trickhall.runtime.http.connections import MOST_INPUT, OWN_INPUT, Server, speaker_of
from trickhall.runtime.http.websocket import Outbox, WebSocket

API = "/api/trickhall"
GET = b"GET / HTTP/1.1\r\nHost: a\r\n\r\n"
PAGE = bytes(16 << 20)


@pytest.fixture
async def serving():
    """Starts the HTTP server alone, with one large page, and gives a way to connect to it."""

    async def page(request):
        if request.path == "/socket":
            WebSocket(speaker_of(request).line, Outbox()).take_over(request, None)
        return aiohttp.web.Response(body=PAGE if request.path == "/" else b"")

    async def serving(trusted="", most=100):
        server = Server(page, ProxySettings(trusted_proxies=trusted), most, stall_seconds=1)
        listener = await asyncio.get_running_loop().create_server(server.new_line, "127.0.0.1")
        stack.push_async_callback(server.shutdown, 0.1)
        stack.callback(listener.close)

        async def connect(data):
            reader, writer = await asyncio.open_connection(*listener.sockets[0].getsockname())
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
            stack.callback(lambda: writer.transport.abort())
            writer.write(data)
            return reader, writer

        return server, connect

    async with AsyncExitStack() as stack:
        yield serving


async def is_answered(reader):
    with suppress(ConnectionError):
        return bool(await reader.read(1))
    return False


async def test_a_reader_that_stalls_is_dropped(serving):
    server, connect = await serving()
    reader, _ = await connect(GET)
    assert await is_answered(reader)
    await eventually(lambda: not server.connections)


async def test_a_slow_reader_is_served_to_the_end(serving):
    _, connect = await serving()
    reader, _ = await connect(GET)
    await reader.readuntil(b"\r\n\r\n")
    for _ in range(64):
        assert await reader.readexactly(len(PAGE) // 64)
        await asyncio.sleep(0.04)


@pytest.mark.parametrize("extra", [b"", b"Connection: upgrade\r\nUpgrade: websocket\r\n"])
async def test_one_write_buys_one_answer(serving, extra):
    _, connect = await serving()
    reader, _ = await connect((GET.replace(b"/ ", b"/small ")[:-2] + extra + b"\r\n") * 100)
    assert (await reader.read()).count(b"200 OK") == 1


@pytest.mark.parametrize(("trusted", "served"), [("", 4), ("127.0.0.1", 6)])
async def test_only_a_gateway_may_have_all_the_connections(serving, trusted, served):
    _, connect = await serving(trusted, most=6)
    small = GET.replace(b"/ ", b"/small ")
    clients = [await connect(small) for _ in range(8)]
    assert sum([await is_answered(reader) for reader, _ in clients]) == served
    clients[0][1].close()

    async def is_served():
        return await is_answered((await connect(small))[0])

    await eventually(is_served)


async def test_unfinished_requests_share_a_pool_and_small_ones_need_none(serving, monkeypatch):
    monkeypatch.setattr(connections, "POOLED_INPUT", pool := 2 * MOST_INPUT)
    monkeypatch.setattr(connections, "PARTING_SECONDS", 0)
    server, connect = await serving()
    unfinished = GET[:-2] + b"A: %s\r\n" % (b"a" * 8000) * 10
    hoarders = [await connect(unfinished) for _ in range(20)]
    reader, _ = await connect(GET.replace(b"/ ", b"/small "))
    assert await is_answered(reader)
    await eventually(lambda: len(server.connections) <= 1 + pool // (len(unfinished) - OWN_INPUT))
    for _, writer in hoarders:
        writer.close()
    await eventually(lambda: server.pooled_input == pool)


async def test_control_frames_do_not_pay_for_an_unfinished_message(serving):
    server, connect = await serving()
    upgrade = b"Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Key: a\r\n\r\n"
    reader, writer = await connect(GET.replace(b"/ ", b"/socket ")[:-2] + upgrade)
    await reader.readuntil(b"\r\n\r\n")
    pool, pong, ping = server.pooled_input, b"\x8a\0", b"\x89\0"

    writer.write(b"\x02\x7e" + (60_000).to_bytes(2) + bytes(60_000) + pong * 9000 + ping)

    assert await reader.readexactly(2) == pong
    assert pool - server.pooled_input >= 60_000 - OWN_INPUT


async def test_a_connection_may_carry_any_amount_in_time(http):
    for _ in range(5):
        async with http.post(f"{API}.lobby.v1.ProfileService/GetAvatars", data=" " * 60_000) as r:
            assert r.status == 200
    async with http.post(f"{API}.lobby.v1.ProfileService/GetAvatars", data=" " * 900_000) as r:
        assert "65536 bytes" in (await r.json())["message"]


async def test_a_socket_may_carry_any_amount_in_time(http, system):
    table = await start_table(system, Rules(Game.TRICK_CALL, 2), 1)
    async with http.ws_connect(f"{API}.table.v1.TableService/Play") as opened:
        await opened.send_json({"token": table.people[0].token})
        await opened.send_json({"join": {"matchId": table.id}})
        for number in range(5):
            await opened.send_str(f'{{"command": {{"id": "{number}"}}}}'.ljust(60_000))
            while "refusal" not in (await opened.receive_json())["message"]:
                pass


@pytest.mark.long
async def test_a_school_of_a_thousand_browsers_behind_one_address(own_system):
    """Each is a new guest at a table of their own, with a socket for each of three streams."""
    raise_open_file_limit()
    await own_system.start(trusted_proxies="192.0.2.1")
    arriving = asyncio.Semaphore(25)
    unlimited = aiohttp.TCPConnector(limit=0)

    async def call(name, request, token=""):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        async with http.post(f"{API}.lobby.v1.{name}", json=request, headers=headers) as response:
            assert response.status == 200, await response.text()
            return await response.json()

    async def stream(name, request, token):
        opened = await http.ws_connect(f"{API}.{name}")
        await opened.send_json({"token": token})
        await opened.send_json(request)
        assert "message" in (first := await opened.receive_json()), first
        return asyncio.create_task(listen(opened))

    async def listen(opened):
        async for _ in opened:
            pass

    async def pupil():
        async with arriving:
            token = (await call("AccountService/SignInAsGuest", {}))["login"]["accessToken"]
            opened = await call("RoomService/OpenRoom", {"rules": {"game": "GAME_DEBERC"}}, token)
            room = {"roomId": opened["room"]["roomId"]}
            return [
                await stream("lobby.v1.SocialService/WatchNotifications", {}, token),
                await stream("lobby.v1.RoomService/WatchRoom", room, token),
                await stream("voice.v1.ChatService/WatchChat", {"tableId": room["roomId"]}, token),
            ]

    async with aiohttp.ClientSession(own_system.url, connector=unlimited) as http:
        school = await asyncio.gather(*(pupil() for _ in range(1000)))
        listening = [task for tasks in school for task in tasks if not task.done()]
        assert len(listening) == 3000
        for task in listening:
            task.cancel()
