import asyncio

import grpc
import pytest
from grpc import StatusCode

from harness.tables import start_table, stored_commits
from tests.table.wire_level import PLAY, RawStream, act, command, stub
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.view_pb2 import View
from trickhall.client.connection import bearer
from trickhall.client.tracker import merge_view
from trickhall.matches.state import states_of
from trickhall.matches.views import update_for
from trickhall.rules import Game, Rules
from trickhall.wire.refusal import Refusal

PAIR = Rules(Game.TRICK_CALL, 2)


async def ending_of(stream):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await stream.read_until(lambda response: False)
    return Refusal.from_rpc_error(caught.value).reason


async def test_a_stream_resumes_after_any_version_with_every_later_update(system):
    table = await start_table(system, Rules(Game.DEBERC, 3, target=0))
    final, *_ = await table.play_out()
    states = list(states_of(await stored_commits(system, table.id)))

    for state in states[:-1]:
        view = View()
        merge_view(view, update_for(None, state, 0))
        async with RawStream(table.people[0], table.id, state.version) as stream:
            versions = []
            while response := await stream.read():
                merge_view(view, response.update)
                versions.append(response.update.version)
                assert not response.update.view.turn.legal
        assert versions == list(range(state.version + 1, len(states) + 1))
        assert view == final


async def test_resuming_with_nothing_missed_restates_the_turn(system):
    table = await start_table(system, PAIR)
    await act(table, 0, 1, "bid 0")

    async with RawStream(table.people[1], table.id, after_version=2) as stream:
        update = (await stream.read()).update

    assert (update.version, list(update.events), update.snapshot) == (2, [], False)
    assert [move.bid for move in update.view.turn.legal] == [0]


async def test_resuming_after_a_version_that_never_was_gives_a_snapshot(system):
    table = await start_table(system, PAIR)

    async with RawStream(table.people[0], table.id, after_version=99) as stream:
        update = (await stream.read()).update

    assert (update.version, update.snapshot) == (1, True)


async def test_a_quiet_stream_gets_heartbeats_with_the_latest_version(own_system):
    await own_system.start("table", heartbeat_seconds=0.1)
    table = await start_table(own_system, PAIR)
    await act(table, 0, 1, "bid 0")

    async with RawStream(table.people[0], table.id, watch=True) as stream:
        response = await stream.read_until(lambda response: response.HasField("heartbeat"))

    assert response.heartbeat.version == 2


async def test_a_stream_must_begin_with_join(system):
    table = await start_table(system, PAIR)
    person = table.people[0]
    call = person.connection.plain_channel("table").stream_stream(PLAY)(
        metadata=bearer(person.token)
    )

    await call.write(pb.PlayRequest(command=command(1, "bid 0")).SerializeToString())

    assert await call.code() is StatusCode.INVALID_ARGUMENT


async def test_a_players_oldest_stream_gives_way_to_the_fifth(system):
    table = await start_table(system, PAIR)
    streams = []
    for _ in range(5):
        streams.append(RawStream(table.people[0], table.id, watch=True))
        await streams[-1].read()

    assert await ending_of(streams[0]) == "STREAM_REPLACED"
    await act(table, 0, 1, "bid 0")
    for stream in streams[1:]:
        await stream.read_until(lambda response: response.update.version == 2)
        stream.call.cancel()


async def test_one_player_cannot_open_streams_without_limit(system):
    tables = [await start_table(system, PAIR)]
    tables += [await start_table(system, PAIR, tables[0].people) for _ in range(8)]
    person = tables[0].people[0]
    streams = [RawStream(person, table.id, watch=True) for table in tables[:8] for _ in range(4)]
    for stream in streams:
        await stream.read()

    assert await ending_of(RawStream(person, tables[8].id, watch=True)) == "TOO_MANY_STREAMS"
    for stream in streams:
        stream.call.cancel()


async def test_a_reader_that_has_stalled_delays_nobody(system):
    table = await start_table(system, PAIR)

    async with RawStream(table.people[0], table.id, watch=True):
        views = await table.play_out()

    assert all(view.result.places for view in views)


async def test_asking_again_and_again_for_the_distant_past_is_limited_for_that_player(system):
    table = await start_table(system, Rules(Game.DEBERC, 2, target=0))
    await table.play_out()
    greedy, other = table.people
    greedy.connection.patience = 0

    answers = await asyncio.gather(
        *(stub(greedy).Leave(pb.LeaveRequest(match_id=table.id)) for _ in range(150)),
        return_exceptions=True,
    )

    assert {answer.reason for answer in answers if isinstance(answer, Refusal)} == {"RATE_LIMITED"}
    async with RawStream(other, table.id, after_version=1) as stream:
        assert (await stream.read()).update.version == 2
