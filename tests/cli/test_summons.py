"""How the terminal hears of a match, of new terms, and of a wait before the queue."""

import secrets
from datetime import timedelta

import pytest

from harness.tables import until
from tests.lobby.support import one_deal
from trickhall.api.lobby.v1.room_pb2 import UpdateRoomRequest
from trickhall.client import Client, TableSettings

RANKED = ("--ranked", "--no-bots", "--seats", 2, "--target", 0)


def someone():
    return "--as", f"Player {secrets.token_hex(4)}"


async def test_a_guest_agrees_to_new_terms_and_is_called_from_a_solo_match(system, launch):
    async with Client(system.address) as host:
        await host.sign_in_as_guest()
        room, bob = await host.open_room(one_deal(2)), someone()
        waiting = await launch(system, "play", "--join", room.code, *bob)
        await waiting.expect("Terms: Deberc, one deal, 2 seats, 20 s a move")
        await waiting.expect("Waiting for the host")
        settings = TableSettings(turn_clock=timedelta(seconds=90))
        await host.rooms.UpdateRoom(UpdateRoomRequest(room_id=room.room_id, settings=settings))
        await waiting.expect("New terms: .* 90 s a move")
        await waiting.expect("changed the terms. Type ready")
        waiting.type("ready")
        await waiting.expect("Waiting for the host")
        waiting.process.kill()

        solo = await launch(system, "play", "--game", "trick_call", "--pace", 0, *bob)
        await solo.expect("Your turn")
        await host.start_room(room.room_id)
        await solo.expect(r"Your match has begun \(Deberc, one deal\).*Type go")
        solo.type("go")
        await solo.expect("Deberc, one deal: ")
        assert solo.transcript.count("has begun") == 1


@pytest.mark.long
async def test_a_called_off_match_leads_to_the_queue_and_leaving_to_a_wait(own_system, launch):
    await own_system.start(join_seconds=3)
    ann = someone()
    game = await launch(own_system, "play", *RANKED, *ann)
    await game.expect("Looking for players")
    async with Client(own_system.address) as absent:
        await absent.sign_in_as_guest()
        await absent.find_match(one_deal(2), decline_bots=True)
        await game.expect("back at the front of the queue")
        seat = await absent.find_match(one_deal(2), decline_bots=True)
        # Both must come in time, or this match is called off too.
        async with absent.play(seat) as match:
            await until(match, lambda view: True)
            await game.expect("Deberc, one deal: ")
        assert "has begun" not in game.transcript
        game.process.kill()

        await own_system.sql(
            "lobby",
            """INSERT INTO strikes SELECT id, gen_random_uuid(), 2
               FROM players, generate_series(1, 2) WHERE name = $1""",
            ann[1],
        )
        await absent.play(seat).leave()
        await own_system.command("admin", "abort", seat.match_id)
    refused = await launch(own_system, "play", *RANKED, *ann)
    await refused.expect(r"you left a rated match, .* again in 2 min, at \d\d:\d\d")
    assert await refused.finish() == 1
