"""Photographs the client's screens, and says what does not fit on them."""

import argparse
import asyncio
import base64
from fnmatch import fnmatch
from pathlib import Path

from harness.boxes import MEASURE, SHAPES, in_each_shape
from harness.browser import DESKTOP, Visitor, chromium
from harness.moderation import console_of, make_a_case
from harness.screens import NAMES, setting
from harness.screens.scene import SETTINGS
from harness.system import system_of_its_own
from trickhall.runtime.tokens import Role

NICKNAMES = ["Lucky Seven", "Slam Dunk", "Ace High", "Козир", "No Trumps"]
PHONES = ("home", "bid", "table-talk", "summary")
SHARPNESS = 1.5
# The keyboard that reached the screen leaves a ring that a finger would not.
PUT_KEYBOARD_AWAY = "document.activeElement.blur()"


async def photograph(browser, system, args):
    names = [name for name in NAMES if any(fnmatch(name, wanted) for wanted in args.screens)]
    async with setting(browser, system, args.locale) as scene:
        for name in names:
            await scene.enter(name)
            await scene.page.evaluate(PUT_KEYBOARD_AWAY)
            async for shape in in_each_shape(scene.page, args.shapes):
                await scene.page.screenshot(path=args.folder / f"{name}-{shape}.png")
                for fault in await scene.page.evaluate(MEASURE):
                    print(f"{name}-{shape}: {fault}", flush=True)


async def illustrate_the_docs(browser, system, args):
    sharp, phones = {"device_scale_factor": SHARPNESS}, []
    async with setting(browser, system, args.locale, iter(NICKNAMES).__next__, **sharp) as scene:
        for name in PHONES:
            await scene.enter(name)
            await scene.page.evaluate(PUT_KEYBOARD_AWAY)
            phones.append(base64.b64encode(await scene.page.screenshot()).decode())
            if name == "table-talk":
                await scene.page.set_viewport_size(DESKTOP["viewport"])
                await scene.page.screenshot(path=args.folder / "table.jpg", quality=80)
    page = await browser.new_page(viewport={"width": 1700, "height": 900}, **sharp)
    await page.set_content(
        "<style>div { display: flex; gap: 24px; width: max-content; padding: 24px;"
        " background: #27344a } img { width: 390px; border-radius: 28px }</style><div>"
        + "".join(f'<img src="data:image/png;base64,{each}">' for each in phones)
    )
    await page.locator("div").screenshot(path=args.folder / "phone.jpg", quality=80)
    await illustrate_the_console(browser, system, args.folder)


async def illustrate_the_console(browser, system, folder):
    cheat, victim = [await Visitor.arrive(browser, system.url) for _ in range(2)]
    for visitor, profile in ((cheat, {"name": "Sly", "avatar": 5}), (victim, {"name": "Low Card"})):
        await visitor.open("rules")
        await visitor.call("lobby.AccountService/UpdateProfile", profile)
    comment = "Never a wrong card, and always a long pause first"
    await make_a_case(system, cheat, victim, taunt="Too easy. Learn to play", comment=comment)
    async with console_of(system, system.token(Role.MODERATOR, "Moderator")) as link:
        page = await browser.new_page(viewport={"width": 1100, "height": 800})
        await page.goto(link)
        for name in ("Reports", "Sly"):
            await page.get_by_role("link", name=name).first.click()
        await page.locator(".item a.row").first.wait_for()
        await page.wait_for_load_state("networkidle")
        await page.screenshot(path=folder / "console.jpg", quality=80, full_page=True)


async def main(args):
    args.folder.mkdir(parents=True, exist_ok=True)
    async with system_of_its_own() as system, chromium() as browser:
        await system.start(**SETTINGS)
        await (illustrate_the_docs if args.docs else photograph)(browser, system, args)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("screens", nargs="*", default=["*"], help="names, or patterns such as 'replay*'")
    add("--locale", default="en-GB")
    add("--shapes", nargs="+", choices=SHAPES, default=["phone", "desktop"])
    add("--docs", action="store_true", help="take the pictures of docs/images")
    asyncio.run(main(parser.parse_args()))
