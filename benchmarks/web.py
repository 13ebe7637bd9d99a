"""The browser client in Chromium: what its first screen costs, and how soon a press shows."""

import asyncio
from functools import partial
from statistics import median

import aiohttp

from harness.browser import OFFERS, PHONE, QUICK, Visitor, chromium
from harness.figures import percentile

from .bench import milliseconds

MOVES = 30
CALLS = 500
# From the click's own timestamp to the end of the first frame in which `shown` holds.
TIME_NEXT_CLICK = """(shown) => {
  window.timed = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
    const check = () => requestAnimationFrame(() => document.querySelector(shown)
      ? setTimeout(() => resolve(performance.now() - timeStamp))
      : check());
    check();
  }, { once: true, capture: true }));
}"""


async def measure(bench):
    async with bench.system() as system, chromium(whole=True) as browser:
        await system.start()
        await measure_call(bench, system)
        await measure_first_screen(bench, browser, system.url)
        # With animation and sound. The fast pace only shortens the waits between turns.
        saved = QUICK | {"pace": "fast", "music": True, "rules": {"GAME_TRICK_CALL": {"seats": 2}}}
        visitor = await Visitor.arrive(browser, system.url, saved, reduced_motion="no-preference")
        await measure_clicks(bench, visitor)
        await visitor.context.close()
        phone = PHONE | {"reduced_motion": "no-preference"}
        await measure_taps(bench, await Visitor.arrive(browser, system.url, saved, **phone))


async def measure_call(bench, system):
    async with aiohttp.ClientSession(system.url) as http:

        async def call():
            path = "/api/trickhall.lobby.v1.ProfileService/GetAvatars"
            async with http.post(path, json={"numbers": [1]}, raise_for_status=True) as response:
                await response.read()

        times = [await milliseconds(call()) for _ in range(CALLS)]
    bench.report("a call by POST, median", median(times), "ms")


async def measure_first_screen(bench, browser, url):
    for locale in ("en-GB", "uk"):
        visitor = await Visitor.arrive(browser, url, {}, locale=locale)
        size = await visitor.weigh_first_screen()
        bench.report(f"first screen in {locale[:2]}, transferred", size / 1000, "KB", under=300)
        await visitor.context.close()
    visitor = await Visitor.arrive(browser, url, {})
    bench.report("first screen, shown after", await milliseconds(visitor.open()), "ms")
    await visitor.context.close()


async def time_click(page, click, shown):
    await page.evaluate(TIME_NEXT_CLICK, shown)
    await click()
    return await page.evaluate("timed")


async def measure_clicks(bench, visitor):
    page = visitor.page
    timed = partial(time_click, page)
    await visitor.open()
    await asyncio.sleep(1)
    pages = {"rankings": ".filters", "friends": "form", "history": ".notice", "": ".home"}
    opened = [
        await timed(page.locator(f"nav [href='#/{path}']").click, f"main:not([aria-busy]) {shown}")
        for _ in range(5)
        for path, shown in pages.items()
    ]
    bench.report(
        "click on a page's link until it shows, p95", percentile(opened, 0.95), "ms", under=100
    )
    dealt = await timed(page.locator(".primary.big").first.click, ".hand button")
    bench.report("click on Play the bots until the table shows", dealt, "ms", under=100)

    moves = []
    while len(moves) < MOVES and await visitor.turn():
        await asyncio.sleep(0.3)
        moves.append(await timed(visitor.move, ".prompt:empty"))
    bench.report("click on a bid or card until it shows, median", median(moves), "ms", under=100)
    bench.report("the same, p95", percentile(moves, 0.95), "ms", under=100)


async def measure_taps(bench, visitor):
    """On a phone, where one tap chooses a card and the next plays it."""
    page, times = visitor.page, []

    async def tap(control, shown):
        # No sooner than a finger that is not tapping twice.
        await asyncio.sleep(0.4)
        press = partial(control.tap, position={"x": 16, "y": 20}, force=True)
        times.append(await time_click(page, press, shown))

    await visitor.open()
    await tap(page.locator(".primary.big").first, ".table")
    await visitor.turn()
    for name, shown in (("Score sheet", "aside > .open"), ("Settings", "dialog")):
        await tap(visitor.button(name), shown)
        await tap(visitor.button("Close"), f"body:not(:has({shown}))")
    while len(times) < MOVES and await visitor.turn():
        offer = page.locator(OFFERS).first
        if await offer.get_attribute("data-card"):
            await tap(offer, ".hand .chosen")
        await tap(offer, ".prompt:empty")
    bench.report("tap on a phone until it shows, median", median(times), "ms", under=100)
    bench.report("the same, p95", percentile(times, 0.95), "ms", under=100)
