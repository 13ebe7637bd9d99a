"""An outage that keeps some players from the table is not held against them."""

import asyncio
import math
import random

import aiohttp
import pytest

from harness.system import eventually
from harness.tables import play_randomly, start_table, stored_commits
from trickhall.api.game.v1 import match_pb2
from trickhall.rules import Game, Rules
from trickhall.services.table.front_door import LONGEST_WAIT, OUTAGE_SECONDS, FrontDoor

TURN = 1


def test_a_door_holds_clocks_only_after_it_has_answered_and_not_for_ever():
    door = FrontDoor()
    assert door.open_at(100) == math.inf

    assert [door.answered(moment) for moment in (100, 103, 110)] == [False, False, True]
    assert [door.open_at(110 + wait) for wait in (90, LONGEST_WAIT)] == [110, math.inf]


def test_a_door_tells_when_it_was_last_shut():
    door = FrontDoor()
    assert door.shut_at(100) == -math.inf

    door.answered(100)
    assert door.shut_at(106) == 106
    assert door.shut_at(104) == door.shut_at(100 + LONGEST_WAIT) == -math.inf

    door.answered(130)
    door.answered(131)
    assert door.shut_at(132) == 130


@pytest.mark.long
async def test_a_browser_keeps_its_seat_while_web_is_dead_and_its_opponent_is_not(own_system):
    table, web = own_system.add("table"), own_system.add("web")
    table.settings = {"front_url": own_system.url, "away_grace": TURN, "reconnect_grace": 0}
    await web.start()
    await table.start()
    rated = await start_table(
        own_system, Rules(Game.TRICK_CALL, 2), mode=match_pb2.MODE_MATCHMADE, turn_clock=3 * TURN
    )

    async def actors():
        return {commit.actor for commit in await stored_commits(own_system, rated.id)}

    async with aiohttp.ClientSession(own_system.url) as http, rated.stream(1) as opponent:
        playing = asyncio.create_task(play_randomly(opponent, random.Random(1)))
        page = await http.ws_connect("/api/trickhall.table.v1.TableService/Play")
        await page.send_json({"token": rated.people[0].token})
        await page.send_json({"join": {"matchId": rated.id}})
        assert "message" in await page.receive_json()

        await web.kill()
        await asyncio.sleep(8 * TURN)
        assert await actors() == {match_pb2.ACTOR_UNSPECIFIED}
        assert "browsers cannot come in" in table.log

        # With the door open again, staying away is the player's own doing.
        await web.start()
        await eventually(playing.done)
    assert opponent.view.result.outcomes[0].fate == match_pb2.FATE_LEFT


@pytest.mark.long
async def test_a_clock_waits_for_a_guest_whom_no_lobby_could_tell_of_the_match(own_system):
    table, lobby = own_system.add("table"), own_system.add("lobby")
    grace = OUTAGE_SECONDS + 1
    table.settings = {"reconnect_grace": grace}
    await table.start()
    match = await start_table(own_system, Rules(Game.TRICK_CALL, 2), turn_clock=TURN)

    async def has_timed_out():
        commits = await stored_commits(own_system, match.id)
        return any(commit.actor == match_pb2.ACTOR_TIMEOUT for commit in commits)

    await asyncio.sleep(grace + 3 * TURN)
    assert not await has_timed_out()

    await lobby.start()
    await eventually(has_timed_out, 60)
