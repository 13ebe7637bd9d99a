"""What a phone needs of the client: a light first screen, an icon, and Safari's spellings."""

import json
import re
import struct

import pytest
from playwright.async_api import async_playwright, expect

from harness.boxes import MEASURE
from harness.browser import FLAGS, Visitor
from harness.screens.pages import open_room
from trickhall.cli.local.programs import CHROMIUM
from trickhall.services.lobby.join_codes import ROOM_CODE_LENGTH
from trickhall.services.web.files import FOLDER

# Safari knows these only by their prefixed names, or did in 2024.
PREFIXED = ("user-select", "backdrop-filter", "text-size-adjust", "box-decoration-break", "hyphens")
REFUSE_THE_CLIPBOARD = """() => {
  navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
}"""


async def test_the_first_screen_is_light_in_the_longest_language(browser, site):
    me = await Visitor.arrive(browser, site.url, locale="ru")
    assert await me.weigh_first_screen() < 300_000
    await me.context.close()


def test_every_icon_is_the_size_that_it_is_said_to_be():
    icons = json.loads((FOLDER / "app.webmanifest").read_text())["icons"]
    [apple] = re.findall(r'"apple-touch-icon" href="(.+?)"', (FOLDER / "index.html").read_text())
    for icon in [*icons, {"src": apple, "sizes": "180x180"}]:
        width, height = struct.unpack(">II", (FOLDER / icon["src"]).read_bytes()[16:24])
        assert f"{width}x{height}" == icon["sizes"]


@pytest.mark.long
async def test_chromium_would_install_it(site, tmp_path):
    async with async_playwright() as playwright:
        # Nothing is installed from a private window.
        profile = await playwright.chromium.launch_persistent_context(
            tmp_path, executable_path=CHROMIUM.find(), args=FLAGS
        )
        tools = await profile.new_cdp_session(page := profile.pages[0])
        for path, is_installable in (("healthz", False), ("", True)):
            await page.goto(f"{site.url}/{path}")
            errors = (await tools.send("Page.getInstallabilityErrors"))["installabilityErrors"]
            assert (not errors) == is_installable, errors
        assert (await tools.send("Page.getAppManifest"))["errors"] == []
        await profile.close()


def test_nothing_is_spelled_in_a_way_that_safari_ignores():
    for path in FOLDER.glob("css/*.css"):
        for name in PREFIXED:
            values = re.findall(rf"(?<!-){name}: (.+);", path.read_text())
            assert re.findall(rf"-webkit-{name}: (.+);", path.read_text()) == values, path.name
    for path in FOLDER.glob("js/**/*.js"):
        assert not re.search(r"closedby:|\.closedBy|requestIdleCallback", path.read_text()), path


async def test_a_link_that_the_browser_will_not_copy_is_selected(visit):
    me = await visit()
    await me.game("Deberc").get_by_role("button", name="With friends").click()
    await me.page.evaluate(REFUSE_THE_CLIPBOARD)
    await me.press(me.button("Copy"))
    await expect(me.page.locator(".toast")).to_contain_text("It is selected")
    assert "/#/join/" in await me.page.evaluate("getSelection().toString()")


async def test_no_code_squeezes_the_longest_heading(visit):
    me = await visit("rules", locale="ru", viewport={"width": 320, "height": 568})
    await me.open(f"room/{(await open_room(me))['roomId']}")
    await expect(me.page.locator(".composer > small")).to_be_empty()
    # The worst is the widest that still fits beside the heading, which depends on the font.
    for wide in range(ROOM_CODE_LENGTH + 1):
        code = ("W" * wide).ljust(ROOM_CODE_LENGTH, "2")
        await me.page.locator(".code").evaluate("(shown, code) => (shown.textContent = code)", code)
        assert await me.page.evaluate(MEASURE) == [], code
