"""How a browser hears of a match, of new terms, and of a wait before the queue."""

import re
from datetime import timedelta

import pytest
from playwright.async_api import expect

from harness.browser import PHONE, Visitor
from harness.system import eventually
from tests.lobby.support import one_deal
from trickhall.api.lobby.v1.room_pb2 import UpdateRoomRequest
from trickhall.client import GAME_DEBERC, TARGET_1001, Client, Rules, TableSettings

RATED = {"game": "GAME_DEBERC", "seats": 2, "target": "TARGET_SINGLE_DEAL"}
TWO_MINUTES_ON = "() => { const { now } = Date; Date.now = () => now() + 120_000; }"


async def join_queue(visitor):
    script = "async (wish) => (await import('./js/lobby/seats.js')).joinQueue(wish)"
    await visitor.page.evaluate(script, {"rules": RATED, "declineBots": True})


async def test_a_guest_agrees_to_new_terms_and_is_called_from_anywhere(visit, site):
    async with Client(site.address) as host, Client(site.address) as stranger:
        await host.sign_in_as_guest()
        await stranger.sign_in_as_guest()
        room = await host.open_room(one_deal(2))
        guest = await visit(f"join/{room.code}", **PHONE)
        await expect(guest.page.get_by_text("Waiting for the host to start")).to_be_visible()
        change = UpdateRoomRequest(
            room_id=room.room_id,
            rules=Rules(game=GAME_DEBERC, seats=2, target=TARGET_1001, always_overtrump=True),
            settings=TableSettings(turn_clock=timedelta(seconds=90)),
        )
        await host.rooms.UpdateRoom(change)
        await expect(guest.page.get_by_role("alert")).to_contain_text("changed the terms")
        await expect(guest.page.locator(".room header")).to_contain_text("To 1001 · 90 s")
        await expect(guest.page.get_by_label("House rules")).to_have_text("Always overtrump")
        await guest.button("I'm ready").click()
        await expect(guest.page.get_by_text("Waiting for the host to start")).to_be_visible()

        # A rated match begins while they sit in that room, with a dialog open.
        await guest.call(
            "lobby.MatchmakingService/JoinQueue", {"rules": RATED, "declineBots": True}
        )
        await guest.button("Settings").click()
        rated = await stranger.find_match(one_deal(2), decline_bots=True)
        summons = guest.page.locator(".summons")
        await expect(summons).to_contain_text("Your match has begun.")
        await expect(guest.page.get_by_text("no longer ready here")).to_be_visible()
        await guest.page.get_by_role("link", name="Rules").click()
        await summons.get_by_role("button", name="Join").click()
        await expect(guest.page).to_have_url(re.compile(rated.match_id))
        await expect(summons).to_be_hidden()
        await stranger.play(rated).leave()


@pytest.mark.long
async def test_a_called_off_match_leads_to_the_queue_and_not_coming_to_a_wait(browser, own_system):
    await own_system.start(join_seconds=4)
    stayer, absent = [await Visitor.arrive(browser, own_system.url, **PHONE) for _ in range(2)]
    await stayer.open()
    await join_queue(stayer)
    await absent.open("rules")
    for _ in range(2):
        wish = {"rules": RATED, "declineBots": True}
        await absent.call("lobby.MatchmakingService/JoinQueue", wish)
        await expect(stayer.page).to_have_url(re.compile("#/match/"))
        await expect(absent.page.locator(".summons")).to_be_visible()
        await expect(stayer.page.get_by_text("back at the front of the queue")).to_be_visible()
        await expect(absent.page.get_by_text("You did not come").last).to_be_visible()
        await expect(stayer.page.get_by_role("heading", name="Finding a match")).to_be_visible()
        await expect(absent.page.locator(".summons")).to_be_hidden()

    await join_queue(absent)
    await expect(absent.page.locator("main")).to_contain_text("You did not come to a ranked match.")
    await expect(absent.page.get_by_role("timer")).to_have_text(re.compile(r"2:00|1:\d\d"))
    await expect(absent.button("Find a match")).to_be_disabled()
    await own_system.sql("lobby", "UPDATE strikes SET at = now() - interval '2 minutes'")
    await absent.page.evaluate(TWO_MINUTES_ON)
    await absent.button("Find a match").click()
    await expect(absent.page).to_have_url(re.compile("#/match/"))
    await expect(stayer.page).to_have_url(absent.page.url)
    for visitor in (stayer, absent):
        await visitor.context.close()
        assert visitor.errors == []


async def test_a_closed_tabs_last_call_no_longer_counts_as_attending_its_ticket(visit, site):
    visitor = await visit()
    await join_queue(visitor)
    player_id = (await visitor.login())["playerId"]
    online = "SELECT FROM presence WHERE player_id = $1"
    await eventually(lambda: site.sql("lobby", online, player_id))
    await visitor.page.close()
    forgotten = "SELECT FROM tickets WHERE player_id = $1 AND asked_at < queued_at"
    await eventually(lambda: site.sql("lobby", forgotten, player_id))
