"""Leaving the queue while a booking is on its way back to it."""

from unittest.mock import AsyncMock

import pytest

from tests.lobby.rooms.support import lobby_pool
from tests.lobby.support import one_deal, refused
from trickhall.api.game.v1.match_pb2 import MatchSetup
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.runtime.tokens import Role
from trickhall.services.lobby.seating.matches import Match, Matches
from trickhall.services.table.refusals import table_full
from trickhall.wire.ids import new_id

SEND_BACK_AFTER_A_CANCEL = """DO $$ BEGIN
    CREATE FUNCTION send_back() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN UPDATE tickets SET match_id = NULL WHERE player_id = TG_ARGV[0]::uuid
            AND current_query() LIKE ''DELETE FROM tickets WHERE player_id%''; RETURN NULL; END';
    CREATE TRIGGER send_back AFTER DELETE ON tickets EXECUTE FUNCTION send_back('{}');
END $$"""


@pytest.fixture
async def seated(system, guests):
    """A player whose booking is held by a match that has yet to start."""
    (player,), match_id = await guests(1), new_id()
    await system.sql(
        "lobby",
        """WITH match AS (
               INSERT INTO matches (id, setup, people, retry_at)
               VALUES ($1, '', ARRAY[$2::uuid], 'infinity'))
           INSERT INTO tickets (player_id, rules, rating, accepts_bots, match_id, asked_at)
           VALUES ($2, $3, 1500, false, $1, '-infinity')""",
        *(match_id, player.player_id, one_deal(2).SerializeToString()),
    )
    yield player
    await system.sql("lobby", "DELETE FROM tickets WHERE player_id = $1", player.player_id)
    await system.sql("lobby", "DELETE FROM matches WHERE id = $1", match_id)


async def leave(client):
    return (await client.matchmaking.LeaveQueue(pb.LeaveQueueRequest())).status.state


async def has_booking(system, client):
    query = "SELECT FROM tickets WHERE player_id = $1"
    return bool(await system.sql("lobby", query, client.player_id))


async def test_a_booking_that_is_sent_back_in_the_middle_of_a_leave_is_taken_out(system, seated):
    assert await leave(seated) == pb.QUEUE_STATE_STARTING

    await system.sql("lobby", SEND_BACK_AFTER_A_CANCEL.format(seated.player_id))
    try:
        assert await leave(seated) == pb.QUEUE_STATE_NOT_QUEUED
    finally:
        await system.sql("lobby", "DROP FUNCTION send_back CASCADE")
    assert not await has_booking(system, seated)


@pytest.mark.parametrize("leaves", [True, False])
async def test_a_full_table_sends_back_only_those_who_have_not_asked_to_leave(
    system, seated, leaves
):
    if leaves:
        assert await leave(seated) == pb.QUEUE_STATE_STARTING

    table = AsyncMock(StartMatch=AsyncMock(side_effect=table_full()))
    async with lobby_pool(system) as pool:
        query = "SELECT match_id::text FROM tickets WHERE player_id = $1"
        setup = MatchSetup(match_id=await pool.fetchval(query, seated.player_id), rules=one_deal(2))
        with refused("TABLE_FULL"):
            await Matches(pool, table, None).start(Match(setup))
    assert await has_booking(system, seated) != leaves


async def test_a_ban_leaves_no_booking_that_could_be_sent_back(system, seated):
    admin = LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await admin.Ban(BanRequest(player_id=seated.player_id))
    assert not await has_booking(system, seated)
