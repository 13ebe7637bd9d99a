"""Browser tabs that were opened under the last release."""

import json

from playwright.async_api import expect

# What the last release's page has, which this release's harness need not know.
OFFERS = ".offers button:enabled, .hand [aria-disabled=false]"
# This release's page ignores a second quick click at one place, and so any number of them.
SPOT_OR_END = """(offers) => {
  if (document.querySelector(".results")) return "over";
  const offer = document.querySelector(offers);
  if (!offer) return null;
  const { left, top } = offer.getBoundingClientRect();
  const last = window.lastSpot ?? { at: -Infinity };
  const isFree = ({ x, y, at }) => offer.contains(document.elementFromPoint(x, y))
    && (at - last.at > 500 || Math.hypot(x - last.x, y - last.y) > 21);
  const at = performance.now();
  const spot = [10, 32].map((down) => ({ x: left + 16, y: top + down, at })).find(isFree);
  return spot && (window.lastSpot = spot);
}"""
SAVED = {
    "pace": "instant",
    "music": False,
    "rules": {"GAME_DEBERC": {"seats": 2, "target": "TARGET_SINGLE_DEAL"}},
}


class Tab:
    """A guest with a browser profile of their own."""

    def __init__(self, page, player_id):
        self.page = page
        self.player_id = player_id

    @classmethod
    async def open(cls, browser, url):
        items = [{"name": f"trickhall.{k}", "value": json.dumps(v)} for k, v in SAVED.items()]
        storage = {"cookies": [], "origins": [{"origin": url, "localStorage": items}]}
        context = await browser.new_context(
            storage_state=storage, reduced_motion="reduce", locale="en-GB"
        )
        page = await context.new_page()
        await page.goto(url)
        saved = await page.wait_for_function("() => localStorage['trickhall.login']")
        return cls(page, json.loads(await saved.json_value())["playerId"])

    async def deal(self):
        await self.page.evaluate("location.hash = '#/'")
        deberc = self.page.get_by_role("region", name="Deberc")
        await deberc.get_by_role("button", name="Play the bots").click()
        await self.page.locator(OFFERS).first.wait_for()

    async def play_out(self):
        """Gives the match's id."""
        while True:
            found = await self.page.wait_for_function(SPOT_OR_END, arg=OFFERS)
            if (spot := await found.json_value()) == "over":
                return self.page.url.rpartition("/")[2]
            await self.page.mouse.click(spot["x"], spot["y"])

    async def become_another_guest(self):
        """As the last release's page does once the access token that it was left runs out."""
        await self.page.evaluate("localStorage.removeItem('trickhall.login')")
        await self.page.reload()
        await self.page.wait_for_function("() => localStorage['trickhall.login']")

    async def reload_as(self, name):
        await self.page.evaluate("location.hash = '#/'")
        await self.page.reload()
        await expect(self.page.locator("body")).to_contain_text(name)
