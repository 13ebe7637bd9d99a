"""Players who come by HTTP, and make the calls that the browser client makes."""

import asyncio
import itertools
import random
from contextlib import asynccontextmanager
from ipaddress import ip_address

import aiohttp

from harness.gateway import owner_of

_addresses = (str(ip_address("198.18.0.1") + number) for number in itertools.count())


class Browser:
    """Each is forwarded for an address of its own, as by a gateway."""

    def __init__(self, http, sites, tasks):
        self.moves = 0
        """Made at their table, by anyone."""
        self.token = ""
        self._http = http
        self._sites = sites
        self._tasks = tasks
        self._headers = {"x-forwarded-for": next(_addresses)}

    async def call(self, method, **request):
        headers = self._headers | {"authorization": self.token and f"Bearer {self.token}"}
        async with self._http.post(self._url(method), json=request, headers=headers) as got:
            assert got.ok, f"{method}: {await got.text()}"
            return await got.json()

    async def sign_in(self):
        login = (await self.call("lobby.v1.AccountService/SignInAsGuest"))["login"]
        self.token = login["accessToken"]
        await self.listen("lobby.v1.SocialService/WatchNotifications")
        return self

    async def listen(self, method, **request):
        """Keeps a stream open, and reads whatever comes."""

        async def read():
            while True:
                await _next_message(socket)

        socket = await self._open(method, request)
        await _next_message(socket)
        self._tasks.append(asyncio.create_task(read()))

    async def play_solo(self, think_seconds, go):
        """Trick Call against three experts, at their usual pace. It makes no move before `go`."""
        request = {"rules": {"game": "GAME_TRICK_CALL"}, "botLevel": "BOT_LEVEL_EXPERT"}
        seat = (await self.call("lobby.v1.PlayService/PlaySolo", **request))["assignment"]
        join = {"join": {"matchId": seat["matchId"]}}
        socket = await self._open("table.v1.TableService/Play", join)
        self._tasks.append(asyncio.create_task(self._play(socket, think_seconds, go)))

    async def _play(self, socket, think_seconds, go):
        while True:
            if update := (await _next_message(socket)).get("update"):
                self.moves += 1
                if (turn := update["view"].get("turn")) and turn["legal"]:
                    await go.wait()
                    await asyncio.sleep(random.uniform(0, 2 * think_seconds))
                    move = random.choice(turn["legal"])
                    command = {"id": str(turn["id"]), "turnId": turn["id"], "move": move}
                    await socket.send_json({"command": command})

    def _url(self, method):
        path = f"/api/trickhall.{method}"
        return self._sites[owner_of(path)] + path

    async def _open(self, method, request):
        socket = await self._http.ws_connect(self._url(method), headers=self._headers)
        await socket.send_json({"token": self.token})
        await socket.send_json(request)
        return socket


async def _next_message(socket):
    frame = await socket.receive_json()
    assert "message" in frame, frame
    return frame["message"]


@asynccontextmanager
async def browsers(system):
    """Gives a function that makes a `Browser`. Any that fails in the background is reported."""
    sites = {name: f"http://{p.web_address}" for p in system.processes for name in p.services}
    tasks, connector = [], aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(connector=connector) as http:
        try:
            yield lambda: Browser(http, sites, tasks)
            for task in tasks:
                if task.done():
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
