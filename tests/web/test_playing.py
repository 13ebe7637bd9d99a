"""Matches against the bots, played in Chromium."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from harness.browser import PHONE, QUICK, Visitor
from harness.past_matches import append_to_log, past_match
from trickhall.rules import Game, Rules

ONE_DEAL = {"game": "GAME_DEBERC", "seats": 3, "target": "TARGET_SINGLE_DEAL"}
SHORT_GAMES = QUICK | {"rules": {"GAME_DEBERC": ONE_DEAL, "GAME_TRICK_CALL": {"seats": 2}}}


async def play_the_bots(visitor, game):
    await visitor.game(game).get_by_role("button", name="Play the bots").click()


async def archived(visitor):
    match_id = visitor.page.url.rpartition("/")[2]
    return (await visitor.call("replay.ReplayService/GetMatch", {"matchId": match_id}))["match"]


async def totals_shown(visitor):
    texts = await visitor.page.locator(".seat .total").all_inner_texts()
    return [int(text.replace("−", "-")) for text in texts]


async def test_trick_call_from_the_first_click_to_the_replay(visit):
    me = await visit(saved=SHORT_GAMES)
    page = me.page
    await play_the_bots(me, "Trick Call")
    await me.play_out()
    totals = (await archived(me))["totals"]
    assert await totals_shown(me) == totals
    await expect(page.locator(".paper tbody tr")).to_have_count(8)
    await expect(page.locator(".results")).to_contain_text(re.compile(r"\+\d+ XP.*Take a Seat"))

    await page.get_by_role("link", name="Home").click()
    await page.get_by_role("link", name="History").click()
    await page.locator("a[href^='#/replay/']", has_text="Trick Call").click()
    for _ in range(2):
        await me.button("Next deal").click()
    await expect(page.locator(".fan img")).to_have_count(3)
    await me.press(page.get_by_role("slider"), "End")
    assert await totals_shown(me) == totals

    await me.button("Were the deals fair?").click()
    await expect(page.get_by_role("dialog")).to_contain_text("These deals were fair")
    await expect(page.get_by_role("dialog")).to_contain_text("saw it during play")


async def test_a_review_leads_to_the_mistake(visit, site, tmp_path):
    me = await visit()
    sure_trick = {"hands": [["AH"], ["JC"], ["7C"], ["8C"]], "moves": []}
    record = {"game": "trick_call", "seats": 4, "dealer": 3, "deals": [sure_trick]}
    (tmp_path / "ace.json").write_text(json.dumps(record))
    await me.sit_at(site, tmp_path / "ace")
    match_id = me.page.url.rpartition("/")[2]
    await me.button("0").click()
    await me.page.locator(".hand [aria-disabled=false]").wait_for()
    await me.call("table.TableService/Leave", {"matchId": match_id})

    await me.page.get_by_role("link", name="Replay").click()
    await me.button("Review my play").click()
    await expect(me.page.locator(".mistakes button")).to_contain_text(re.compile(r"−\d\.\dpoints"))
    await me.page.locator(".mistakes button").click()
    await expect(me.page.locator(".lesson")).to_contain_text("top trumps were sure to take more")
    await expect(me.page.locator(".lesson")).to_contain_text(
        re.compile(r"You chose: Bid 0\. Better by about \d\.\d points: Bid 1\.")
    )
    await expect(me.page.locator(".seat.active")).to_have_attribute("data-place", "bottom")
    await expect(me.page.locator(".review dd").first).to_have_text("0%")

    await me.button("Try again, unrated").click()
    await expect(me.button("ace of hearts")).to_be_visible()
    await expect(me.page.locator(".prompt")).to_contain_text("How many tricks")
    await me.page.evaluate("location.hash = '#/profile'")
    await expect(me.page.locator(".coaching .costs")).to_contain_text("1 time")


@pytest.mark.long
async def test_a_review_lists_as_many_mistakes_as_it_counts(visit, site):
    me = await visit()
    entry = past_match(Rules(Game.TRICK_CALL, 2), [(await me.login())["playerId"]])
    (match_id,) = await append_to_log(site, [entry])
    await me.call("replay.ReplayService/GetMatch", {"matchId": match_id})
    await me.open(f"replay/{match_id}")
    await me.button("Review my play").click()
    counted = int(await me.page.locator(".review dd").nth(2).inner_text())
    assert counted > 5
    await expect(me.page.locator(".mistakes button")).to_have_count(counted)


async def test_deberc_on_a_phone_with_motion_and_a_rematch(visit):
    saved = {"pace": "fast", "bot-level": "BOT_LEVEL_EASY"}
    me = await visit(saved=saved, **PHONE, reduced_motion="no-preference")
    await me.game("Deberc").get_by_role("button", name="Options").click()
    for option in ("2", "One deal"):
        await me.page.get_by_role("radio", name=option, exact=True).check()
    await me.button("Deal").click()
    await me.play_out()
    assert await totals_shown(me) == (await archived(me))["totals"]
    assert await me.page.evaluate("document.documentElement.scrollWidth") == 390

    played = me.page.url
    await me.button("Rematch").click()
    # Six, or nine once the bot has taken trump.
    await expect(me.page.locator(".hand button").nth(5)).to_be_attached()
    assert me.page.url != played


async def test_a_ranked_match_is_found_and_played_by_keyboard(visit):
    me = await visit(saved=SHORT_GAMES)
    await me.press(me.game("Deberc").get_by_role("button", name="Ranked"))
    await me.press(me.button("Find a match"))
    while await me.turn() and not await me.page.locator(".pill.gold").count():
        await me.page.keyboard.press("Enter")
    held = await me.cards(".hand")
    last_legal = (await me.cards(".hand [aria-disabled=false]"))[-1]
    await me.page.keyboard.press("ArrowLeft")
    await me.page.keyboard.press("Enter")
    assert set(held) - set(await me.cards(".hand")) == {last_legal}
    await expect(me.page.locator(".board [role=log]")).to_contain_text(f"plays: {last_legal}.")

    await me.button("Back").click()
    await me.button("End the match").click()
    await expect(me.game("Deberc")).to_be_visible()


async def test_a_ranked_rematch_asks_for_the_same_company(visit):
    me = await visit()
    await me.game("Trick Call").get_by_role("button", name="Ranked").click()
    await me.page.get_by_role("switch", name="Let bots fill the table").uncheck()
    await me.button("Find a match").click()
    await me.button("Cancel").click()
    await expect(me.game("Deberc")).to_be_visible()
    rematch = "async (setup) => (await import('./js/lobby/seats.js')).rematch(setup)"
    async with me.page.expect_request("**/JoinQueue") as asked:
        await me.page.evaluate(rematch, {"mode": "MODE_MATCHMADE", "rules": ONE_DEAL})
    assert (await asked.value).post_data_json["declineBots"]
    await me.button("Cancel").click()
    await expect(me.game("Deberc")).to_be_visible()


async def test_the_table_is_laid_while_the_match_is_made_and_cleared_if_it_is_refused(visit):
    me = await visit()
    asked = asyncio.Queue()
    await me.page.route("**/PlaySolo", asked.put)

    await play_the_bots(me, "Deberc")
    await expect(me.page.locator(".board[aria-busy]")).to_be_visible()
    await (await asked.get()).continue_(post_data={"rules": {"game": "GAME_DEBERC", "seats": 5}})
    await expect(me.page.get_by_role("alert")).to_contain_text("is not right")

    await play_the_bots(me, "Trick Call")
    await (await asked.get()).continue_()
    assert await me.turn()
    await me.page.go_back()
    await expect(me.button("Continue")).to_be_visible()


async def test_a_screen_reader_is_told_the_hand_the_scores_and_whose_turn_it_is(visit, site):
    me = await visit()
    await me.sit_at(site, "bella", "--moves=all")
    await expect(me.page.get_by_role("log")).to_contain_text(re.compile("Your cards: .*of clubs"))
    await expect(me.page.get_by_role("group", name="Fox bot")).to_match_aria_snapshot(
        "- group:\n  - text: Fox bot Score 0"
    )
    await expect(me.page.locator(".seat[aria-current=true]")).to_have_accessible_name(
        re.compile("Guest")
    )
    await me.page.set_viewport_size(PHONE["viewport"])
    await me.press(me.button("Score sheet"))
    await expect(me.button("Score sheet")).to_have_attribute("aria-expanded", "true")
    await me.page.keyboard.press("Escape")
    await expect(me.page.locator(".hand button").first).to_be_focused()


async def test_the_barred_bid_is_explained_and_a_hint_points_elsewhere(visit, site):
    me = await visit()
    await me.sit_at(site, "barred-bid", "--moves=all")
    await expect(me.button("1")).to_be_disabled()
    await expect(me.button("1")).to_have_accessible_description(re.compile("not add up to 1"))
    await me.button("Hint").click()
    await expect(me.page.locator(".hinted")).to_have_text("0")


async def test_the_seven_is_offered_and_calls_are_made_unless_switched_off(visit, site):
    me = await visit()
    await me.sit_at(site, "bella", "--moves=1", "--seven-window=30")
    await me.button("Swap").click()
    await expect(me.page.get_by_role("switch", name="Call bella")).to_be_checked()
    assert "jack of hearts" in await me.cards(".hand")
    await me.page.get_by_role("switch", name="Call runs").uncheck()
    await me.button("king of hearts").click()
    await expect(me.page.locator(".seat[data-place=bottom] .chip.gold")).to_have_text(["Bella"])


async def test_a_hanging_bide_goes_on_the_sheet_with_its_pot(visit, site):
    me = await visit()
    await me.sit_at(site, "hanging-bide", "--moves=all")
    await me.button("Last trick").click()
    assert await me.cards("dialog") == ["seven of diamonds", "jack of hearts"]
    await me.button("Close").click()
    await me.move()
    await expect(me.page.get_by_role("img", name="Hanging bide")).to_be_visible()
    await expect(me.page.locator(".pot")).to_have_text(re.compile(r"Pot: \d+"))


async def play_to_the_middle_of_a_trick(me):
    await play_the_bots(me, "Trick Call")
    while await me.turn():
        if await me.cards(".trick") and len(await me.cards(".hand")) > 1:
            return await me.cards(".trick"), await me.cards(".hand")
        await me.move()
    raise AssertionError("the viewer led every trick")


async def test_a_reload_in_mid_trick_returns_to_the_same_seat(visit):
    me = await visit()
    before = await play_to_the_middle_of_a_trick(me)
    await me.page.reload()
    assert await me.turn()
    assert (await me.cards(".trick"), await me.cards(".hand")) == before


async def test_a_move_made_while_the_server_is_down_counts_after_its_restart(visit, site):
    me, elsewhere = await visit(saved=SHORT_GAMES), await visit("rules")
    await play_to_the_middle_of_a_trick(me)
    card = (await me.cards(".hand [aria-disabled=false]"))[0]
    await site.processes[0].kill()
    reconnecting = me.page.get_by_role("status").get_by_text("Reconnecting…")
    await expect(reconnecting).to_be_visible()
    await expect(elsewhere.page.get_by_role("status")).to_have_text("Reconnecting…")
    await me.page.locator(".board [role=log]").evaluate("log => log.replaceChildren()")
    await me.move()
    await site.processes[0].start()
    await expect(me.page.locator(".board [role=log]")).to_contain_text(f"plays: {card}.")
    await expect(reconnecting).to_be_hidden()
    await expect(elsewhere.page.get_by_text("Reconnecting…")).to_be_hidden()
    await me.play_out()
    assert await totals_shown(me) == (await archived(me))["totals"]


async def test_a_match_goes_on_after_a_reload_while_the_lobby_is_down(browser, own_system):
    lobby, others = own_system.add("lobby"), own_system.add("table", "ai", "web")
    await asyncio.gather(lobby.start(), others.start())
    me = await Visitor.arrive(browser, own_system.url, SHORT_GAMES)
    async with me.context:
        await me.open()
        await play_the_bots(me, "Deberc")
        await me.turn()
        await lobby.kill()
        await me.page.reload()
        await me.play_out()
        await expect(me.button("Rematch")).to_be_visible()


async def test_six_tabs_play_at_once(visit):
    me = await visit(saved=SHORT_GAMES)
    tabs = [me.page, *[await me.context.new_page() for _ in range(5)]]
    for me.page in tabs:
        await me.open()
        await play_the_bots(me, "Trick Call")
    for me.page in tabs:
        await me.move()
        await expect(me.page.locator(".seat[data-place=bottom] .chip")).to_be_visible()
    assert len({tab.url for tab in tabs}) == 6
