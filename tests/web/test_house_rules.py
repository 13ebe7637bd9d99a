"""Choosing house rules in Chromium, and being told of them."""

import json

from playwright.async_api import expect

from harness.browser import PHONE, QUICK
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
    scripts = [path for path in FOLDER.rglob("*.js") if path.parent.name != "games"]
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
