"""The table says why, in words."""

import re

from playwright.async_api import expect

from harness.browser import QUICK
from harness.screens.positions import with_a_pot
from tests.web.positions import LAST_TO_PLAY, SEVEN_TRUMPS, before_last_trick, duel
from trickhall.rules import Rules


async def test_an_illegal_card_and_a_hint_are_put_into_words(visit, site):
    me = await visit()
    for led, tapped, words in [
        ("9S", "jack of hearts", "You must follow suit: spades."),
        ("7C", "ace of spades", "so you must play a trump"),
        ("9H", "seven of hearts", "You must beat the highest trump."),
    ]:
        await me.sit_at_record(site, duel("take", "keep", led, dealer=0))
        await me.button(tapped).dispatch_event("click")
        await expect(me.page.locator(".prompt")).to_contain_text(words)
    await me.button("Hint").click()
    await expect(me.page.locator(".prompt")).to_contain_text("Best: jack of hearts")


async def test_a_dealer_who_may_not_pass_is_told_why(visit, site):
    me = await visit()
    await me.sit_at_record(site, duel("pass", "pass", "pass", dealer=0, forced_dealer=True))
    await expect(me.page.locator(".prompt")).to_contain_text("at this table the dealer must choose")
    assert not await me.button("Pass").count()

    record = duel("pass", "pass", "pass", dealer=0)
    record["deals"][:0] = [record["deals"][0] | {"moves": ["pass"] * 4}] * 2
    await me.sit_at_record(site, record)
    await expect(me.page.locator(".prompt")).to_contain_text("after two void deals")
    await me.button("Deal 2").click()
    await expect(me.page.get_by_role("dialog")).to_contain_text("That is two in a row")


async def test_the_rules_screen_has_the_rare_cases(visit):
    me = await visit("rules")
    await me.page.get_by_role("radio", name="Deberc").click()
    for words in (
        "After two void deals in a row, the dealer must choose",
        "Seven trumps in a row win the match at once",
        "its points go into a pot",
        "only if their side takes a trick",
    ):
        await expect(me.page.locator("main")).to_contain_text(words)


async def test_the_sheet_names_both_partners(visit, site):
    me = await visit()
    await me.sit_at_record(site, with_a_pot(4))
    for heading in map(me.page.locator(".paper th.side").nth, (0, 1)):
        await expect(heading.locator(".name")).to_have_count(2)


async def test_two_ways_to_play_one_card_are_told_apart_by_their_calls(visit):
    me = await visit("rules")
    describe = """async () => {
      const { callsOf } = await import("./js/table/advice.js");
      const [quiet, called] = [{ card: "CARD_KD" }, { card: "CARD_KD", runs: true, bella: true }];
      return [callsOf(quiet, [called]), callsOf(called, [quiet])];
    }"""
    assert await me.page.evaluate(describe) == [
        "without calling runs, without calling bella",
        "calling runs, calling bella",
    ]


ROWS = """(rows) => Object.fromEntries(rows.map(({ cells: [label, ...cells] }) =>
  [label.textContent, cells.map((cell) => Number(cell.textContent.replace("−", "-")))]))"""


async def test_a_third_bide_is_a_sum_that_stays_and_that_the_sheet_opens_again(visit, site):
    def is_third_bide(line):
        return line.declarer == 0 and line.seats[0].change == -100 and line.seats[1].runs

    record, line = before_last_trick(Rules("deberc", 3, target=1001), is_third_bide)
    me, own = await visit(saved=QUICK | {"pace": "normal"}), line.seats[0]
    await me.sit_at_record(site, record)
    await me.turn()
    await me.move()
    summary = me.page.locator(".banner:has(.sum)")
    await expect(summary).to_contain_text(f"that is bide no. {own.bides}, which costs 100")
    await expect(me.page.locator(".unseen[role=log]")).to_contain_text(f"Deal {line.number + 1}: ")
    parts = await summary.locator(".part").evaluate_all(ROWS)
    assert [*map(sum, zip(*parts.values(), strict=True))] == [each.change for each in line.seats]
    assert (parts["Handed over"][0], parts["Bide penalty"][0]) == (-own.points, -100)
    assert parts["Runs"][1] == line.seats[1].runs
    await expect(me.button("Continue")).to_be_focused()
    await me.turn()

    deal, dialog = me.button(f"Deal {line.number + 1}"), me.page.get_by_role("dialog")
    runs = me.page.locator(".paper tbody tr").last.locator("td").nth(1).locator(".call sub")
    await expect(runs).to_have_text(str(line.seats[1].runs), use_inner_text=True)
    await me.press(deal)
    assert await dialog.locator(".part").evaluate_all(ROWS) == parts
    match_id = me.page.url.rpartition("/")[2]
    await me.call("table.TableService/Leave", {"matchId": match_id})
    await me.button("Close").click()
    await expect(me.page.locator(".results li.row")).to_have_count(3)
    assert not await me.page.locator(".results .place").count()
    await me.page.get_by_role("link", name="Replay").click()
    await me.page.get_by_role("slider").wait_for()
    await me.page.locator(".paper tbody td").last.click()
    assert await dialog.locator(".part").evaluate_all(ROWS) == parts


async def test_at_the_instant_pace_a_lost_run_and_a_summary_still_show(visit, site):
    me = await visit()
    await me.sit_at_record(site, duel("take", "keep", "7C runs", dealer=0))
    await me.turn()
    await me.move()
    await expect(me.page.locator(".banner")).to_contain_text("as another has a higher card")
    await me.sit_at_record(site, LAST_TO_PLAY)
    await me.move()
    await expect(me.page.locator(".banner .sum")).to_contain_text("Too many−2")


HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# A headless browser has no screen to keep on.
COUNT_LOCKS = """() => {
  window.locks = 0;
  navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });
}"""


async def test_a_match_keeps_the_screen_on_and_calls_from_a_hidden_tab(visit, site):
    me = await visit()
    await me.page.evaluate(COUNT_LOCKS)
    await me.sit_at_record(site, duel())
    await me.turn()
    for hidden in (True, False):
        await me.page.evaluate(HIDE, hidden)
        await me.page.wait_for_function("(wanted) => locks === wanted", arg=int(not hidden))
        assert ("Your turn" in await me.page.title()) == hidden
    await me.open()
    assert await me.page.evaluate("locks") == 0


async def test_a_hidden_tab_stops_calling_once_the_move_is_made_elsewhere(visit, site):
    me = await visit(saved=QUICK | {"pace": "normal"})
    await me.sit_at_record(site, LAST_TO_PLAY)
    await me.turn()
    await me.page.evaluate(HIDE, True)
    await expect(me.page).to_have_title(re.compile("Your turn"))

    match = {"matchId": me.page.url.rpartition("/")[2]}
    turn = (await me.call("table.TableService/GetView", match))["update"]["view"]["turn"]
    command = {"id": "elsewhere", "turnId": turn["id"], "move": turn["legal"][0]}
    await me.call("table.TableService/Act", match | {"command": command})
    # The summary holds the show up. Leaving keeps the next deal from bringing another turn.
    await expect(me.page.locator(".banner .sum")).to_be_visible()
    await me.call("table.TableService/Leave", match)

    await expect(me.page).not_to_have_title(re.compile("Your turn"))


async def test_a_win_by_seven_trumps_is_explained(visit, site):
    me = await visit()
    await me.sit_at_record(site, SEVEN_TRUMPS)
    await me.page.get_by_role("button", name="Take").click()
    await expect(me.page.locator(".results")).to_contain_text("Seven trumps in a row win")


async def test_the_last_trick_of_a_deal_can_be_looked_at_in_the_next(visit, site):
    me = await visit()
    await me.sit_at_record(site, LAST_TO_PLAY)
    await me.move()
    await expect(me.page.locator(".hand button")).to_have_count(2)
    await me.button("Last trick").click()
    assert (await me.cards("dialog"))[-1] == "ace of hearts"
