"""Invitations, answers and links, as the browser shows them."""

import re
from contextlib import aclosing

import pytest
from playwright.async_api import expect

from harness.browser import PHONE
from harness.past_matches import append_to_log, past_match
from tests.lobby.support import one_deal
from tests.replay.support import SHORT
from trickhall.api.game.v1.match_pb2 import MODE_PRIVATE
from trickhall.api.lobby.v1 import room_pb2, social_pb2
from trickhall.api.lobby.v1.matchmaking_pb2 import JoinQueueRequest
from trickhall.client import Client, ShareLink


@pytest.fixture
async def other(site):
    async with Client(site.address) as client:
        await client.sign_in_as_guest()
        yield client


def badge(page):
    return page.locator("nav a[href='#/friends']")


async def test_what_waits_for_an_answer_has_one_place_and_a_badge_in_every_tab(visit, other):
    me = await visit("friends")
    my_id, toast = (await me.login())["playerId"], me.page.locator(".toast")
    tab = await me.context.new_page()
    await tab.goto(f"{me.url}/#/rules")

    async def badges_show(count):
        for page in (me.page, tab):
            counted = expect(badge(page))
            if count:
                await counted.to_have_attribute("data-count", str(count))
            else:
                await counted.not_to_have_attribute("data-count", re.compile("."))

    await other.social.AddFriend(social_pb2.AddFriendRequest(player_id=my_id))
    await badges_show(1)
    await me.button("Accept").click()
    await badges_show(0)
    room = await other.open_room(one_deal(4))
    invitation = social_pb2.InviteRequest(room_id=room.room_id, player_id=my_id)
    await me.button("Settings").click()
    await other.social.Invite(invitation)
    await expect(toast).to_contain_text("invites you")
    await me.button("Close").click()
    await expect(toast).to_be_visible()

    await me.page.reload()
    await badges_show(1)
    await expect(toast).to_be_hidden()
    await other.social.Invite(invitation)
    await expect(toast).to_contain_text("invites you")
    await other.matchmaking.JoinQueue(JoinQueueRequest(rules=one_deal(4), partner_id=my_id))
    await badges_show(2)
    for left in (1, 0):
        await me.button("Decline").first.click()
        await badges_show(left)
    await expect(tab.locator(".toast")).to_be_hidden()

    mine = await me.call("lobby.RoomService/OpenRoom", {"rules": {"game": "GAME_DEBERC"}})
    await me.open(f"room/{mine['room']['roomId']}")
    await me.button("Invite a friend").click()
    await me.button("Invite").click()
    await expect(me.button("Remind")).to_be_visible()
    decline = social_pb2.DeclineInvitationRequest(room_id=mine["room"]["roomId"])
    await other.social.DeclineInvitation(decline)
    await expect(me.page.locator("dialog .row")).to_contain_text("has declined your invitation")
    await badges_show(1)
    await me.open("friends")
    await expect(me.page.locator(".inbox")).to_contain_text("has declined your invitation")
    await me.open(f"join/{room.code}")
    await expect(me.page.locator("main")).to_contain_text("its link will stop working")
    await badges_show(0)
    await me.button("Join").click()
    await expect(me.page).to_have_url(re.compile(room.room_id))


async def test_a_room_on_a_phone_tells_who_speaks_is_away_kicks_and_leaves(visit, other):
    room = await other.open_room(one_deal(3))
    me = await visit(f"join/{room.code}", **PHONE)
    my_id, toast = (await me.login())["playerId"], me.page.locator(".toast")
    await expect(me.page.get_by_text("The host is away")).to_be_visible()
    async with aclosing(other.notifications()) as news:
        await anext(news)
        await expect(me.page.get_by_text("The host is away")).to_be_hidden()
    await other.chat(room).say("Anyone there?")
    await expect(toast).to_contain_text("Anyone there?")
    await expect(me.button("Go to the chat")).to_have_attribute("data-count", "1")

    await me.page.locator(f".chair[data-player='{other.player_id}'] .name").click()
    actions = ["Profile", "Add a friend", "Mute voice and chat", "Block", "Report"]
    await expect(me.page.locator("dialog .stack button")).to_have_text(actions)
    await other.rooms.Kick(room_pb2.KickRequest(room_id=room.room_id, player_id=my_id))
    await expect(me.page.locator("main")).to_contain_text("has removed you from the table.")

    room = await other.open_room(one_deal(3))
    await me.open(f"join/{room.code}")
    await expect(me.page.locator(".code")).to_have_text(room.code)
    await me.page.get_by_role("link", name="Rules").click()
    await other.rooms.LeaveRoom(room_pb2.LeaveRoomRequest(room_id=room.room_id))
    await expect(toast).to_contain_text("has left the table. You are the host now.")
    await me.open(f"room/{room.room_id}")
    await me.button("Leave the table").click()
    await me.button("Close the table").click()
    await expect(me.page.get_by_role("heading", name="Pull up a chair")).to_be_visible()
    await expect(me.button("Continue")).to_be_hidden()


async def test_a_link_opens_at_its_seat_and_move_until_it_is_withdrawn(visit, site):
    me = await visit("rules")
    people = [(await me.login())["playerId"]]
    (match_id,) = await append_to_log(site, [past_match(SHORT, people, mode=MODE_PRIVATE)])
    await me.open(f"replay/{match_id}/1/9")
    theirs = await me.cards(".hand")
    await me.button("See from the next seat").click()
    await expect(
        me.page.locator(f".seat[data-place=bottom][data-player='{people[0]}']")
    ).to_be_attached()
    await me.button("Next move").click()
    await expect(me.page).to_have_url(re.compile(f"{match_id}/0/10$"))
    await me.button("Share").click()
    await expect(me.page.get_by_role("dialog")).to_contain_text("names and hands stay hidden")
    link = await me.page.get_by_role("textbox", name="Link to this match").input_value()
    assert ShareLink.parse(link)[1:] == (0, 10, False)

    friend = await visit(link.partition("#/")[2] + "/", **PHONE)
    assert await friend.cards(".hand") == await me.cards(".hand") != theirs
    await expect(friend.page.locator(".seat[data-place=top] .name")).to_have_text("Player 2")
    assert await friend.cards(".fan") == []

    await me.open("history")
    await me.button("Shared by a link").click()
    await me.button("Withdraw the link").click()
    await me.button("Withdraw").click()
    await expect(me.button("Shared by a link")).to_have_count(0)
    await friend.page.reload()
    await expect(friend.page.locator("main")).to_contain_text("That link has been withdrawn")
