"""Nothing that matters is done by a slip of the hand, or without warning."""

from playwright.async_api import expect

from harness.browser import PHONE
from harness.screens.pages import open_room
from harness.system import eventually
from tests.web.positions import LAST_TO_PLAY, duel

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


# Presses each in turn, 200 ms apart and at one place, as if each had turned up under the finger.
PRESS_EACH = """async (selectors) => {
  let now = performance.now();
  for (const selector of selectors) {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    const event = new MouseEvent("click", { bubbles: true, detail: 1, clientX: 9, clientY: 9 });
    Object.defineProperty(event, "timeStamp", { value: (now += 200) });
    document.querySelector(selector).dispatchEvent(event);
  }
}"""


async def test_a_slow_double_click_plays_one_card_too(visit, site):
    me = await visit()
    await me.sit_at_record(site, duel("take", "keep", "9S", dealer=0))
    await me.button("ace of spades").hover(position={"x": 16, "y": 40})
    for count in (1, 2):
        await me.turn()
        await me.page.mouse.down(click_count=count)
        await me.page.mouse.up(click_count=count)
        await expect(me.page.locator(".hand button")).to_have_count(8)
        await me.page.wait_for_timeout(400)
    assert await me.page.locator(".hand button").count() == 8


async def test_a_second_tap_makes_no_bid_and_answers_no_dialog(visit, site):
    me = await visit()
    await me.sit_at_record(site, LAST_TO_PLAY)
    await me.move()
    await me.page.evaluate(PRESS_EACH, [".banner .sum", ".offers :enabled", ".offers :enabled"])
    await expect(me.page.locator(".question")).to_be_visible()
    await me.page.locator("h1").dispatch_event("click")
    await me.page.evaluate(PRESS_EACH, ["[aria-label=Back]", "dialog .danger"])
    assert not await me.page.locator("dialog .danger[aria-busy]").count()
    await me.button("Finish later").click()
    await expect(me.button("Continue")).to_be_visible()


async def test_a_finger_chooses_a_card_and_then_plays_it(visit, site):
    me = await visit(**PHONE)
    await me.sit_at_record(site, duel("take", "keep", "9S", dealer=0))
    hand, strip = me.page.locator(".hand button"), {"x": 12, "y": 30}
    for card in ("seven of spades", "ace of spades"):
        await me.button(card).tap(position=strip)
        assert await me.cards(".chosen") == [card]
    await expect(hand).to_have_count(9)
    await me.button("ace of spades").tap(position=strip)
    await expect(hand).to_have_count(8)

    await me.button("Settings").tap()
    await me.page.get_by_role("switch", name="Play a card with one tap").check()
    await me.button("Close").tap()
    await me.turn()
    await me.page.locator(".hand [aria-disabled=false]").last.tap(position=strip)
    await expect(hand).to_have_count(7)


async def test_a_shared_link_a_friend_and_a_match_are_not_given_up_unasked(visit):
    me, friend = await visit(), await visit()
    ids = [{"playerId": (await each.login())["playerId"]} for each in (me, friend)]
    await me.call("lobby.SocialService/AddFriend", ids[1])
    await friend.call("lobby.SocialService/AddFriend", ids[0])
    await me.open("friends")
    await me.button("Remove").click()
    await me.button("Cancel").click()

    links = []
    for _ in range(2):
        await me.open()
        await me.game("Deberc").get_by_role("button", name="With friends").click()
        links.append(await me.page.get_by_label("Link to this table").input_value())
        await me.open()
        await me.game("Trick Call").get_by_role("button", name="With friends").click()
        await me.button("Cancel").click()
    assert links[0] == links[1]

    await friend.open(links[0].partition("#/")[2])
    await me.button("Continue").click()
    await expect(me.page.locator(".chair[data-player]")).to_have_count(2)
    await me.button("Start with bots").click()
    await expect(me.page.locator(".hand button").first).to_be_visible()
    other = await friend.call("lobby.RoomService/OpenRoom", {"rules": {"game": "GAME_DEBERC"}})
    await friend.call("lobby.SocialService/Invite", ids[0] | {"roomId": other["room"]["roomId"]})
    await me.button("Join").click()
    await expect(me.page.get_by_role("dialog")).to_contain_text("its clock keeps running")
    await me.button("Cancel").click()
    assert "/match/" in me.page.url


# Makes every click take as long as it might on an old phone, and notes what turns up unready.
SLOW_DEVICE = """() => {
  const dawdle = () => {
    for (const until = performance.now() + 200; performance.now() < until; );
  };
  addEventListener("click", dawdle, { capture: true });
  addEventListener("click", () => (window.heldOff = document.querySelectorAll(".unready").length));
}"""


async def test_a_dialog_that_was_asked_for_takes_presses_at_once_on_a_slow_device(visit):
    me = await visit()
    await me.page.evaluate(SLOW_DEVICE)
    await me.button("Settings").click()
    await expect(me.page.get_by_role("dialog")).to_be_visible()
    assert await me.page.evaluate("heldOff") == 0
    await me.page.mouse.click(5, 5)
    await expect(me.page.get_by_role("dialog")).to_have_count(0)


HAS_HEARD = """async () =>
  (await import("./js/api/own-room.js")).ownRoom.value.settings.allowSpectators"""


async def test_news_in_the_middle_of_a_press_does_not_undo_it(visit):
    me = await visit("rules")
    room = await open_room(me)
    await me.open(f"room/{room['roomId']}")
    await me.button("Table options").hover()
    await me.page.mouse.down()
    terms = {"rules": room["rules"], "settings": {"allowSpectators": True}}
    await me.call("lobby.RoomService/UpdateRoom", terms | {"roomId": room["roomId"]})
    await eventually(lambda: me.page.evaluate(HAS_HEARD))
    await me.page.mouse.up()
    await expect(me.page.get_by_role("dialog")).to_be_visible()
    await expect(me.page.locator(".room header")).to_contain_text("Open to spectators")
