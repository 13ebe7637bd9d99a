"""The distribution's Chromium, and a person who uses the client in it."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright, expect

from harness.deliberate import WATCH_PRESSES
from harness.positions import stage
from harness.system import eventually
from trickhall.cli.local.programs import CHROMIUM, HEADLESS_SHELL

RECORDS = Path(__file__).parent.parent / "examples/records"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, "
    "EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    "--allow-loopback-in-peer-connection",
)
OFFERS = ".offers button:enabled, .hand [aria-disabled=false]"
# Keeps calls on loopback, whatever the table would allow, and lets a test look at them.
THROUGH_THE_RELAY = """
window.connections = [];
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(options) {
    super({ ...options, iceTransportPolicy: "relay" });
    connections.push(this);
  }
};
"""
# Dismisses any summary on the way.
TURN_OR_END = """(offers) => {
  document.querySelector(".banner.passing")?.click();
  if (document.querySelector(".board.unready")) return false;
  return document.querySelector(".results") ? "over" : document.querySelector(offers) && "turn";
}"""
# A spot that a card's neighbour leaves free, and where a click is not half of a double one.
AIM = """([offers, nth]) => {
  const offer = [...document.querySelectorAll(offers)].at(nth);
  if (!offer) return null;
  const { left, top } = offer.getBoundingClientRect();
  const last = window.lastPress ?? { at: -Infinity };
  const isFree = ({ x, y }) => offer.contains(document.elementFromPoint(x, y))
    && (performance.now() - last.at > 360 || Math.hypot(x - last.x, y - last.y) > 21);
  window.hasMoved = false;
  const note = ({ target }) => (hasMoved = Boolean(target.closest(offers)));
  document.addEventListener("click", note, { capture: true, once: true });
  return [10, 32].map((down) => ({ x: left + 16, y: top + down })).find(isFree);
}"""
TAKE_FOCUS = "(control) => (control.focus(), document.activeElement === control)"
REFILL_STORAGE = """(items) => {
  sessionStorage.clear();
  localStorage.clear();
  for (const { name, value } of items) localStorage.setItem(name, value);
}"""
QUICK = {"pace": "instant", "music": False}

expect.set_options(timeout=30_000)


@asynccontextmanager
async def chromium(*extra_flags, whole=False):
    """`whole` is the browser as people have it. A page in it takes three times the CPU to open."""
    program = CHROMIUM if whole else HEADLESS_SHELL
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=program.find(), args=[*FLAGS, *extra_flags]
        )
        yield browser
        await browser.close()


def _told(error):
    # The browser's own exceptions have no stack.
    return error.stack or error.message


def _stored(saved):
    return [{"name": f"trickhall.{k}", "value": json.dumps(v)} for k, v in saved.items()]


class Visitor:
    """Someone with a browser profile of their own. `errors` holds their pages' complaints."""

    def __init__(self, url, context, page):
        self.url = url
        self.context = context
        self.page = page
        self.errors = []
        context.on("weberror", lambda failure: self.errors.append(_told(failure.error)))
        context.on("console", self._note)

    @classmethod
    async def arrive(cls, browser, url, saved=QUICK, **options):
        """`saved` is what the client finds in its storage, as if from an earlier visit."""
        storage = {"cookies": [], "origins": [{"origin": url, "localStorage": _stored(saved)}]}
        defaults = DESKTOP | {"reduced_motion": "reduce", "locale": "en-GB"}
        context = await browser.new_context(storage_state=storage, **defaults | options)
        await context.add_init_script(THROUGH_THE_RELAY + WATCH_PRESSES)
        return cls(url, context, await context.new_page())

    async def open(self, path=""):
        await self.page.goto(f"{self.url}/#/{path}")
        await self.page.evaluate("new Promise(requestAnimationFrame)")
        await self.page.locator("main:not([aria-busy]) > *").wait_for()

    async def forget(self):
        """Becomes a new guest, with only the browser's cache kept."""
        await self.page.goto(f"{self.url}/healthz")
        await self.context.clear_cookies()
        await self.page.evaluate(REFILL_STORAGE, _stored(QUICK))
        await self.open("rules")

    async def weigh_first_screen(self):
        """In bytes, with an empty cache. It counts headers, and what is fetched ahead."""
        sizes = []
        tools = await self.context.new_cdp_session(self.page)
        tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        await tools.send("Network.enable")
        # The last thing to be fetched ahead.
        async with self.page.expect_response("**/back.svg"):
            await self.open()
        await self.page.wait_for_load_state("networkidle")
        return sum(sizes)

    async def add_authenticator(self):
        """Gives the page a device that makes and shows passkeys with no prompt."""
        tools = await self.context.new_cdp_session(self.page)
        abilities = ("hasResidentKey", "hasUserVerification", "isUserVerified")
        options = {"protocol": "ctap2", "transport": "internal"} | dict.fromkeys(abilities, True)
        await tools.send("WebAuthn.enable")
        await tools.send("WebAuthn.addVirtualAuthenticator", {"options": options})

    async def login(self):
        return await self.page.evaluate("JSON.parse(localStorage['trickhall.login'])")

    async def call(self, name, request=None):
        """Sets something up through the API, as this person."""
        script = "async (call) => (await import('./js/api/calls.js')).call(...call)"
        return await self.page.evaluate(script, [name, request or {}])

    async def hurry_room(self):
        """Leaves the room that this person hosts as it is, but with bots that do not pause."""
        room = (await self.call("lobby.RoomService/GetRoom"))["room"]
        kept = {name: room[name] for name in ("roomId", "rules", "public")}
        settings = room["settings"] | {"botPace": "0s"}
        await self.call("lobby.RoomService/UpdateRoom", kept | {"settings": settings})

    async def sit_at(self, system, record, *options):
        """Joins a match against bots with the cards of one of examples/records."""
        whole = json.loads((RECORDS / f"{record}.json").read_text())
        await self.sit_at_record(system, whole, "--moves=0", *options)

    async def sit_at_record(self, system, record, *options):
        """The same for a record that is given whole, after all of its moves."""
        await self.open("rules")
        player = (await self.login())["playerId"]
        await self.open(f"match/{await stage(system, record, [player], *options)}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def press(self, control, key="Enter"):
        """Playwright's own `press` does not wait for a dialog to get out of the way."""
        await eventually(lambda: control.evaluate(TAKE_FOCUS))
        await self.page.keyboard.press(key)

    def game(self, name):
        """A game's card on the home screen."""
        return self.page.get_by_role("region", name=name)

    async def turn(self):
        """Waits for a move to be on offer. False if the match ends instead."""
        found = await self.page.wait_for_function(TURN_OR_END, arg=OFFERS)
        return await found.json_value() == "turn"

    async def move(self, nth=0):
        """Makes one of the moves on offer. A click is lost if they are redrawn in its middle."""

        async def has_moved():
            return await self._click_offer(nth) and await self.page.evaluate("hasMoved")

        await eventually(has_moved)

    async def play_out(self, nth=0):
        while await self.turn():
            await self._click_offer(nth)

    async def cards(self, where):
        return await self.page.locator(f"{where} img.card").evaluate_all("a => a.map(c => c.alt)")

    async def _click_offer(self, nth):
        """False if none can be clicked just now."""
        if spot := await self.page.evaluate(AIM, [OFFERS, nth]):
            await self.page.mouse.click(**spot)
        return bool(spot)

    def _note(self, message):
        # A refusal, or a server that is away, is logged as a failed request.
        expected = ("Failed to load resource", "WebSocket connection to")
        if message.type == "error" and not message.text.startswith(expected):
            self.errors.append(message.text)


async def play_together(*visitors):
    await asyncio.gather(*(visitor.play_out() for visitor in visitors))
