"""A ban or a deletion that commits while its player is on the way into a room or the queue."""

import asyncio

import pytest

from harness.system import eventually
from tests.lobby.rooms.support import lobby_pool
from tests.lobby.support import one_deal, refused
from trickhall.api.lobby.v1.matchmaking_pb2 import JoinQueueRequest

BAN = "UPDATE players SET ban_reason = 'rude' WHERE id = $1"
DELETE = "DELETE FROM players WHERE id = $1"
# Told that the account is deleted, the SDK tries to renew its login.
REMOVALS = {"BANNED": BAN, "SESSION_ENDED": DELETE}
WAYS_IN = {
    "open": lambda player, _: player.open_room(one_deal(2)),
    "join": lambda player, room: player.join_room(room.code),
    "queue": lambda player, _: player.matchmaking.JoinQueue(JoinQueueRequest(rules=one_deal(2))),
}
PLACES = """SELECT id FROM rooms WHERE $1 = ANY(people)
            UNION ALL SELECT player_id FROM tickets WHERE player_id = $1"""
WAITING_FOR = "SELECT true FROM pg_stat_activity WHERE $1 = ANY(pg_blocking_pids(pid))"


@pytest.mark.parametrize("way_in", WAYS_IN)
@pytest.mark.parametrize("reason", REMOVALS)
async def test_a_player_who_is_removed_during_the_call_does_not_get_in(
    system, guests, reason, way_in
):
    host, player = await guests(2)
    room = await host.open_room(one_deal(2))

    async def has_gone_as_far_as_it_can():
        return entering.done() or await pool.fetchval(WAITING_FOR, remover.get_server_pid())

    async with lobby_pool(system) as pool:
        async with pool.acquire() as remover, remover.transaction():
            await remover.execute(REMOVALS[reason], player.player_id)
            entering = asyncio.ensure_future(WAYS_IN[way_in](player, room))
            await eventually(has_gone_as_far_as_it_can)

        with refused(reason):
            await entering
        assert not await pool.fetch(PLACES, player.player_id)
        await pool.execute(DELETE, player.player_id)
        await pool.execute("DELETE FROM sanctions WHERE player_id = $1", player.player_id)
        await pool.execute("DELETE FROM rooms WHERE id = $1", room.room_id)
