"""Photographs every screen at both sizes: `python -m harness.screenshots FOLDER [LOCALE]`."""

import asyncio
import base64
import random
import sys
from pathlib import Path

from harness.browser import DESKTOP, OFFERS, PHONE, Visitor, chromium
from harness.past_matches import append_to_log, past_match
from harness.system import system_of_its_own
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.client import Client
from trickhall.rules import Game, Rules

NAMES = ["Lucky Seven", "Ace High", "Royal Pair", "Козир", "No Trumps", "Slam Dunk", "Терц"]
A_CHOICE = "[aria-disabled=false] + [aria-disabled=false]"
SHARPNESS = 1.5
PHONES = ("home", "bidding", "deberc", "results")


class Tour:
    """It finds controls by their classes, so that it works in any language."""

    def __init__(self, system, host, friend, folder):
        self.system, self.host, self.friend, self.folder = system, host, friend, folder
        self.page = host.page

    async def shoot(self, name, drawer=None):
        for size, device in (("phone", PHONE), ("desktop", DESKTOP)):
            await self.page.set_viewport_size(device["viewport"])
            if drawer is not None and size == "phone":
                await self.page.locator(".bar .drawer-only").nth(drawer).click()
            await self.page.mouse.move(0, 0)
            await self.page.wait_for_timeout(150)
            await self.page.screenshot(path=self.folder / f"{name}-{size}.png")
            if drawer is not None and size == "phone":
                await self.page.keyboard.press("Escape")

    async def shoot_dialog(self, name, opener):
        await self.page.locator(opener).first.click()
        await self.page.locator("dialog").wait_for()
        await self.shoot(name)
        await self.page.keyboard.press("Escape")

    async def play_until(self, selector):
        while await self.host.turn() and not await self.page.locator(selector).count():
            await self.host.move()

    async def lobby(self):
        await self.host.open()
        await self.shoot("home")
        await self.shoot_dialog("options", "[data-game=GAME_DEBERC] .round")
        await self.shoot_dialog("settings", ".top > .round")
        await self.page.locator("[data-game=GAME_DEBERC] .ways + .ways .button").first.click()
        await self.shoot("ranked")
        await self.page.locator("dialog .primary").click()
        await self.page.locator(".searching").wait_for()
        await self.shoot("queue")
        await self.page.locator(".searching .button").click()
        await self.page.locator(".home").wait_for()

    async def trick_call(self):
        await self.page.locator("[data-game=GAME_TRICK_CALL] .primary.big").click()
        await self.play_until(".hand > :nth-child(8)")
        await self.shoot("bidding")
        await self.play_until(".board:has(.trick > :nth-child(2)) .pill.gold")
        await self.shoot("trick-call")
        await self.host.play_out()
        await self.page.locator(".level").wait_for()
        await self.shoot("results")
        await self.page.locator(".results a").first.click()
        await self.page.locator(".player").wait_for()
        for nth in [4] * 7 + [3] * 7:
            await self.page.locator(".player .button").nth(nth).click()
        await self.shoot("replay")
        await self.page.locator("aside .primary").click()
        await self.page.locator("aside .figures").wait_for()
        await self.shoot("review", drawer=1)
        await self.shoot_dialog("fairness", ".tools > *")

    async def deberc(self):
        await self.host.sit_at(self.system, "bella")
        await self.host.turn()
        await self.shoot("upcard")
        await self.shoot_dialog("how-to-play", ".bar > .wide-only")
        await self.host.sit_at(self.system, "bella", "--moves=all")
        await self.host.turn()
        await self.page.locator(".tools > *").first.click()
        await self.page.locator(".hinted").wait_for()
        await self.shoot("calls")
        await self.host.sit_at(self.system, "barred-bid", "--moves=all")
        await self.host.turn()
        await self.shoot("barred")
        await self.host.sit_at(self.system, "hanging-bide", "--moves=all")
        await self.play_until(".pot")
        await self.shoot("sheet", drawer=0)

    async def watching(self):
        await self.friend.sit_at(self.system, "bella", "--moves=all", "--spectators")
        for _ in range(3):
            await self.friend.turn()
            await self.friend.move()
        await self.friend.turn()
        await self.host.open(self.friend.page.url.partition("#/")[2])
        await self.shoot("watching")

    async def with_a_friend(self):
        await self.host.open()
        await self.page.locator("[data-game=GAME_DEBERC] .ways + .ways .button").last.click()
        await self.friend.open(f"join/{await self.page.locator('.code').inner_text()}")
        for visitor, text in ((self.friend, "Ready when you are!"), (self.host, "Good luck 🙂")):
            await visitor.page.locator(".composer input").fill(text)
            await visitor.page.keyboard.press("Enter")
            await visitor.page.locator(".voice .button").click()
        await self.page.locator(".chair.empty .button:last-child").first.click()
        await self.page.locator(".message").nth(1).wait_for()
        await self.shoot("room")
        await self.shoot_dialog("table-options", ".room header .round:last-child")
        room = (await self.host.call("lobby.RoomService/GetRoom"))["room"]["roomId"]
        settings = {"botPace": "0s", "sevenWindow": "0.2s", "turnClock": "45s"}
        await self.host.call("lobby.RoomService/UpdateRoom", {"roomId": room, "settings": settings})
        await self.friend.button("I'm ready").click()
        await self.page.locator(".room > .primary").click()
        # The friend waits for a turn through all of the host's photographs.
        self.friend.page.set_default_timeout(0)
        friend_plays = asyncio.create_task(self.friend.play_out())
        await self.play_until(".paper tbody b")
        await self.play_until(".tools > :first-child:enabled")
        await self.play_until(
            f".board:has(.trick > :nth-child(2)):has({A_CHOICE}) .hand > :nth-child(5)"
        )
        await self.page.locator(".bubble > *").first.wait_for(state="detached")
        await self.shoot("deberc")
        await self.page.screenshot(path=self.folder / "table.jpg", quality=80)
        await self.shoot("chat", drawer=1)
        await self.shoot_dialog("last-trick", ".tools > :enabled")
        await self.shoot_dialog("player", ".cover")
        await self.page.evaluate(
            "async () => (await import('./js/preferences.js')).pace.set('relaxed')"
        )
        while not await self.page.locator(".banner .change").count():
            if await self.page.locator(OFFERS).count():
                await self.host.move()
            await self.page.wait_for_timeout(100)
        await self.shoot("summary")
        friend_plays.cancel()

    async def pages(self):
        for path in ("rankings", "friends", "history", "rules", "profile"):
            await self.host.open(path)
            await self.shoot(path)
        await self.shoot_dialog("avatars", ".identity .face")

    async def accounts(self):
        page = self.page
        await self.host.open("profile")
        await self.shoot_dialog("keep", ".standing .primary")
        await self.host.open("sign-in")
        await self.shoot("guest-left-behind")
        await self.host.open("account")
        await self.shoot("account-of-guest")
        await self.host.add_authenticator()
        await page.locator(".ways-in .big").click()
        await page.locator(".secret").wait_for()
        await self.shoot("recovery-code")
        await page.locator("dialog .primary").click()
        await page.locator(".ways-in .button").last.click()
        await page.locator("[type=password]").fill("a long password")
        await self.shoot("password")
        await page.keyboard.press("Enter")
        await page.locator(".toast").wait_for()
        await page.reload()
        await self.shoot_dialog("link-a-device", ".panel:has(.online) > .actions > *")
        await self.shoot("account")
        await self.system.sql("lobby", "UPDATE sessions SET proved_at = NULL")
        await self.shoot_dialog("proof", ".panel:has(.online) > .actions > *")
        await self.shoot_dialog("delete", ".page .danger")
        await self.host.call("lobby.DeviceService/SignOutDevices", {"all": True})
        await page.locator(".gate summary").wait_for()
        await self.shoot("signed-out")
        await page.locator(".gate summary").click()
        await self.shoot("code")


async def fill_rankings(system, people):
    for name in NAMES[2:]:
        async with Client(system.address) as client:
            await client.sign_in_as_guest(name)
            people.append(client.player_id)
    chance, rules = random.Random(1), Rules(Game.TRICK_CALL, 4)
    tables = [chance.sample(people, 4) for _ in range(24)]
    await append_to_log(
        system, [past_match(rules, t, mode=MODE_MATCHMADE, number=n) for n, t in enumerate(tables)]
    )


async def line_up_phones(browser, folder):
    page = await browser.new_page(device_scale_factor=SHARPNESS)
    pictures = [base64.b64encode((folder / f"{name}-phone.png").read_bytes()) for name in PHONES]
    await page.set_content(
        "<style>div { display: flex; gap: 24px; width: max-content; padding: 24px;"
        " background: #27344a } img { width: 390px; border-radius: 28px }</style><div>"
        + "".join(f'<img src="data:image/png;base64,{each.decode()}">' for each in pictures)
    )
    await page.locator("div").screenshot(path=folder / "phone.jpg", quality=80)


async def main(folder, locale="en-GB"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    async with system_of_its_own() as system, chromium() as browser:
        await system.start()
        host = await Visitor.arrive(
            browser, system.url, locale=locale, device_scale_factor=SHARPNESS
        )
        friend = await Visitor.arrive(browser, system.url)
        ids = []
        for visitor, name, avatar in ((host, NAMES[0], 7), (friend, NAMES[1], 23)):
            await visitor.open("rules")
            await visitor.call(
                "lobby.AccountService/UpdateProfile", {"name": name, "avatar": avatar}
            )
            await visitor.page.reload()
            ids.append((await visitor.login())["playerId"])
        await host.call("lobby.SocialService/AddFriend", {"playerId": ids[1]})
        await friend.call("lobby.SocialService/AddFriend", {"playerId": ids[0]})
        await friend.call(
            "lobby.RoomService/OpenRoom", {"rules": {"game": "GAME_DEBERC"}, "public": True}
        )
        await fill_rankings(system, ids)
        tour = Tour(system, host, friend, Path(folder))
        await tour.lobby()
        for part in (tour.trick_call, tour.deberc, tour.watching, tour.with_a_friend, tour.pages):
            await part()
        await tour.accounts()
        await line_up_phones(browser, Path(folder))
        assert not host.errors + friend.errors, host.errors + friend.errors


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
