"""Two browsers at one private table."""

import asyncio
import re
import secrets

from playwright.async_api import expect

from harness.browser import QUICK, play_together
from harness.system import eventually

ONE_DEAL = QUICK | {"rules": {"GAME_DEBERC": {"seats": 2, "target": "TARGET_SINGLE_DEAL"}}}
MARKUP = "<img src=x onerror=f()>"
HEARD = """async () => {
  const stats = [...(await connections.at(-1)?.getStats() ?? []).values()];
  const pair = stats.find((each) => each.type === "candidate-pair" && each.nominated);
  const sound = stats.find((each) => each.type === "inbound-rtp")?.totalAudioEnergy;
  return sound > 0 && stats.find((each) => each.id === pair?.localCandidateId)?.candidateType;
}"""

ASKS_FOR_THE_MICROPHONE = """() => {
  const devices = navigator.mediaDevices, get = devices.getUserMedia.bind(devices);
  devices.getUserMedia = (wanted) => new Promise((r) => (window.allow = r)).then(() => get(wanted));
}"""


async def gather(visit):
    host = await visit(saved=ONE_DEAL)
    await host.game("Deberc").get_by_role("button", name="With friends").click()
    link = await host.page.get_by_label("Link to this table").input_value()
    guest = await visit(link.partition("#/")[2])
    await expect(host.button("Start")).to_be_visible()
    return host, guest


async def say(visitor, text):
    await visitor.page.get_by_role("textbox", name="Message").fill(text)
    await visitor.page.keyboard.press("Enter")


def chat_of(visitor):
    return visitor.page.get_by_role("log", name="Chat")


async def rename(visitor, name):
    await visitor.open("profile")
    await visitor.button("Change name").click()
    await visitor.page.get_by_role("textbox", name="Name").fill(name)
    await visitor.button("Save").click()
    await expect(visitor.page.get_by_role("heading", level=1)).to_have_text(name)


async def test_two_people_talk_and_play_and_play_again(visit):
    host, guest = await gather(visit)
    await say(host, "Привіт 👋")
    await expect(chat_of(guest)).to_contain_text("Привіт 👋")
    await guest.button("Quick phrases").click()
    await guest.button("Good luck!").click()
    await expect(chat_of(host)).to_contain_text("Good luck!")

    await guest.page.evaluate(ASKS_FOR_THE_MICROPHONE)
    await asyncio.gather(*(each.button("Join voice").click() for each in (host, guest)))
    await host.button("Start").click()
    await guest.page.wait_for_url("**/match/*")
    await guest.page.wait_for_function("() => 'allow' in window")
    await guest.page.evaluate("allow()")
    for each in (host, guest):
        assert await eventually(lambda page=each.page: page.evaluate(HEARD)) == "relay"
    for place in ("top", "bottom"):
        ring = f"() => document.querySelector('.seat.speaking[data-place={place}]')"
        await host.page.wait_for_function(ring)
    await guest.button("Mute").click()
    await expect(host.page.get_by_role("img", name="microphone off")).to_be_visible()
    for each in (host, guest):
        await each.button("Leave voice").click()

    await expect(host.page.get_by_role("timer")).to_be_visible()
    first = host.page.url
    await guest.call("table.TableService/Leave", {"matchId": first.rpartition("/")[2]})
    await expect(host.page.locator(".toast")).to_contain_text("is away, so a bot is playing")
    await guest.button("I'm back").click()
    await expect(host.page.locator(".toast")).to_contain_text("is back.")
    await expect(guest.page.get_by_text("A bot is playing for you.")).to_be_hidden()
    await play_together(host, guest)

    await host.button("Rematch").click()
    await expect(host.page.get_by_text("Waiting for the others…")).to_be_visible()
    await expect(guest.page.locator(".results")).to_contain_text("wants a rematch.")
    await guest.page.locator(".results .row:not(.mine) .name").click()
    await expect(guest.button("Add a friend")).to_be_visible()
    await guest.button("Close").last.click()
    await guest.page.get_by_role("link", name="Home").click()
    await expect(guest.page.get_by_text("A rematch is on offer.")).to_be_visible()
    await guest.button("Continue").click()
    await guest.button("I'm ready").click()
    for each in (host, guest):
        await expect(each.page.locator(".hand button")).to_have_count(6)
    assert host.page.url == guest.page.url != first


async def test_a_spectator_follows_a_match_to_its_end_and_sees_no_hand(visit):
    host = await visit(saved=ONE_DEAL)
    await host.game("Deberc").get_by_role("button", name="With friends").click()
    await host.button("Table options").click()
    await host.page.get_by_role("switch", name="Let others watch").check()
    await host.button("Save").click()
    await host.press(host.button("Add a bot"))
    await expect(host.page.locator(".room :focus")).to_be_visible()
    await host.hurry_room()
    link = await host.page.get_by_label("Link to this table").input_value()
    spectator = await visit(link.partition("#/")[2])
    await expect(spectator.page.get_by_text("Stay here to watch its match")).to_be_visible()
    await host.button("Start").click()
    await host.button("Link for spectators").click()
    link = await host.page.get_by_role("textbox", name="Link for spectators").input_value()
    await host.button("Close").click()

    await expect(spectator.page).to_have_url(link)
    await expect(spectator.page.locator(".bar")).to_contain_text("Watching")
    await host.turn()
    held = len(await host.cards(".hand"))
    await expect(spectator.page.locator(".seat[data-place=bottom] .back")).to_have_count(held)
    assert await spectator.page.locator(".hand *, .fan img, .offers, .talk").count() == 0
    await host.play_out()
    results = await host.page.locator(".results .row").all_text_contents()
    await expect(spectator.page.locator(".results .row")).to_have_text(results)
    await expect(spectator.page.locator(".results .button")).to_have_text(["Home"])

    closed = await host.call("lobby.PlayService/PlaySolo", {"rules": {"game": "GAME_DEBERC"}})
    await spectator.open(f"match/{closed['assignment']['matchId']}")
    await expect(spectator.page.get_by_text("That table is closed to spectators.")).to_be_visible()


async def test_those_at_play_are_not_called_unready(visit):
    host, guest = await gather(visit)
    link = await host.page.get_by_label("Link to this table").input_value()
    room_id = host.page.url.rpartition("/")[2]
    await host.button("Start").click()
    await expect(guest.page).to_have_url(re.compile("match/"))
    await guest.call("lobby.RoomService/LeaveRoom", {"roomId": room_id})

    newcomer = await visit(link.partition("#/")[2])
    await expect(newcomer.page.get_by_text("A match is under way")).to_be_visible()
    await expect(newcomer.page.locator(".chair small").first).to_have_text("Host")


async def test_markup_stays_text_and_its_author_can_be_reported_and_blocked(visit, site):
    host, guest = await gather(visit)
    await rename(guest, MARKUP)
    await guest.page.go_back()
    await say(guest, f"<b>bold</b> {MARKUP}")
    await host.page.reload()
    await host.button("Start").click()
    await expect(host.page.locator(".seat[data-place=top] .name")).to_have_text(MARKUP)
    await expect(chat_of(host)).to_contain_text(f"<b>bold</b> {MARKUP}")
    assert await host.page.locator("img[src=x], .message b").count() == 0

    await host.button("About this player").first.click()
    await host.button("Report").click()
    await host.button("Send").last.click()
    await expect(host.page.get_by_role("alert")).to_contain_text("Thank you")
    assert "<b>bold</b>" in (await site.command("admin", "reports")).stdout
    await host.button("Mute voice and chat").click()
    await expect(chat_of(host).locator(".message")).to_be_hidden()
    await host.button("Block").click()
    await host.button("Block").last.click()
    await expect(chat_of(host)).to_be_empty()


async def test_friends_find_and_invite_each_other(visit):
    one, other, name = await visit(), await visit("friends"), f"Friend {secrets.token_hex(4)}"
    await rename(one, name)
    await other.page.get_by_role("textbox").fill(f" {name.upper()} ")
    await other.button("Add").click()
    await one.page.get_by_role("link", name="Friends").click()
    await one.button("Accept").click()
    await expect(other.page.get_by_text("Online")).to_be_visible()

    await one.open()
    await one.game("Trick Call").get_by_role("button", name="With friends").click()
    await one.button("Invite a friend").click()
    await one.button("Invite").click()
    await other.page.get_by_role("alert").get_by_role("button", name="Join").click()
    await expect(other.page).to_have_url(re.compile(one.page.url.rpartition("/")[2]))
