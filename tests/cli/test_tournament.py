"""Tournaments in the terminal."""

import asyncio
import re
import secrets
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.lobby.support import play_out
from trickhall.client import Client
from trickhall.errors import TrickhallError
from trickhall.services.lobby.cli.tournament_plan import start_time

KYIV = ZoneInfo("Europe/Kyiv")
EVE_OF_SUMMER_TIME = datetime(2027, 3, 27, 20, tzinfo=KYIV)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("21:15", "2027-03-27T21:15+02:00"),
        ("19.30", "2027-03-28T19:30+03:00"),
        (" Tomorrow  21:00", "2027-03-28T21:00+03:00"),
        ("in 24 hours", "2027-03-28T21:00+03:00"),
        ("2027-04-01 19:30", "2027-04-01T19:30+03:00"),
        ("2027-04-01t19:30z", "2027-04-01T19:30+00:00"),
    ],
)
def test_a_start_is_read_as_people_type_it(typed, meant):
    assert start_time(typed, EVE_OF_SUMMER_TIME) == datetime.fromisoformat(meant)


@pytest.mark.parametrize("typed", ["25:00", "soon", "99999999 weeks"])
def test_a_start_that_cannot_be_read_gets_examples(typed):
    with pytest.raises(TrickhallError, match="write it like 19:30"):
        start_time(typed, EVE_OF_SUMMER_TIME)


@pytest.mark.long
async def test_an_organiser_makes_one_plays_its_rounds_and_sees_the_podium(system, launch):
    ann = ("--as", name := f"Ann {secrets.token_hex(4)}")
    table = ("--target", 0, "--seats", 2, "--no-seven-swap", "--pace", 0)
    plan = ("Friday", "[bold]club", "--rounds", 2, "--pause", 0, *table)
    made = await system.command("tournament", "new", *plan, *ann)
    code = re.search(r"play --tournament (\w{8})", made.stdout + made.stderr)[1]

    game = await launch(system, "play", "--tournament", code.lower(), *ann)
    await game.expect(r"Friday \[bold\]club: check-in is open, .* You are checked in")
    game.type("start")
    await game.expect("Fewer than two sides have checked in")
    async with Client(system.address) as bob, Client(system.address) as eve:

        async def play_through(client):
            async for seat in client.tournament(code).seats():
                await play_out(client, seat)

        for each in (bob, eve):
            await each.sign_in_as_guest()
            await each.tournament(code).enter()
        game.type("start")
        await asyncio.gather(game.play_to_the_end(), play_through(bob), play_through(eve))

    assert re.findall(r"Round (\d) begins", game.transcript) == ["1", "2"]
    assert re.search(r"Gold: .*\n(.*\n)*You took place \d of 3\.$", game.transcript)
    shown = (await system.command("tournament", "show", code, *ann)).stdout
    assert re.search(rf"Points +Opponents +Margin +R1 +R2\n(.*\n)*\d  {name} +\d", shown)


@pytest.mark.long
async def test_an_operator_schedules_a_series_and_ends_it(system):
    plan = ("Evening", "cup", "--start", "19:00", "--every", "1w", "--time-zone", "Europe/Kyiv")
    scheduled = await system.command("admin", "tournaments", "schedule", *plan)
    assert "Evening cup: every 7 d (Europe/Kyiv)" in scheduled.stdout, scheduled.stderr
    assert "Evening cup (official)" in (await system.command("admin", "tournaments")).stdout
    ended = await system.command("admin", "tournaments", "end", scheduled.stdout.split()[0])
    assert ended.returncode == 0, ended.stderr
