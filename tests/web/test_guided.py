"""A newcomer learns each game by playing it."""

import pytest
from playwright.async_api import expect

from harness.browser import PHONE

LEARN = "Learn by playing"
HOLD_FRAMES = """() => {
  const request = requestAnimationFrame;
  let held = [];
  window.requestAnimationFrame = (action) => (held ? held.push(action) : request(action));
  window.releaseFrames = () => {
    for (const action of held) action();
    held = null;
  };
}"""


async def begin(me, game):
    await me.game(game).get_by_role("button", name=LEARN).click()
    await me.button("Let's go").click()


async def follow_the_guide(me, moves):
    said = []
    for _ in range(moves):
        assert await me.turn()
        await expect(me.page.locator(".hinted")).to_be_focused()
        said.append(await me.page.locator(".guide p").inner_text())
        await me.page.keyboard.press("Enter")
    return said


@pytest.mark.parametrize(("game", "moves"), [("Trick Call", 14), ("Deberc", 11)])
async def test_following_the_advice_wins_even_across_a_reload(visit, game, moves):
    me = await visit(**PHONE)
    await me.page.evaluate(HOLD_FRAMES)
    await begin(me, game)
    # On a busy device the table's first frame comes after the guide has spoken.
    await expect(me.page.locator(".hinted")).to_be_focused()
    await me.page.evaluate("releaseFrames()")
    said = await follow_the_guide(me, 4)
    await me.turn()
    await me.page.reload()
    said += await follow_the_guide(me, moves - 4)
    assert not await me.turn()
    assert len(set(said)) >= moves - 1
    await expect(me.page.locator(".results")).to_contain_text("You win!")
    await expect(me.page.locator(".results")).to_contain_text("earns no rating or experience")

    await me.button("Play a real match").click()
    await expect(me.page.locator(".results")).to_be_hidden()
    assert await me.turn()
    assert not await me.page.locator(".guide").count()
    await me.open()
    await expect(me.game(game).get_by_role("button", name=LEARN)).to_be_hidden()


async def test_the_offer_is_made_once_and_a_lesson_may_be_defied_left_and_skipped(visit):
    me = await visit()
    await me.game("Trick Call").get_by_role("button", name="I know this game").click()
    await begin(me, "Deberc")
    lesson = me.page.url
    await follow_the_guide(me, 1)
    await me.button("Keep").click()
    await me.turn()
    await expect(me.page.locator(".guide")).to_contain_text("The bulb gives a hint.")
    assert not await me.page.locator(".hinted").count()

    await me.open()
    await me.page.reload()
    await expect(me.button("Continue")).to_be_visible()
    assert not await me.page.get_by_role("button", name=LEARN).count()
    await me.open("rules")
    await me.page.get_by_role("radio", name="Deberc").check()
    await me.page.get_by_role("button", name=LEARN).click()
    await me.button("Skip the lesson").click()
    assert me.page.url == lesson
    await me.button("End the match").click()
    await expect(me.game("Deberc")).to_be_visible()
    await expect(me.button("Continue")).to_be_hidden()
