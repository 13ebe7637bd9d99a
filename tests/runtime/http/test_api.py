"""The calls and sockets under /api/, as a script would use them."""

import asyncio
import random

import aiohttp
import pytest

from harness.system import eventually
from harness.tables import start_table
from trickhall.rules import Game, Rules
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.http.connections import Server
from trickhall.runtime.http.methods import public_methods
from trickhall.runtime.http.origins import Origins
from trickhall.runtime.http.router import Router
from trickhall.runtime.tokens import Role

GUEST = "/api/trickhall.lobby.v1.AccountService/SignInAsGuest"
ACCOUNT = "/api/trickhall.lobby.v1.AccountService/GetAccount"
PLAY = "/api/trickhall.table.v1.TableService/Play"
WATCH = "/api/trickhall.table.v1.TableService/Watch"
NOTIFICATIONS = "/api/trickhall.lobby.v1.SocialService/WatchNotifications"


async def post(http, path, body="", **headers):
    async with http.post(path, data=body, headers=headers) as response:
        return response.status, await response.json()


async def test_a_call_is_a_post_of_json(http):
    _, guest = await post(http, GUEST)
    status, answer = await post(
        http, ACCOUNT, authorization=f"Bearer {guest['login']['accessToken']}"
    )
    assert (status, answer) == (200, {"account": guest["account"]})
    assert answer["account"]["hasPassword"] is False


async def test_a_refusal_keeps_its_reason(http):
    status, refusal = await post(http, ACCOUNT)
    assert (status, refusal["code"], refusal["reason"]) == (401, "UNAUTHENTICATED", "TOKEN_MISSING")
    status, refusal = await post(http, ACCOUNT, authorization="Bearer пароль")
    assert (status, refusal["reason"]) == (401, "TOKEN_INVALID")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "JSON"),
        ('{"nmae": "x"}', "nmae"),
        ('{"name": 5}', "name"),
        ('{"name": "\\ud800"}', "surrogate"),
        ('{"\\ud800": 1}', "SignInAsGuestRequest"),
        (b'{"name": "\xff"}', "utf-8"),
        ("[1]", "SignInAsGuestRequest"),
        ("null", "SignInAsGuestRequest"),
        ("[" * 60_000, "recursion"),
        (" " * 70_000, "65536 bytes"),
    ],
    ids=range(10),
)
async def test_a_bad_body_is_refused_with_its_cause(http, body, cause):
    status, refusal = await post(http, GUEST, body)
    assert (status, refusal["reason"]) == (400, "BAD_REQUEST")
    assert cause in refusal["message"]


async def test_only_public_services_are_there(http, system):
    assert not [path for path in public_methods() if "Admin" in path or "Internal" in path]
    operator = f"Bearer {system.token(Role.OPERATOR)}"
    for path in (
        "/api/trickhall.table.v1.TableInternalService/ReadLog",
        "/api/trickhall.ranking.v1.RankingAdminService/GetStatus",
        "/api/grpc.health.v1.Health/Check",
    ):
        status, refusal = await post(http, path, authorization=operator)
        assert (status, refusal["reason"]) == (404, "NO_SUCH_METHOD")


async def test_another_site_may_not_call(http, system):
    assert (await post(http, GUEST, origin=system.url))[0] == 200
    status, refusal = await post(http, GUEST, origin="https://elsewhere.example")
    assert (status, refusal["reason"]) == (403, "ORIGIN_NOT_ALLOWED")
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.ws_connect(PLAY, origin="https://elsewhere.example")


@pytest.mark.parametrize(
    ("listening_on", "origin", "host", "allowed"),
    [
        ("127.0.0.1:7421", "http://localhost:7421", "localhost:7421", True),
        ("[::1]:7421", "http://[::1]:7421", "[::1]:7421", True),
        ("127.0.0.1:7421", "http://localhost:8000", "localhost:7421", False),
        ("127.0.0.1:7421", "http://rebound.example:7421", "rebound.example:7421", False),
        ("127.0.0.1:7421", "https://listed.example", "listed.example", True),
        ("127.0.0.1:7421", "https://proxied.example", "proxied.example", True),
        ("127.0.0.1:7421", "https://other.example", "proxied.example", False),
        ("0.0.0.0:7421", "https://cards.example", "cards.example", True),
        ("0.0.0.0:7421", "null", "cards.example", False),
    ],
)
def test_origins(listening_on, origin, host, allowed):
    assert Origins(["https://listed.example"], listening_on).allow(origin, host) is allowed


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("127.0.0.1", ["203.0.113.9"], "203.0.113.9"),
        ("198.51.100.1", ["203.0.113.9"], "198.51.100.1"),
        ("::ffff:127.0.0.1", ["192.0.2.1", "192.0.2.2, 203.0.113.9"], "203.0.113.9"),
        ("127.0.0.1", ["nonsense"], "127.0.0.1"),
    ],
)
def test_only_a_proxy_is_believed_about_its_client(peer, forwarded, client):
    assert ProxySettings().client_address(peer, forwarded) == client


async def test_the_page_is_locked_down_and_cached(http):
    async with http.get("/") as page:
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert "unsafe" not in page.headers["content-security-policy"]
        assert page.headers["content-encoding"] == "gzip"
    async with http.get("/", headers={"if-none-match": page.headers["etag"]}) as again:
        assert again.status == 304
    async with http.get("/service.py") as source:
        assert source.status == 404


async def test_a_match_is_played_over_a_websocket(http, system):
    table, chance = await start_table(system, Rules(Game.TRICK_CALL, 2), 1), random.Random(1)
    async with http.ws_connect(PLAY) as socket:
        await socket.send_json({"token": table.people[0].token})
        await socket.send_json({"join": {"matchId": table.id}})
        while "end" not in (frame := await socket.receive_json()):
            view = frame["message"].get("update", {}).get("view")
            if view and (turn := view["turn"])["legal"]:
                move = chance.choice(turn["legal"])
                command = {"id": str(turn["id"]), "turnId": turn["id"], "move": move}
                await socket.send_json({"command": command})
    assert frame == {"end": {"code": "OK"}}
    assert view["result"]["ending"] == "ENDING_FINISHED"


@pytest.mark.parametrize(
    ("frames", "reason"),
    [
        (["hello"], "BAD_REQUEST"),
        (['{"matchId": "x"}'], "BAD_REQUEST"),
        (["{}", "{}"], "TOKEN_MISSING"),
        (['{"token": "x"}', "{}"], "TOKEN_INVALID"),
    ],
)
async def test_a_stream_ends_with_its_refusal(http, frames, reason):
    async with http.ws_connect(WATCH) as socket:
        for frame in frames:
            await socket.send_str(frame)
        assert (await socket.receive_json())["end"]["reason"] == reason


async def test_an_oversized_frame_closes_the_socket(http):
    async with http.ws_connect(WATCH) as socket:
        await socket.send_str(" " * 70_000)
        assert (await socket.receive()).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


async def test_limits_follow_each_browser_through_a_gateway(own_system):
    origin = "https://app.example"
    own_system.add("lobby", "table", rate_limit_factor=0.0001)
    own_system.add("web", web_streams_per_address=1, web_origins=f"{origin.upper()}/, http://b")
    await asyncio.gather(*(process.start() for process in own_system.processes))
    one, other = ({"x-forwarded-for": f"203.0.113.{n}"} for n in (1, 2))
    async with aiohttp.ClientSession(own_system.url) as http:
        assert (await post(http, GUEST, **one))[0] == 200
        async with http.post(GUEST, headers=one | {"origin": origin}) as refused:
            assert refused.status == 429
            assert int(refused.headers["retry-after"]) > 0
            assert refused.headers["access-control-allow-origin"] == origin
        assert (await post(http, GUEST, **other))[0] == 200

        async def opens():
            try:
                return await http.ws_connect(NOTIFICATIONS, headers=one)
            except aiohttp.WSServerHandshakeError:
                return None

        first = await opens()
        assert await opens() is None
        await first.close()
        await (await eventually(opens)).close()

        status, refusal = await post(http, "/api/trickhall.ranking.v1.RankingService/GetCareer")
        assert (status, refusal["reason"]) == (501, "SERVICE_OFF")
        await own_system.processes[0].kill()
        status, refusal = await post(http, GUEST)
        assert (status, refusal["message"]) == (503, "the service did not answer")


async def test_a_long_forwarded_header_is_cut_at_the_end_that_nobody_vouches_for():
    made_up, seen = "198.51.100.1, " * 500, []
    headers = [("X-Forwarded-For", made_up), ("X-Forwarded-For", "203.0.113.7")]

    class Note:
        async def call(self, exchange):
            seen.append((exchange.metadata["x-forwarded-for"], proxies.address_of(exchange)))
            return b""

    methods, proxies = public_methods(), ProxySettings()
    methods[ACCOUNT.removeprefix("/api")].serving = Note()
    router = Router(methods, None, Origins([], "127.0.0.1:0"), proxies, 10)
    server = Server(router.serve, proxies, 10, 30)
    async with await asyncio.get_running_loop().create_server(server.new_line, "127.0.0.1") as port:
        url = f"http://127.0.0.1:{port.sockets[0].getsockname()[1]}{ACCOUNT}"
        async with aiohttp.request("POST", url, headers=headers) as response:
            assert response.status == 200

    ((kept, address),) = seen
    assert (len(kept), address) == (512, "203.0.113.7")
