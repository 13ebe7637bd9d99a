"""The browser client in Chromium: what its first screen costs, and how soon a click shows."""

import asyncio
from statistics import median

import aiohttp

from harness.browser import QUICK, Visitor, chromium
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
    async with bench.system() as system, chromium() as browser:
        await system.start()
        await measure_call(bench, system)
        await measure_first_screen(bench, await Visitor.arrive(browser, system.url, {}))
        # With animation and sound. The fast pace only shortens the waits between turns.
        saved = QUICK | {"pace": "fast", "music": True, "rules": {"GAME_TRICK_CALL": {"seats": 2}}}
        visitor = await Visitor.arrive(browser, system.url, saved, reduced_motion="no-preference")
        await measure_clicks(bench, visitor)


async def measure_call(bench, system):
    async with aiohttp.ClientSession(system.url) as http:

        async def call():
            path = "/api/trickhall.lobby.v1.ProfileService/GetAvatars"
            async with http.post(path, json={"numbers": [1]}, raise_for_status=True) as response:
                await response.read()

        times = [await milliseconds(call()) for _ in range(CALLS)]
    bench.report("a call by POST, median", median(times), "ms")


async def measure_first_screen(bench, visitor):
    """With an empty cache. It counts headers, and the table's modules, which are fetched ahead."""
    sizes = []
    session = await visitor.context.new_cdp_session(visitor.page)
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    await session.send("Network.enable")
    took = await milliseconds(visitor.open())
    await asyncio.sleep(1)
    await visitor.page.wait_for_load_state("networkidle")
    bench.report("first screen, transferred", sum(sizes) / 1000, "KB", under=300)
    bench.report("first screen, shown after", took, "ms")
    await visitor.context.close()


async def measure_clicks(bench, visitor):
    page = visitor.page

    async def timed(click, shown):
        await page.evaluate(TIME_NEXT_CLICK, shown)
        await click()
        return await page.evaluate("timed")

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
