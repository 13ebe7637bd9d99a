"""Taps, double-taps, types, goes back, reloads and drops the network, and checks what comes of it.

The seed fixes what it chooses. What is on the screen by then also depends on the bots and the time.
"""

import asyncio
import random
import time
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Error

from harness.system import eventually

EYES = Path(__file__).with_suffix(".js")
DOUBLE_TAP_SECONDS = 0.15
GLANCE_SECONDS = 0.1
TYPED = ["   ", "<b>x</b>", "%", "#/../ж?", "я" * 600, "🙂"]
# These wait for a device that the browser does not have.
SHUNNED = ["Keep it with a passkey", "Add a passkey", "Sign in with a passkey", "Use your passkey"]


class Monkey:
    """For a scene whose pages have been given `EYES`."""

    def __init__(self, scene, seed):
        self._scene, self._page = scene, scene.page
        self._chance = random.Random(seed)
        self._done = []

    async def shake(self):
        """Does each thing to the screen that is showing, and comes back to it if led away."""
        page = self._page
        self._tools = await page.context.new_cdp_session(page)
        address = page.url
        await page.evaluate("window.lingering = false")
        await self._find_a_way_out()
        # Reaching the screen may have taken a move.
        await page.evaluate("sessionStorage.removeItem('monkey.moves')")
        # The last two would close a dialog before the others had been tried on it.
        first = [self._double_tap, self._double_tap, self._tap, self._tap, self._drop_network]
        last = [self._go_back, self._reload]
        for acts in (first, last):
            self._chance.shuffle(acts)
        for act in (*first, *last):
            if page.url != address:
                await page.goto(address)
                await self._find_a_way_out()
            await act()
            await asyncio.sleep(GLANCE_SECONDS)
            await self._find_a_way_out()
            await self._check()
        await self._tools.detach()

    async def _tap(self, times=1):
        shunned = [self._scene.t(label) for label in SHUNNED]
        aim = await self._page.evaluate(
            "(given) => monkey.aim(...given)", [self._chance.random(), shunned]
        )
        if not aim:
            return
        self._done.append(f"tap ×{times} on {aim['label']!r}")
        began = time.time()
        for number in range(times):
            # By its own stamp the second tap is as quick, however busy the machine is.
            stamp = began + number * DOUBLE_TAP_SECONDS
            await asyncio.sleep(stamp - time.time())
            for kind, points in (("Start", [{"x": aim["x"], "y": aim["y"]}]), ("End", [])):
                touch = {"type": f"touch{kind}", "touchPoints": points, "timestamp": stamp}
                await self._tools.send("Input.dispatchTouchEvent", touch)
        if aim["isField"]:
            self._done.append(f"type {(text := self._chance.choice(TYPED))[:10]!r}")
            await self._page.keyboard.insert_text(text)
            await self._page.keyboard.press("Enter")

    async def _double_tap(self):
        await self._tap(2)

    async def _drop_network(self):
        self._done.append("go offline")
        await self._page.context.set_offline(True)
        try:
            await self._page.evaluate("monkey.cutSockets()")
            await self._tap()
            await asyncio.sleep(GLANCE_SECONDS)
        finally:
            await self._page.context.set_offline(False)
        # The tap reloaded the page, and the browser has put up one of its own.
        if self._page.url.startswith("chrome-error:"):
            await self._page.reload()

    async def _go_back(self):
        self._done.append("go back")
        await self._page.go_back()
        if "#" not in self._page.url:
            await self._page.go_forward()

    async def _reload(self):
        self._done.append("reload")
        await self._page.reload()

    async def _find_a_way_out(self):
        trouble = "the page does not answer"

        async def is_free():
            nonlocal trouble
            # It may be loading again.
            with suppress(Error):
                trouble = await self._page.evaluate("monkey.deadEnd()")
            return not trouble

        with suppress(AssertionError):
            await eventually(is_free, 20)
        assert not trouble, f"{trouble} at {self._page.url}, after {self._done}"

    async def _check(self):
        seen = await self._page.evaluate("monkey.look()")
        assert not self._scene.visitor.errors, (
            f"errors {self._scene.visitor.errors} after {self._done}"
        )
        assert not seen["raw"], f"raw words {set(seen['raw'])} after {self._done}"
        meant = seen["touched"][:1]
        assert seen["moves"] in ([], meant), f"unintended {seen['moves']} after {self._done}"
