"""Choosing house rules in Chromium, and being told of them."""

import json
import re

from playwright.async_api import expect

from harness.browser import PHONE, QUICK, play_together
from trickhall.games.catalog import TERMS
from trickhall.services.web.files import FOLDER


def radio(visitor, name):
    return visitor.page.get_by_role("radio", name=name, exact=True)


def told(where):
    return where.get_by_role("list", name="House rules").get_by_role("listitem")


async def open_dialog(visitor, game, button):
    await visitor.game(game).get_by_role("button", name=button).click()
    return visitor.page.get_by_role("dialog")


def test_all_that_describes_the_games_is_translated():
    texts = {text for terms in TERMS.values() for text in (terms.title, *terms.presets)}
    for option in (option for terms in TERMS.values() for option in terms.options):
        texts |= {option.title, option.explanation, *option.choices.values()}
    for language in ("uk", "ru"):
        assert texts - json.loads((FOLDER / f"locales/{language}.json").read_text()).keys() == set()


def test_only_the_games_own_drawings_name_a_game():
    scripts = [path for path in (FOLDER / "js").rglob("*.js") if path.parent.name != "games"]
    assert [path.name for path in scripts if '"GAME_' in path.read_text()] == []


async def test_the_dialog_keeps_only_what_is_played_and_offers_only_what_matters(visit):
    me = await visit(**PHONE)
    dialog = await open_dialog(me, "Deberc", "Options")
    for option in ("Expert", "Strict"):
        await radio(me, option).check()
    await me.button("Close").click()
    await open_dialog(me, "Deberc", "Options")
    for option in ("Medium", "Usual"):
        await expect(radio(me, option)).to_be_checked()

    await radio(me, "Gentle").check()
    await radio(me, "To 301").check()
    await expect(radio(me, "Gentle")).to_be_checked()
    await dialog.get_by_text("All house rules").click()
    await expect(dialog.get_by_label("Skis")).to_have_value("No penalty for a ski")
    await dialog.get_by_role("switch", name="Partners").uncheck()
    await dialog.get_by_label("Skis").select_option("A ski costs 100")
    await expect(radio(me, "Gentle")).not_to_be_checked()
    await radio(me, "3").check()
    await expect(dialog.get_by_role("switch", name="Partners")).to_be_hidden()
    unusual = ["No penalty for bides", "A ski costs 100"]
    await expect(told(dialog)).to_have_text(unusual)
    await me.button("Deal").click()

    await me.button("Score sheet").click()
    await expect(told(me.page)).to_have_text(unusual)
    await me.open("rules")
    await radio(me, "Deberc").check()
    await expect(me.page.locator(".steps")).to_contain_text("reach 301")
    await expect(me.page.locator(".steps")).to_contain_text("a ski, which costs 100")
    await me.open()
    await me.page.reload()
    await expect(told(me.game("Deberc"))).to_have_text(unusual)
    await expect(me.game("Deberc")).to_contain_text("3 players · To 301 · Medium")


async def test_the_ranked_dialog_offers_only_what_is_rated_and_remembers(visit):
    unrated = {"target": "TARGET_301", "skiPenalty": 0, "seats": 9, "noSuchRule": True}
    me = await visit(saved=QUICK | {"rules": {"GAME_DEBERC": unrated}})
    dialog = await open_dialog(me, "Deberc", "Ranked")
    await expect(dialog.locator(".choice label")).to_have_text(
        ["2", "3", "4", "To 501", "To 1001", "One deal"]
    )
    await expect(dialog.locator("details")).to_have_count(0)
    for option in ("3", "To 1001"):
        await radio(me, option).check()
    await dialog.get_by_role("switch", name="Let bots fill").uncheck()
    await me.button("Find a match").click()
    await expect(me.page.locator(".searching")).to_contain_text("3 players · To 1001")
    await me.button("Cancel").click()

    await open_dialog(me, "Deberc", "Ranked")
    await expect(dialog.locator(":checked + span")).to_have_text(["3", "To 1001"])
    await expect(dialog.get_by_role("switch")).not_to_be_checked()
    await me.button("Close").click()
    await open_dialog(me, "Trick Call", "Ranked")
    await expect(dialog.get_by_role("radio")).to_have_count(0)


async def test_a_solo_match_under_unusual_rules_from_the_dialog_to_the_replay(visit):
    me = await visit()
    page, dialog = me.page, await open_dialog(me, "Trick Call", "Options")
    for option in ("2", "Oh Hell"):
        await radio(me, option).check()
    await dialog.get_by_text("All house rules").click()
    await dialog.get_by_label("Largest hand").select_option("Up to 2 cards")
    await dialog.get_by_role("switch", name="The hook").uncheck()
    unusual = await told(dialog).all_inner_texts()
    assert len(unusual) == 5
    await me.button("Deal").click()

    deals = []
    while await me.turn():
        if bids := await page.locator(".bid:enabled").count():
            trump = await page.locator(".coin [role=img]").get_attribute("aria-label")
            progress = (await page.locator(".bar small").inner_text()).split()
            deals.append((" ".join(progress), len(await me.cards(".hand")), bids, trump))
        await me.move()
    assert list(dict.fromkeys(deals)) == [
        ("Deal 1 of 3", 2, 3, "spades"),
        ("Deal 2 of 3", 1, 2, "diamonds"),
        ("Deal 3 of 3", 2, 3, "clubs"),
    ]
    await expect(page.locator(".paper tbody th .suit")).to_have_count(3)
    cells = await page.locator(".paper tbody td:nth-child(2)").all_text_contents()
    total = 0
    for cell in cells:
        shown, taken, bid = map(int, re.fullmatch(r"(\d+)(\d)/(\d)", cell).groups())
        assert shown == (total := total + (10 + bid) * (taken == bid))

    await me.call("ranking.RankingService/GetMatchReport", {"matchId": page.url.split("/")[-1]})
    await page.get_by_role("link", name="Replay").click()
    await me.button("Were the deals fair?").click()
    await expect(page.get_by_role("dialog")).to_contain_text("These deals were fair")
    await me.button("Close").click()
    await expect(told(page)).to_have_text(unusual)
    await me.open("history")
    await expect(page.locator(".history")).to_contain_text(" · ".join(unusual))


async def test_a_public_table_shows_its_rules_to_all_and_is_played_by_them(visit):
    chosen = {"target": "TARGET_SINGLE_DEAL", "forcedDealer": True, "sevenSwap": False}
    chosen |= {"upcardTo": "UPCARD_TO_DECLARER"}
    host, guest = await visit(saved=QUICK | {"rules": {"GAME_DEBERC": chosen}}), await visit()
    dialog = await open_dialog(host, "Deberc", "With friends")
    await host.button("Table options").click()
    await dialog.get_by_role("switch", name="List it").check()
    await dialog.get_by_text("All house rules").click()
    await dialog.get_by_role("switch", name="Winner takes all").check()
    await host.button("Save").click()
    unusual = [
        "Forced dealer",
        "No swap of the seven",
        "Upcard to the declarer",
        "Winner takes all",
    ]
    in_a_line = " · ".join(["2 against 2", "One deal", *unusual])

    ids = [{"playerId": (await each.login())["playerId"]} for each in (host, guest)]
    await host.call("lobby.SocialService/AddFriend", ids[1])
    await guest.call("lobby.SocialService/AddFriend", ids[0])
    await guest.open("friends")
    room = {"roomId": host.page.url.split("/")[-1]}
    await host.call("lobby.SocialService/Invite", ids[1] | room)
    await expect(guest.page.get_by_role("alert")).to_contain_text(in_a_line)
    await guest.open()
    await expect(guest.page.locator(".waiting")).to_contain_text(in_a_line)
    listed = guest.page.locator(".panel .row", has_text=in_a_line)
    await listed.get_by_role("link", name="Join").click()
    await expect(told(guest.page)).to_have_text(unusual)
    await guest.button("How to play").click()
    await expect(guest.page.locator(".steps")).to_contain_text("goes to whoever chose trump")
    await expect(guest.page.locator(".steps")).not_to_contain_text("swapped")
    await guest.button("Close").click()

    await host.hurry_room()
    await expect(host.page.get_by_text("Waiting for the others")).to_be_visible()
    await guest.button("I'm ready").click()
    await host.button("Start with bots").click()
    # The host deals, so the guest speaks first.
    upcard = (await guest.turn() and await guest.cards(".stock"))[-1]
    await guest.page.get_by_role("button", name="Take").click()
    await expect(guest.button(upcard)).to_be_visible()
    await expect(host.page.locator(".board [role=log]")).to_contain_text("gets the upcard.")
    await play_together(host, guest)
    await guest.button("Rematch").click()
    await expect(told(guest.page.locator(".room"))).to_have_text(unusual)
