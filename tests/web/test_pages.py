"""The screens round the table."""

import re
from datetime import date
from uuid import uuid4

import pytest
from playwright.async_api import expect

from harness.browser import PHONE
from harness.past_matches import append_to_log, past_match
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE
from trickhall.rules import Game, Rules
from trickhall.services.ranking.achievements import ACHIEVEMENTS
from trickhall.services.web.files import FOLDER

CHECK_DEALS = """async ({ match, commitment }) => {
  const { checkDeals } = await import("./js/replay/fairness.js");
  const { committed, deals } = await checkDeals(match.log, commitment);
  return [committed, deals];
}"""


@pytest.mark.parametrize(("locale", "rules"), [("uk-UA", "Як грати"), ("ru", "Как играть")])
async def test_every_page_fits_a_phone_in_the_browsers_language(visit, locale, rules):
    me = await visit(locale=locale, **PHONE)
    for path in ("", "rankings", "friends", "history", "profile", "account", "sign-in", "rules"):
        await me.open(path)
        assert await me.page.evaluate("document.documentElement.scrollWidth") == 390
        assert not re.search(r"\b(the|and|of)\b", await me.page.locator("body").inner_text())
    await expect(me.page.get_by_role("heading", level=1)).to_have_text(rules)


async def test_settings_are_remembered(visit):
    me = await visit(saved={})
    await me.button("Settings").click()
    await me.page.get_by_role("switch", name="Music").uncheck()
    await me.page.get_by_role("radio", name="Українська").click()
    await me.button("Налаштування").click()
    await expect(me.page.get_by_role("switch", name="Музика")).not_to_be_checked()
    await expect(me.page.get_by_role("switch", name="Звуки")).to_be_checked()


async def test_a_dead_link_says_so(visit):
    me = await visit("join/AAAAAA")
    await expect(me.page.get_by_text("That table has closed")).to_be_visible()


async def test_a_profile_offers_actions_only_on_someone_who_is_there(visit):
    me, other = await visit(), await visit()
    account = await other.call("lobby.AccountService/GetAccount", {})
    await me.open(f"profile/{account['account']['profile']['playerId']}")
    await expect(me.button("Add a friend")).to_be_visible()

    await me.open(f"profile/{uuid4()}")
    await expect(me.page.get_by_role("heading", name="Former player")).to_be_visible()
    await expect(me.button("Add a friend")).to_be_hidden()

    await me.open("profile/nobody")
    await expect(me.page.locator(".failure").first).to_be_visible()
    await expect(me.button("Add a friend")).to_be_hidden()


async def test_rated_matches_reach_the_rankings_and_pass_the_fairness_check(visit, site):
    me = await visit()
    player = (await me.login())["playerId"]
    tables = [Rules(game, seats) for game in Game for seats in (2, 3, 4)]
    entries = [past_match(rules, [player], mode=MODE_MATCHMADE) for rules in tables]
    await append_to_log(site, entries)
    ids = [{"matchId": entry.ended.setup.match_id} for entry in entries]
    await me.call("ranking.RankingService/GetMatchReport", ids[-1])
    await me.open("rankings")
    await expect(me.page.locator(".mine")).to_contain_text("Matches: 1")

    for match_id in ids:
        match = (await me.call("replay.ReplayService/GetMatch", match_id | {"withLog": True}))[
            "match"
        ]
        state = await me.call("replay.ReplayService/GetState", match_id)
        given = {
            "match": match,
            "commitment": state["step"]["update"]["view"]["table"]["seedCommitment"],
        }
        committed, deals = await me.page.evaluate(CHECK_DEALS, given)
        assert committed and deals and all(deals)

        events = match["log"]["commits"][0]["events"]
        next(event["dealStarted"] for event in events if "dealStarted" in event)["hands"].reverse()
        forged = await me.page.evaluate(CHECK_DEALS, given | {"commitment": "0" * 64})
        assert forged == [False, [False, *deals[1:]]]


def test_the_client_words_every_achievement_as_ranking_does():
    source = (FOLDER / "js/ui/career.js").read_text()
    found = re.findall(r'(\w+): \[\s*"\w+",\s*t\("(.+?)"\),\s*t\("(.+?)"\)', source)
    assert found == [(each.id, each.title, each.description) for each in ACHIEVEMENTS.values()]


async def test_unfinished_matches_are_dated_and_can_all_be_reached_or_ended(visit):
    me = await visit()
    # The bots are too slow to take trump and show a deberc, which would end the match.
    wish = {"rules": {"game": "GAME_DEBERC"}, "settings": {"botPace": "10s"}}
    for _ in range(6):
        await me.call("lobby.PlayService/PlaySolo", wish)
    await me.page.get_by_role("link", name="All unfinished matches").click()
    await expect(me.button("Continue")).to_have_count(6)
    last = me.page.locator(".waiting .row").last
    await expect(last).to_contain_text(str(date.today().year))
    await expect(last).to_contain_text("Deal 1 · You 0, against 0")
    await me.button("Discard the match").last.click()
    await expect(me.page.get_by_role("dialog")).to_contain_text("cannot be taken up again")
    await me.button("Discard").click()
    await expect(me.button("Continue")).to_have_count(5)

    refusal = {"code": "INTERNAL", "reason": "INTERNAL", "message": "raw"}
    for call in ("GetView", "ListOpenRooms"):
        await me.page.route(f"**/{call}", lambda route: route.fulfill(status=500, json=refusal))
    await me.open()
    await expect(me.page.get_by_text("Something went wrong on the server.")).to_have_count(5)
    await me.page.unroute_all()
    await me.button("Try again").first.click()
    await expect(me.page.locator(".waiting .row").first).to_contain_text("You 0, against 0")


async def test_slips_in_links_and_names_are_forgiven_or_told_plainly(visit):
    me = await visit()
    for screen in ("match", "replay", "room", "profile", "history"):
        await me.open(f"{screen}/cut-short")
        await expect(me.page.locator("main")).to_contain_text("Something in that link")
    await me.open("friends")
    await me.page.get_by_role("textbox").fill(await me.page.locator(".me .name").inner_text())
    await me.button("Add").click()
    await expect(me.page.get_by_role("alert")).to_have_text("That is your own name.")

    opened = await me.call("lobby.RoomService/OpenRoom", {"rules": {"game": "GAME_DEBERC"}})
    await me.open()
    await me.page.get_by_label("Table code").fill(f"{me.url}/#/join/{opened['room']['code']}/ ")
    await me.button("Join").click()
    await expect(me.page.locator(".code")).to_have_text(opened["room"]["code"])
