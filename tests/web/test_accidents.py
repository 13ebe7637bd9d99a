"""Nothing that matters is done by a slip of the hand, or without warning."""

from playwright.async_api import expect

from tests.web.positions import duel

# Presses a place twice, as soon as the first press has put another move there.
PRESS_TWICE = """async (first) => {
  const press = (target) => {
    const event = new MouseEvent("click", { bubbles: true, detail: 1, clientX: 9, clientY: 9 });
    target.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: (now += 200) }));
  };
  let now = performance.now();
  press(document.querySelector(first));
  const offered = () => document.querySelector(".hand [aria-disabled=false]");
  while (!offered()) await new Promise(requestAnimationFrame);
  const held = document.querySelectorAll(".hand button").length;
  press(offered());
  return held - document.querySelectorAll(".hand button").length;
}"""


async def test_a_double_click_plays_one_card(visit, site):
    me = await visit()
    await me.sit_at_record(site, duel("take", "keep", "9S", dealer=0))
    assert await me.page.evaluate(PRESS_TWICE, "[data-card=CARD_AS]") == 0
    await me.page.keyboard.press("Enter")
    await expect(me.page.locator(".hand button")).to_have_count(7)
