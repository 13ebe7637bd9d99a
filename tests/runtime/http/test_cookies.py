"""The cookies that hold a browser's login, under a network that loses, delays and repeats."""

import random
import secrets
from http.cookies import SimpleCookie

import aiohttp
import pytest

ACCOUNTS = "trickhall.lobby.v1.AccountService"


class Jar:
    """A browser's cookies. A request takes them when it is made, and may arrive much later."""

    def __init__(self, http, origin):
        self.http, self.origin, self.cookies = http, origin, {}

    def request(self, name, body=None, **headers):
        cookie = "; ".join(f"{name}={token}" for name, token in self.cookies.items())
        return name, body or {}, {"origin": self.origin, "cookie": cookie} | headers

    def refresh(self, key="", challenge=""):
        body = {"key": key, "challenge": challenge, "requestId": secrets.token_hex()}
        return self.request("Refresh", body)

    async def deliver(self, request, door="browser"):
        name, body, headers = request
        sent = {name: value for name, value in headers.items() if value}
        async with self.http.post(f"/{door}/{ACCOUNTS}/{name}", json=body, headers=sent) as answer:
            return await answer.json(), answer.headers.getall("set-cookie", [])

    def receive(self, response):
        answer, lines = response
        for line in lines:
            for name, cookie in SimpleCookie(line).items():
                self.cookies.pop(name, None)
                if cookie["max-age"] != "0":
                    self.cookies[name] = cookie.value
        return answer

    async def call(self, *request, **headers):
        return self.receive(await self.deliver(self.request(*request, **headers)))

    async def refreshed(self, key=""):
        answer = {"challenge": ""}
        while "challenge" in answer and "login" not in answer:
            answer = self.receive(await self.deliver(self.refresh(key, answer["challenge"])))
        return answer


@pytest.fixture
async def new_jar(system):
    async with aiohttp.ClientSession(system.url, cookie_jar=aiohttp.DummyCookieJar()) as http:
        yield lambda origin=system.url: Jar(http, origin)


async def test_a_page_is_never_given_its_refresh_token(new_jar):
    jar = new_jar()
    guest, (cookie,) = await jar.deliver(jar.request("SignInAsGuest"))
    assert "refreshToken" not in guest["login"]
    assert cookie.endswith("; Max-Age=34560000; Path=/; HttpOnly; SameSite=Strict")
    jar.receive((guest, [cookie]))
    login = (await jar.refreshed())["login"]
    assert (login["playerId"], "refreshToken" in login) == (guest["login"]["playerId"], False)

    answer, cookies = await jar.deliver(jar.request("Refresh"), door="api")
    assert (answer["reason"], cookies) == ("SESSION_ENDED", [])
    guest, cookies = await jar.deliver(jar.request("SignInAsGuest"), door="api")
    assert guest["login"]["refreshToken"] and not cookies


async def test_behind_a_gateway_with_tls_the_cookie_is_secure_with_no_setting(new_jar):
    jar = new_jar("https://play.example")
    _, (cookie,) = await jar.deliver(jar.request("SignInAsGuest", host="play.example"))
    assert cookie.startswith("__Host-trickhall.") and cookie.endswith("; Secure")


@pytest.mark.parametrize("origin", ["", "null", "https://elsewhere.example", "http://127.0.0.1:1"])
async def test_only_our_own_pages_may_use_the_cookie(new_jar, origin):
    jar = new_jar()
    await jar.call("SignInAsGuest")
    for name in ("Refresh", "SignOut", "SignInAsGuest"):
        assert (await jar.call(name, origin=origin))["reason"] == "ORIGIN_NOT_ALLOWED"
    assert "login" in await jar.refreshed()


async def test_an_ended_login_is_not_mistaken_for_none(new_jar):
    jar = new_jar()
    assert (await jar.refreshed())["reason"] == "NO_LOGIN"
    await jar.call("SignInAsGuest")
    await jar.deliver(jar.request("SignOut"))
    for _ in range(2):
        assert (await jar.refreshed())["reason"] == "SESSION_ENDED"
    await jar.call("SignOut")
    assert not jar.cookies


async def test_a_guest_whose_answer_comes_late_displaces_nobody(new_jar):
    jar = new_jar()
    late = jar.request("SignInAsGuest")
    mine = (await jar.call("SignInAsGuest"))["login"]
    jar.receive(await jar.deliver(late))
    for key in (mine["key"], ""):
        assert (await jar.refreshed(key))["login"]["playerId"] == mine["playerId"]


@pytest.mark.parametrize("seed", range(8))
async def test_no_order_of_refreshes_loses_a_login_and_a_thief_is_still_caught(new_jar, seed):
    chance, jar, thief = random.Random(seed), new_jar(), new_jar()
    login = (await jar.call("SignInAsGuest"))["login"]
    requests, responses = [], []
    for _ in range(100):
        step = chance.choice(["ask", "arrive", "arrive", "answer", "answer"])
        if step == "ask":
            requests.append(jar.refresh(login["key"]))
        elif step == "arrive" and requests:
            request = requests.pop(chance.randrange(len(requests)))
            if chance.random() < 0.25:
                requests.append(request)
            response = await jar.deliver(request)
            assert "reason" not in response[0]
            if chance.random() < 0.8:
                responses.append(response)
        elif step == "answer" and responses:
            answer = jar.receive(responses.pop(chance.randrange(len(responses))))
            if answer["challenge"]:
                requests.append(jar.refresh(login["key"], answer["challenge"]))
    assert (await jar.refreshed())["login"]["playerId"] == login["playerId"]
    assert len(jar.cookies) == 1

    thief.cookies = dict(jar.cookies)
    ahead, behind = chance.sample([jar, thief], 2)
    for _ in range(2):
        assert "login" in await ahead.refreshed()
    for holder in (behind, ahead):
        assert (await holder.refreshed())["reason"] == "SESSION_ENDED"
