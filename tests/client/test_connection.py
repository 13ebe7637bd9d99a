import asyncio

import pytest
from grpc import StatusCode

from harness.system import free_port
from harness.tables import start_table, until
from trickhall.api.game.v1.game_pb2 import MOVE_KIND_BID, Move
from trickhall.api.table.v1.table_pb2 import LeaveRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.client.connection import Connection
from trickhall.client.match_stream import MatchStream
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal


async def test_an_address_with_no_server_is_named():
    address = f"127.0.0.1:{free_port()}"

    async with Connection(address, patience=0.2) as connection:
        with pytest.raises(Refusal, match=f"no server answers at {address}") as caught:
            await TableServiceStub(connection.channel).Leave(LeaveRequest())

    assert caught.value.code is StatusCode.UNAVAILABLE


async def test_a_seat_ticket_is_enough_and_an_expired_one_gives_way_to_the_access_token(system):
    table = await start_table(system, Rules(Game.TRICK_CALL, 2))
    person = table.people[0]
    ticket = system.token(Role.SEAT, person.id, match_id=table.id)
    expired = system.token(Role.SEAT, person.id, lifetime=-1, match_id=table.id)

    for connection, shown in [(system.connect(), ticket), (person.connection, expired)]:
        async with MatchStream(connection, table.id, shown) as match:
            assert (await anext(match)).view.turn.legal


async def test_a_move_that_is_cancelled_as_it_is_sent_leaves_the_stream_working(system):
    table = await start_table(system, Rules(Game.TRICK_CALL, 2))
    async with table.stream(1) as match:
        await anext(match)
        acting = asyncio.create_task(match.act(Move(kind=MOVE_KIND_BID)))
        await asyncio.sleep(0)
        acting.cancel()

        await table.stream(0).leave()
        following = asyncio.create_task(until(match, lambda view: view.absent.seats))
        await asyncio.wait([following])

    assert not following.cancelled()
    assert following.result()
