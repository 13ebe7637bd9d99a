"""The table says why, in words."""

import pytest
from playwright.async_api import expect

from tests.web.positions import LAST_TO_PLAY, SEVEN_TRUMPS, duel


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
    await expect(me.page.locator(".prompt")).to_contain_text("would choose: jack of hearts")


@pytest.mark.parametrize("forced", [False, True])
async def test_a_dealer_who_may_not_pass_is_told_so(visit, site, forced):
    me = await visit()
    await me.sit_at_record(site, duel("pass", "pass", "pass", dealer=0, forced_dealer=forced))
    await me.turn()
    assert await me.button("Pass").count() == (not forced)
    assert await me.page.get_by_text("As dealer you may not pass now.").count() == forced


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
