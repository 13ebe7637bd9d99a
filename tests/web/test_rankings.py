"""Ranks, and the reasons in a match's report, as a player sees them."""

from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from harness.browser import PHONE
from harness.past_matches import append_to_log
from harness.results import forfeited
from tests.ranking.support import DEBERC_2, beats, league, new_players, with_moves

SHOW_REPORT = """async (matchId) => {
  const { matchReport } = await import("./js/ui/match-report.js");
  document.querySelector("main").replaceChildren(matchReport(matchId));
}"""
NEEDS = "more matches against established players: 9; more established opponents: 4"


async def test_a_player_with_no_rank_is_told_what_is_missing_and_what_was_held_back(visit, site):
    me, club = await visit(**PHONE), new_players(8)
    player, last_week = (await me.login())["playerId"], datetime.now(UTC) - timedelta(days=7)
    log = [*league(club, 2, rules=DEBERC_2, at=last_week), *league(club, 2, rules=DEBERC_2)]
    log += [beats(player, club[0], DEBERC_2)]
    log += [forfeited(DEBERC_2, [player, guest], [1]) for guest in new_players(34)]
    *_, last = await append_to_log(site, [with_moves(entry) for entry in log])

    await me.call("ranking.RankingService/GetMatchReport", {"matchId": last})
    await me.open("rankings")
    await me.page.get_by_role("radio", name="Deberc").click()
    await me.page.get_by_role("radio", name="2", exact=True).click()

    mine = me.page.locator(".mine")
    await expect(mine).to_contain_text(NEEDS)
    await expect(mine.get_by_role("img", name="No rank")).to_be_visible()
    await expect(me.page.locator(".ladder .place").nth(7)).to_have_text("8")
    assert await me.page.evaluate("document.documentElement.scrollWidth") == 390
    await me.page.set_viewport_size({"width": 390, "height": 400})
    await me.page.get_by_role("radio", name="Around me").click()
    await expect(mine).to_be_in_viewport()
    await me.open("profile")
    await expect(me.page.get_by_text(NEEDS)).to_be_visible()

    await me.page.evaluate(SHOW_REPORT, last)
    for words in ("most of what new players can give", "Your opponents hardly played", NEEDS):
        await expect(me.page.locator(".gains")).to_contain_text(words)


async def test_the_filters_survive_back_and_never_stand_over_another_list(visit):
    me = await visit("rankings")
    for name in ("Deberc", "3", "Around me"):
        await me.page.get_by_role("radio", name=name, exact=True).click()
    await me.open("friends")
    await me.page.go_back()
    await expect(me.page.locator(":checked + span")).to_have_text(
        ["Deberc", "3", "All time", "Around me"]
    )
    ladder = me.page.locator(".ladder")
    await expect(ladder).to_contain_text("You are not on this list yet")

    refusal = {"code": "RESOURCE_EXHAUSTED", "reason": "RATE_LIMITED"}
    await me.page.route(
        "**/GetLeaderboard", lambda route: route.fulfill(status=429, json=refusal), times=1
    )
    await me.page.get_by_role("radio", name="Week").click()
    await expect(ladder).to_contain_text("That was too fast")
    await me.button("Try again").click()
    await expect(ladder).to_contain_text("You are not on this list yet")
