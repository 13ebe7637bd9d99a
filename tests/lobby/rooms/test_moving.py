"""One player on their way into two rooms at once, as from two tabs on two replicas."""

import asyncio
from uuid import UUID

import pytest

from tests.lobby.rooms.support import lobby_pool
from tests.lobby.support import QUICK, one_deal
from trickhall.services.lobby.rooms.room import Room
from trickhall.services.lobby.rooms.rooms import Rooms


class InStep:
    """A pool whose first two statements each wait for the other replica's."""

    def __init__(self, pool, barrier):
        self._pool, self._barrier, self._steps = pool, barrier, 2

    def __getattr__(self, method):
        async def run(*statement):
            result = await getattr(self._pool, method)(*statement)
            if self._steps:
                self._steps -= 1
                await self._barrier.wait()
            return result

        return run


@pytest.mark.parametrize("ways_in", ["join join", "open open", "join open"])
async def test_two_ways_in_at_once_end_in_one_room(system, guests, ways_in):
    player, *hosts = await guests(3)
    player_id, barrier = UUID(player.player_id), asyncio.Barrier(2)
    await player.open_room(one_deal(2))

    async def enter(way_in, host):
        rooms = Rooms(InStep(pool, barrier), idle_seconds=60)
        if way_in == "open":
            return await rooms.open(Room.opened_by(player_id, one_deal(2), QUICK, False), None)
        return await rooms.join((await host.open_room(one_deal(2))).code, player_id, None, False)

    async with lobby_pool(system) as pool:
        entered = await asyncio.gather(*map(enter, ways_in.split(), hosts))
        rooms = await Rooms(pool, idle_seconds=60).of(player_id)
        await pool.execute(
            "DELETE FROM rooms WHERE opener = ANY($1)",
            [each.player_id for each in (player, *hosts)],
        )
    assert [room.id for room in rooms] in [[each.id] for each in entered]
