"""Ranks, and the reasons in a match's report, as a player sees them."""

import asyncio
import re
from datetime import UTC, datetime, timedelta
from itertools import combinations

from playwright.async_api import expect

from harness.boxes import WORST_SHAPES, misfits
from harness.browser import PHONE, QUICK, Visitor
from harness.past_matches import append_to_log
from harness.results import ended, forfeited
from tests.ranking.support import DEBERC_2, DEBERC_3, beats, league, new_players, with_moves

SHOW_REPORT = """async (matchId) => {
  const { matchReport } = await import("./js/ui/match-report.js");
  document.querySelector("main").replaceChildren(matchReport(matchId));
}"""
NEEDS = "9 more matches against established players; 4 more established opponents"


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
    await me.page.reload()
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

    held = asyncio.Queue()
    await me.page.route("**/GetLeaderboard", lambda route: held.put_nowait(route), times=1)
    await me.page.get_by_role("radio", name="Week").click()
    await expect(ladder.get_by_text("You are not on this list yet")).to_be_hidden()
    await expect(ladder).to_have_attribute("aria-busy", "true")
    refusal = {"code": "RESOURCE_EXHAUSTED", "reason": "RATE_LIMITED"}
    await (await held.get()).fulfill(status=429, json=refusal)
    await expect(ladder).to_contain_text("That was too fast")
    await me.button("Try again").click()
    await expect(ladder).to_contain_text("You are not on this list yet")


async def test_past_seasons_are_announced_browsed_and_worn_as_badges(browser, own_system):
    """On a server of its own, since other tests' matches would make more seasons."""
    await own_system.start()
    # The last visit was long ago.
    me = await Visitor.arrive(browser, own_system.url, QUICK | {"season": 1}, **PHONE)
    await me.open("rules")
    player, club = (await me.login())["playerId"], new_players(6)
    log = []
    for month, order in ((5, [*club, player]), (8, [player, *club])):
        at = datetime(2019, month, 1, tzinfo=UTC)
        tables = sorted(combinations(order, 3), key=lambda table: sum(map(order.index, table)) % 5)
        log += [ended(DEBERC_3, table, [1, 2, 3], at=at) for table in tables * (month // 4)]
    log.append(ended(DEBERC_3, [player, *club[:2]]))
    *_, last = await append_to_log(own_system, [with_moves(entry) for entry in log])
    await me.call("ranking.RankingService/GetMatchReport", {"matchId": last})
    page, bar = me.page, me.page.locator(".season-bar")

    await me.open()
    await expect(page.get_by_role("dialog")).to_contain_text("The season is over")
    assert await misfits(page, WORST_SHAPES) == []
    await page.get_by_role("dialog").get_by_role("link", name="Season champion").click()
    await expect(bar).to_contain_text(re.compile("July.*September 2019Final list · 7 players"))
    await expect(page.locator(".mine .place")).to_have_text("1")

    await me.button("Earlier season").click()
    await expect(bar.get_by_role("heading")).to_be_focused()
    await page.reload()
    await expect(bar).to_contain_text("April")
    await expect(page.locator(".ladder li").last).to_have_class(re.compile("mine"))
    await expect(me.button("Earlier season")).to_be_disabled()
    await page.locator(".past-seasons button", has_text="July").click()
    await me.button("Later season").click()
    await expect(bar).to_contain_text("Every rank at the close earns a badge")
    await expect(me.button("Later season")).to_be_disabled()
    assert await misfits(page, WORST_SHAPES) == []

    await me.open("profile")
    await expect(page.locator(".season-badge").first).to_contain_text("Place 1 of 7")
    assert await page.evaluate("JSON.parse(localStorage['trickhall.season'])") > 1

    # Someone who was not there is told so, and not that the list is empty.
    stranger = await Visitor.arrive(browser, own_system.url)
    await stranger.open("rankings/GAME_DEBERC-3-PERIOD_SEASON-VIEW_AROUND_ME-2019-Q3")
    for view, words in (("Around me", "You were not on"), ("Friends", "Neither you nor")):
        await stranger.page.get_by_role("radio", name=view).click()
        await expect(stranger.page.locator(".ladder")).to_contain_text(words)
    await stranger.page.get_by_role("radio", name="All time").click()
    await stranger.page.get_by_role("radio", name="Around me").click()
    await expect(stranger.page.locator(".ladder")).to_have_text(re.compile("^You are not on this"))
    await expect(stranger.page.locator(".past-seasons")).to_have_count(0)
    for visitor in (me, stranger):
        await visitor.context.close()
        assert visitor.errors == []
