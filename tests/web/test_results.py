"""A ranked match that someone leaves, as both people see it in Chromium."""

from playwright.async_api import expect

from harness.browser import PHONE

RANKED = {
    "rules": {"game": "GAME_DEBERC", "seats": 2, "target": "TARGET_1001"},
    "declineBots": True,
}


async def test_the_leaver_loses_on_every_screen_and_the_other_need_not_play_on(visit, site):
    stayer, leaver = people = [await visit(), await visit(**PHONE)]
    for person in people:
        await person.call("lobby.MatchmakingService/JoinQueue", RANKED)
        await person.open("queue")
    for person in people:
        await expect(person.page.locator(".hand img")).to_have_count(6)
    match_id = stayer.page.url.rpartition("/")[2]

    await leaver.button("Back").click()
    await expect(leaver.page.get_by_role("dialog")).to_contain_text("You will lose this ranked")
    await leaver.button("Leave").click()
    await stayer.button("Take the win").wait_for()
    await stayer.button("Take the win").click()

    results = stayer.page.locator(".results")
    await expect(results).to_contain_text("You win!")
    await expect(results.locator("li").last).to_contain_text("Left the match · deal 1")
    await expect(results).to_contain_text("Rating")
    await leaver.open(f"match/{match_id}")
    await expect(leaver.page.locator(".results")).to_contain_text("You left, and so lost")
    await expect(leaver.page.locator(".results")).to_contain_text("Rating")
    await leaver.open("history")
    row = leaver.page.locator(".history li")
    await expect(row).to_contain_text("Left the match")
    await expect(row.locator(".place")).to_have_text("2")

    voided = await site.command("admin", "void", match_id)
    assert voided.returncode == 0, voided.stderr
    await stayer.open("history")
    await expect(stayer.page.locator(".history li")).to_contain_text("Voided by an operator")
    await stayer.page.locator(".history a").click()
    await expect(stayer.page.get_by_role("region", name="Result")).to_contain_text("Voided")
    await stayer.open(f"match/{match_id}")
    await expect(results.get_by_role("heading")).to_have_text("Voided by an operator")
