"""The distribution's Chromium, and a person who uses the client in it."""

import asyncio
import json
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright, expect

from trickhall.cli.local.programs import CHROMIUM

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
QUICK = {"pace": "instant", "music": False}

expect.set_options(timeout=30_000)


@asynccontextmanager
async def chromium(*extra_flags):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=CHROMIUM.find(), args=[*FLAGS, *extra_flags]
        )
        yield browser
        await browser.close()


class Visitor:
    """Someone with a browser profile of their own. `errors` holds their pages' complaints."""

    def __init__(self, url, context, page):
        self.url = url
        self.context = context
        self.page = page
        self.errors = []
        # The table takes two quick clicks on one place for a double click.
        self._heights = cycle((10, 32))
        context.on("weberror", lambda failure: self.errors.append(failure.error.stack))
        context.on("console", self._note)

    @classmethod
    async def arrive(cls, browser, url, saved=QUICK, **options):
        """`saved` is what the client finds in its storage, as if from an earlier visit."""
        items = [{"name": f"trickhall.{k}", "value": json.dumps(v)} for k, v in saved.items()]
        storage = {"cookies": [], "origins": [{"origin": url, "localStorage": items}]}
        defaults = DESKTOP | {"reduced_motion": "reduce", "locale": "en-GB"}
        context = await browser.new_context(storage_state=storage, **defaults | options)
        await context.add_init_script(THROUGH_THE_RELAY)
        return cls(url, context, await context.new_page())

    async def open(self, path=""):
        await self.page.goto(f"{self.url}/#/{path}")
        await self.page.evaluate("new Promise(requestAnimationFrame)")
        await self.page.locator("main:not([aria-busy]) > *").wait_for()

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

    async def sit_at(self, system, record, *options):
        """Joins a match against bots with the cards of one of examples/records."""
        await self.open("rules")
        path, player = RECORDS / f"{record}.json", (await self.login())["playerId"]
        staged = await system.command("admin", "stage", path, player, "--pace=0", *options)
        assert staged.returncode == 0, staged.stderr
        await self.open(f"match/{staged.stdout.strip()}")

    async def sit_at_record(self, system, record, *options):
        """The same for a record that is given whole, after all of its moves."""
        with TemporaryDirectory() as folder:
            Path(folder, "record.json").write_text(json.dumps(record))
            await self.sit_at(system, Path(folder, "record"), "--moves=all", *options)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def game(self, name):
        """A game's card on the home screen."""
        return self.page.get_by_role("region", name=name)

    async def turn(self):
        """Waits for a move to be on offer. False if the match ends instead."""
        script = """(offers) => document.querySelector('.results') ? 'over'
            : document.querySelector(offers) && 'turn'"""
        found = await self.page.wait_for_function(script, arg=OFFERS)
        return await found.json_value() == "turn"

    async def move(self, nth=0):
        """Clicks one of the moves on offer, on the strip that a card's neighbour leaves free."""
        place = {"x": 16, "y": next(self._heights)}
        await self.page.locator(OFFERS).nth(nth).click(position=place, force=True)

    async def play_out(self, nth=0):
        while await self.turn():
            await self.move(nth)

    async def cards(self, where):
        return await self.page.locator(f"{where} img.card").evaluate_all("a => a.map(c => c.alt)")

    def _note(self, message):
        # A refusal, or a server that is away, is logged as a failed request.
        expected = ("Failed to load resource", "WebSocket connection to")
        if message.type == "error" and not message.text.startswith(expected):
            self.errors.append(message.text)


async def play_together(*visitors):
    await asyncio.gather(*(visitor.play_out() for visitor in visitors))
