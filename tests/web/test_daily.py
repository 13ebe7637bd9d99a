"""The daily contest and a challenge, as their players see them in Chromium."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from harness.browser import PHONE
from harness.daily import begin_day, pass_days
from harness.system import eventually


@pytest.mark.long
@pytest.mark.timeout(300)
async def test_a_day_from_its_first_deal_to_its_proof_and_a_challenge_on_its_cards(visit, site):
    await begin_day(site, "browser", seconds=120)
    me = await visit(**PHONE, permissions=["clipboard-read", "clipboard-write"])
    page, results = me.page, me.page.locator(".results")
    await page.get_by_role("link", name="Take part. Daily contest: Deberc").click()
    await me.button("Play").click()
    await me.turn()
    await expect(me.button("Hint")).to_have_count(0)
    await me.play_out()
    await expect(results).to_contain_text("Deals played: 1 of 8")
    await page.get_by_role("link", name="Finish later").click()
    await me.button("Play on").click()
    await me.turn()
    await me.button("Back").click()
    await expect(page.get_by_role("dialog")).to_contain_text("will score 0%")
    await me.button("End the match").click()

    async def has_ended_two():
        daily = (await me.call("lobby.DailyService/GetDaily", {"game": "GAME_DEBERC"}))["daily"]
        return daily["entry"]["matchesEnded"] == 2

    await eventually(has_ended_two)
    for _ in range(5):
        seat = await me.call("lobby.DailyService/PlayDaily", {"game": "GAME_DEBERC"})
        await me.call("table.TableService/Leave", {"matchId": seat["assignment"]["matchId"]})
    await me.open("daily/deberc")
    await me.button("Continue").click()
    await me.play_out()
    await expect(results).to_contain_text("Place so far1 of 1")
    await results.get_by_role("link", name="Your result").click()
    await me.button("Copy to share").click()

    async def shared():
        text = await page.evaluate("navigator.clipboard.readText()")
        return text.endswith("/#/daily/deberc") and text

    assert "⬜" * 6 in await eventually(shared)
    await expect(page.locator(".daily-deals")).not_to_contain_text("The expert")
    await me.open("history")
    await page.locator(".history a").first.click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Daily contest")

    await pass_days(site)
    yesterday = datetime.now(UTC).date() - timedelta(days=1)

    async def is_closed():
        request = {"game": "GAME_DEBERC", "day": str(yesterday)}
        return (await me.call("lobby.DailyService/GetDaily", request))["daily"]["secret"]

    await eventually(is_closed)
    await me.open(f"daily/deberc/{yesterday}")
    await expect(page.locator(".daily-figures")).to_contain_text("Final place1 of 1")
    await page.get_by_role("radio", name="Week").check()
    await expect(page.get_by_role("region", name="Leaders")).to_contain_text("1 day")
    await page.get_by_text("Are the deals fair?").click()
    await me.button("Check my cards").click()
    await expect(page.locator(".daily-proof")).to_contain_text("These deals were fair")
    await page.locator(".daily-deals a").filter(has_text="The expert").first.click()
    await me.button("Were the deals fair?").click()
    await expect(page.get_by_role("dialog")).to_contain_text("These deals were fair")
    await me.button("Close").click()

    await me.button("Result").click()
    await me.button("Challenge a friend").click()
    link = await page.get_by_label("Link to the challenge").input_value()
    friend = await visit(link.partition("#/")[2])
    await friend.button("Play").click()
    await friend.play_out()
    await friend.page.get_by_role("link", name="See them side by side").click()
    await expect(friend.page.get_by_role("heading", name="A dead heat")).to_be_visible()
    await friend.page.get_by_role("link", name="Replay").first.click()
    await expect(friend.page.locator(".hand img").first).to_be_visible()
    await me.open()
    await expect(page.locator(".todays")).to_contain_text("A dead heat")
