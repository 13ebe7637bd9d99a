"""The end of a match, as people see it in Chromium."""

import asyncio
from contextlib import aclosing

from playwright.async_api import expect

from harness.boxes import in_each_shape
from harness.browser import PHONE
from harness.system import eventually
from tests.web.positions import SEVEN_TRUMPS

RANKED = {
    "rules": {"game": "GAME_DEBERC", "seats": 2, "target": "TARGET_1001"},
    "declineBots": True,
}
PLACES = """(buttons) => Object.fromEntries(
  buttons.map((each) => [each.textContent, each.getBoundingClientRect().toJSON()]))"""


async def test_looking_away_from_a_ranked_match_is_said_to_lose_it(visit):
    me, other = people = [await visit(), await visit()]
    ids = [{"playerId": (await each.login())["playerId"]} for each in people]
    for person, friend in zip(people, reversed(ids), strict=True):
        await person.call("lobby.SocialService/AddFriend", friend)
        await person.call("lobby.MatchmakingService/JoinQueue", RANKED)
        await person.open("queue")
    await expect(me.page.locator(".hand img")).to_have_count(6)

    room = (await other.call("lobby.RoomService/OpenRoom", {"rules": RANKED["rules"]}))["room"]
    await other.call("lobby.SocialService/Invite", ids[0] | {"roomId": room["roomId"]})
    await me.button("Join").click()
    await expect(me.page.get_by_role("dialog")).to_contain_text("staying away loses it")
    await me.button("Cancel").click()
    await me.open("rules")
    await expect(me.page.locator(".summons")).to_contain_text("staying away loses it")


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
    await leaver.call("replay.ReplayService/GetMatch", {"matchId": match_id})
    await leaver.open("history")
    row = leaver.page.locator(".history li")
    await expect(row).to_contain_text("Left the match")
    await expect(row.locator(".place")).to_have_text("2")

    voided = await site.command("admin", "void", match_id)
    assert voided.returncode == 0, voided.stderr

    async def is_void_everywhere():
        asked = {"matchId": match_id}
        report = (await stayer.call("ranking.RankingService/GetMatchReport", asked))["report"]
        match = (await stayer.call("replay.ReplayService/GetMatch", asked))["match"]
        return match["voided"] and report["unrated"] == "UNRATED_VOIDED"

    await eventually(is_void_everywhere)
    await stayer.open("history")
    await expect(stayer.page.locator(".history li")).to_contain_text("Voided by an operator")
    await stayer.page.locator(".history a").click()
    await expect(stayer.page.get_by_role("region", name="Result")).to_contain_text("Voided")
    await stayer.open(f"match/{match_id}")
    await expect(results.get_by_role("heading")).to_have_text("Voided by an operator")


async def test_no_button_moves_when_the_report_comes(visit, site):
    me, asked = await visit("rules"), asyncio.Queue()
    await me.page.route("**/GetMatchReport", asked.put, times=1)
    await me.sit_at_record(site, SEVEN_TRUMPS)
    await me.page.get_by_role("button", name="Take").click()
    report, buttons = await asked.get(), me.page.locator(".results .button:visible")

    async def places():
        async with aclosing(in_each_shape(me.page, ("small", "phone", "desktop"))) as shapes:
            return [await buttons.evaluate_all(PLACES) async for _ in shapes]

    before = await places()
    await report.continue_()
    await expect(me.page.locator(".gains")).to_contain_text("Unrated")
    await expect(me.button("Other ways")).to_be_visible()
    for early, late in zip(before, await places(), strict=True):
        assert "Replay" in early and early == {label: late[label] for label in early}
