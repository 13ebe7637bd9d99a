import pytest

from harness.system import eventually
from harness.tables import start_table, stored_commits, until
from tests.table.wire_level import RawStream, act, dealt, stub
from trickhall.api.game.v1 import match_pb2
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.admin_pb2 import GetStatusRequest
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

PAIR = Rules(Game.TRICK_CALL, 2)


async def test_an_update_carries_the_turns_deadline(system):
    table = await start_table(system, PAIR, turn_clock=20)

    async with table.stream(0) as match:
        await anext(match)

    assert 0 < match.view.turn.deadline_in_ms <= 20_000


async def test_a_timeout_plays_a_sensible_move(system):
    table = await start_table(system, PAIR, turn_clock=0.1, deals=[dealt("AH", "JC")])

    async with table.stream(0) as match:
        *_, update = await until(match, lambda view: view.deal.bids)

    assert update.actor == match_pb2.ACTOR_TIMEOUT
    assert update.events[0].bid_made.bid == 1


@pytest.mark.parametrize("way_back", ["reclaim", "join", "move"])
async def test_a_bot_plays_for_someone_who_left_until_they_return(system, way_back):
    table = await start_table(system, PAIR, bot_pace=10 if way_back == "move" else 0)
    async with table.stream(1) as stayer:
        await anext(stayer)
        await table.stream(0).leave()
        await until(stayer, lambda view: view.absent.seats == [0])

        if way_back == "move":
            await act(table, 0, 1, "bid 0")
        else:
            *_, by_bot = await until(stayer, lambda view: view.deal.bids)
            assert by_bot.actor == match_pb2.ACTOR_BOT
            if way_back == "reclaim":
                await table.stream(0).reclaim()
            else:
                async with table.stream(0) as returner:
                    await anext(returner)

        updates = await until(stayer, lambda view: not view.absent.seats)

    assert any(event.HasField("seat_reclaimed") for event in updates[-1].events)


async def test_a_match_that_everyone_has_left_is_abandoned(system):
    table = await start_table(system, PAIR, bot_pace=10)

    async with table.stream(0, watch=True) as watcher:
        for person in (*table.people, *table.people):
            await stub(person).Leave(pb.LeaveRequest(match_id=table.id))
        await until(watcher, lambda view: view.HasField("result"))

    assert watcher.view.result.ending == match_pb2.ENDING_ABANDONED
    assert not watcher.view.turn.legal
    assert len(await stored_commits(system, table.id)) == 3


async def test_a_solo_match_has_no_clock_leaves_memory_and_resumes(own_system):
    await own_system.start("table", idle_seconds=0.1, reconnect_grace=0)
    admin = TableAdminServiceStub(own_system.connect(own_system.token(Role.OPERATOR)).channel)
    table = await start_table(own_system, PAIR, people=1, turn_clock=0.1)
    async with table.stream(0) as match:
        await anext(match)
        await match.act(match.view.turn.legal[0])
        await until(match, lambda view: view.turn.id > 1 and view.turn.legal)
    assert not match.view.turn.HasField("deadline_in_ms")
    # The fifth replaces the first, which must not keep the match in memory either.
    streams = []
    for _ in range(5):
        streams.append(RawStream(table.people[0], table.id, watch=True))
        await streams[-1].read()
    for stream in streams:
        stream.call.cancel()

    async def unloaded():
        return (await admin.GetStatus(GetStatusRequest())).answering.matches == 0

    await eventually(unloaded)
    async with table.stream(0) as resumed:
        await anext(resumed)
    assert resumed.view == match.view


async def test_coming_and_going_without_end_is_limited(system):
    table = await start_table(system, PAIR, bot_pace=10)
    table.people[1].connection.patience = 0
    restless = table.stream(1)

    with pytest.raises(Refusal) as caught:
        for _ in range(50):
            await restless.leave()
            await restless.reclaim()

    assert caught.value.reason == "RATE_LIMITED"
