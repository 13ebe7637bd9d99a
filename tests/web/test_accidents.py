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
