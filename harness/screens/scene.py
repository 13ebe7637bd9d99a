"""What a screen is reached with: a player at a browser, three friends without, and their past."""

import json
import random
from collections.abc import Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp

from harness.browser import PHONE, QUICK, Visitor
from harness.past_matches import append_to_log, past_match
from harness.positions import stage
from harness.system import eventually
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.api.table.v1.admin_pb2 import AbortMatchRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.services.web.files import FOLDER
from trickhall.wire.ids import new_id

# One player goes through every screen, far faster than a person could. Those with no browser open
# no stream, so the seven's window would wait out the whole grace for them.
SETTINGS = {"rate_limit_factor": 100, "reconnect_grace": 8}
# While `lingering` is set, what would go by itself in a second or a few stays.
LINGERING = """{
  const soon = setTimeout;
  window.setTimeout = (action, ms, ...rest) =>
    soon(action, window.lingering && ms >= 1000 ? ms * 100 : ms, ...rest);
}"""
SET_PACE = "async (pace) => (await import('./js/preferences.js')).pace.set(pace)"
READ_ACCOUNT = "async () => (await import('./js/api/account.js')).readAccount()"
SETTLED = """() => !document.querySelector("[aria-busy=true]:not(.button)")
  && [...document.images].every((image) => image.complete)"""
CLEAR_UP = """() => {
  window.lingering = false;
  for (const toast of document.querySelectorAll(".toast")) toast.remove();
  // So that any address, even the home screen's, is a new one.
  history.replaceState(null, "", "#/between");
}"""


@dataclass(frozen=True)
class Screen:
    reach: Callable
    spends: bool


SCREENS = {}


def screen(reach=None, *, spends=False):
    """`spends` says that it changes the player for good, so that the next screen needs another."""
    if reach is None:
        return lambda reach: screen(reach, spends=spends)
    name = reach.__name__.replace("_", "-")
    assert name not in SCREENS, f"two screens are called {name}"
    SCREENS[name] = Screen(reach, spends)
    return reach


def longest_name():
    return f"{'Щ' * 16}{random.randrange(10**8):08}"


class Refused(Exception):
    pass


class Player:
    """Someone who calls the API, in the JSON and by the names that the client uses."""

    def __init__(self, http, player_id="", token=""):
        self._http, self.id, self._token = http, player_id, token

    async def call(self, name, request=None):
        path = f"/api/trickhall.{name.replace('.', '.v1.', 1)}"
        headers = {"authorization": f"Bearer {self._token}"} if self._token else {}
        answer = None

        async def is_answered():
            nonlocal answer
            async with self._http.post(path, json=request or {}, headers=headers) as response:
                answer = await response.json()
            if not response.ok and answer["reason"] != "TRY_AGAIN":
                raise Refused(f"{name}: {answer}")
            return response.ok

        await eventually(is_answered)
        return answer

    async def matches(self):
        listed = await self.call("lobby.PlayService/ListMatches")
        return [seat["matchId"] for seat in listed["assignments"]]

    async def play(self, match_id, card):
        """With every call that the card allows."""
        seen = await self.call("table.TableService/GetView", {"matchId": match_id})
        turn = seen["update"]["view"]["turn"]
        moves = [move for move in turn["legal"] if move["card"] == f"CARD_{card}"]
        move = max(moves, key=lambda move: move["runs"] + move["bella"])
        command = {"id": str(new_id()), "turnId": turn["id"], "move": move}
        await self.call("table.TableService/Act", {"matchId": match_id, "command": command})

    async def say(self, table_id, text):
        message = {"requestId": str(new_id()), "tableId": table_id, "text": text}
        await self.call("voice.ChatService/SendMessage", message)


class Scene:
    """`me` is at `page`, and has `friends`, a `stranger`, and ended matches in `past`.

    A screen begins on a phone held upright, with nobody in a match, a room or the queue.
    Whatever else it must take back afterwards goes on the stack `undo`.
    """

    def __init__(self, system, visitor, http, locale, new_name):
        self.system, self.visitor, self.page = system, visitor, visitor.page
        self.me, self.stranger, self.friends, self.past = None, None, [], []
        self.undo = AsyncExitStack()
        self.spent = True
        self._http, self._new_name = http, new_name
        self._table = TableAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
        translations = FOLDER / f"locales/{locale[:2]}.json"
        self._texts = json.loads(translations.read_text()) if translations.exists() else {}

    async def enter(self, name):
        await self.page.set_viewport_size(PHONE["viewport"])
        await self._tidy()
        # Also if it fails halfway.
        self.spent = True
        await SCREENS[name].reach(self)
        await self.page.wait_for_function(SETTLED)
        self.spent = SCREENS[name].spends

    async def open(self, path=""):
        await self.visitor.open(path)

    def t(self, english):
        return self._texts.get(english, english)

    async def click(self, english, within="body"):
        """Presses the first button or link with that label, in the topmost dialog if any."""
        dialogs = self.page.locator("dialog[open]")
        area = dialogs.last if await dialogs.count() else self.page.locator(within)
        label = {"name": self.t(english), "exact": True}
        found = area.get_by_role("button", **label).or_(area.get_by_role("link", **label))
        await self.visitor.press(found.first)

    async def see(self, selector):
        await self.page.locator(selector).first.wait_for()

    async def linger(self):
        """From now on, a bubble, a toast, a full trick or a summary stays to be looked at."""
        await self.page.evaluate(SET_PACE, "normal")
        await self.page.evaluate("window.lingering = true")

    async def stage(self, record, people, *options):
        return await stage(self.system, record, [each.id for each in people], *options)

    async def sit(self, record, *options, solo=False):
        """In seat 0, after all of the record's moves, with friends or alone."""
        others = [] if solo else self.friends[: record["seats"] - 1]
        match_id = await self.stage(record, [self.me, *others], *options)
        await self.open(f"match/{match_id}")
        return match_id

    async def new_player(self):
        guest = await Player(self._http).call("lobby.AccountService/SignInAsGuest")
        return await self._named(guest["login"]["playerId"])

    async def _named(self, player_id):
        player = Player(self._http, player_id, self.system.token(Role.PLAYER, player_id))
        name = self._new_name()
        looks = {"name": name, "avatar": 1 + sum(name.encode()) % 40}
        await player.call("lobby.AccountService/UpdateProfile", looks)
        return player

    async def _tidy(self):
        await self.undo.aclose()
        if self.spent:
            await self._begin_again()
        else:
            await self.open("rules")
        everyone = [self.me, self.stranger, *self.friends]
        for player in everyone:
            await self._free(player)
        await self.page.evaluate(SET_PACE, QUICK["pace"])
        await self.page.evaluate(CLEAR_UP)

    async def _free(self, player):
        async def has_no_match():
            for match_id in (left := await player.matches()):
                await self._table.AbortMatch(AbortMatchRequest(match_id=match_id))
            return not left

        await player.call("lobby.MatchmakingService/LeaveQueue")
        await eventually(has_no_match)
        with suppress(Refused):
            room = (await player.call("lobby.RoomService/GetRoom"))["room"]
            await player.call("lobby.RoomService/LeaveRoom", {"roomId": room["roomId"]})

    async def _begin_again(self):
        await self.visitor.forget()
        self.me = await self._named((await self.visitor.login())["playerId"])
        await self.page.evaluate(READ_ACCOUNT)
        self.stranger, *self.friends = [await self.new_player() for _ in range(4)]
        for friend in self.friends:
            await friend.call("lobby.SocialService/AddFriend", {"playerId": self.me.id})
            await self.me.call("lobby.SocialService/AddFriend", {"playerId": friend.id})
        ids = [each.id for each in (self.me, *self.friends)]
        tables = [Rules(Game.DEBERC, 4), Rules(Game.DEBERC, 3), Rules(Game.TRICK_CALL, 4)]
        entries = [past_match(rules, ids, mode=MODE_MATCHMADE) for rules in tables]
        # Short, since a review thinks about every move.
        entries.append(past_match(Rules(Game.DEBERC, 2, target=0), ids, mode=MODE_MATCHMADE))
        self.past = await append_to_log(self.system, entries)
        for waiting in ("ranking.RankingService/GetMatchReport", "replay.ReplayService/GetMatch"):
            await self.me.call(waiting, {"matchId": self.past[-1]})


@asynccontextmanager
async def setting(browser, system, locale="en-GB", new_name=longest_name, **options):
    """A scene in a system that was started with `SETTINGS`."""
    visitor = await Visitor.arrive(browser, system.url, locale=locale, has_touch=True, **options)
    await visitor.context.add_init_script(LINGERING)
    async with aiohttp.ClientSession(system.url) as http:
        scene = Scene(system, visitor, http, locale, new_name)
        yield scene
        await scene.undo.aclose()
    await visitor.context.close()
