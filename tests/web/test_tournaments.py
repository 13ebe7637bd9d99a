"""An evening's tournament, as its organiser and a player see it."""

import asyncio
import re
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from harness.browser import PHONE
from tests.lobby.support import QUICK, one_deal, play_out
from trickhall.client import Client, TournamentPlan

NAME = "<i>Friday</i> club"


@pytest.fixture
async def others(site):
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(site.address)) for _ in range(3)]
        await asyncio.gather(*(each.sign_in_as_guest() for each in clients))
        yield clients


async def play_through(client, code):
    async for seat in client.tournament(code).seats():
        await play_out(client, seat)


async def test_an_organiser_makes_one_pairs_up_removes_a_player_and_cancels(visit, others):
    me = await visit("tournaments", **PHONE)
    page = me.page
    await me.button("New tournament").click()
    await page.get_by_label("Name", exact=True).fill(NAME)
    await page.get_by_role("radio", name="Deberc").check()
    await page.get_by_role("combobox", name="Rounds", exact=True).select_option("5")
    await page.get_by_role("switch", name="Duplicate").check()
    await me.button("Create").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    await expect(page.get_by_role("timer")).to_contain_text(re.compile(r"Round 1 begins in(8|9):"))
    link = await page.get_by_label("Link to the tournament").input_value()

    partner, unwanted, _ = (each.tournament(link) for each in others)
    plan = (await partner.get()).heading.plan
    assert (plan.rounds, plan.duplicate, plan.public) == (5, True, False)
    await partner.enter((await me.login())["playerId"])
    await unwanted.enter()
    await me.button("Accept").click()
    await expect(page.get_by_text("Your partner in every round")).to_be_visible()
    await me.button("Remove").last.click()
    await page.get_by_role("dialog").get_by_role("button", name=re.compile("^Remove ")).click()
    await expect(page.get_by_role("heading", name="Entrants: 2")).to_be_visible()

    await me.button("Cancel the tournament").click()
    await page.get_by_role("dialog").get_by_role("button", name="Cancel the tournament").click()
    await expect(page.get_by_role("heading", name="The tournament was cancelled")).to_be_visible()


@pytest.mark.long
async def test_a_player_is_called_from_any_screen_plays_and_gets_a_trophy(visit, site, others):
    plan = TournamentPlan(
        name=NAME,
        rules=one_deal(2),
        settings=QUICK,
        rounds=2,
        pause=timedelta(minutes=5),
        starts_at=datetime.now(UTC) + timedelta(days=2),
        public=True,
    )
    tournament = await others[0].create_tournament(plan)

    async def move_on(to):
        query = "UPDATE tournaments SET next_at = now() + $2, due_at = now() WHERE code = $1"
        await site.sql("lobby", query, tournament.code, to)

    me = await visit()
    page = me.page
    await page.get_by_role("link", name=NAME).click()
    await me.button("Enter").click()
    await expect(page.get_by_text("You have entered.")).to_be_visible()
    await me.open("rules")
    await move_on(timedelta(minutes=5))
    await me.button("Check in").click()
    await expect(page.get_by_text("You are checked in")).to_be_visible()
    for each in others:
        await each.tournament(tournament.code).enter()
    playing = asyncio.gather(*(play_through(each, tournament.code) for each in others))
    await tournament.start()

    await expect(page.get_by_text(re.compile(r"Round\s1,\s30\smin\sleft"))).to_be_visible()
    await me.play_out()
    await page.get_by_role("link", name="Standings").click()
    await expect(page.get_by_role("timer")).to_contain_text("Round 2 begins in")
    await move_on(timedelta(0))
    await page.wait_for_url(re.compile("#/match/"))
    await me.play_out()
    await page.get_by_role("link", name="Standings").click()
    await playing

    await expect(page.get_by_text(re.compile(r"You took place \d"))).to_be_visible()
    podium = (await tournament.get()).podium
    # The fourth may tie with the third.
    assert len(podium) == 3 or podium[3].place == podium[2].place
    steps = page.get_by_role("list", name="Podium").get_by_role("listitem")
    await expect(steps).to_have_count(len(podium))
    winner = podium[0].entrants[0].player_id
    await me.open(f"profile/{winner}")
    await expect(page.get_by_role("link", name=NAME)).to_contain_text("Place 1 of 4 players")
