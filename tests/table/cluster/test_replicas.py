import asyncio
import signal

import grpc
import pytest

from harness.system import eventually
from harness.tables import new_person, start_table, stored_commits
from tests.table.wire_level import RawStream, act
from trickhall.api.table.v1 import admin_pb2 as pb
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

PAIR = Rules(Game.TRICK_CALL, 2)


def admin_at(system, replica):
    return TableAdminServiceStub(
        system.connect(system.token(Role.OPERATOR), replica.address).channel
    )


@pytest.fixture
async def replicas(own_system):
    """Two replicas, by name, once they have shared out the shards."""
    processes = await asyncio.gather(*(own_system.start("table") for _ in range(2)))

    async def names():
        statuses = [
            await admin_at(own_system, p).GetStatus(pb.GetStatusRequest()) for p in processes
        ]
        shares = [[replica.shards for replica in status.replicas] for status in statuses]
        if all(len(share) == 2 and min(share) > 80 and sum(share) == 256 for share in shares):
            return [status.answering.name for status in statuses]
        return None

    return dict(zip(await eventually(names), processes, strict=True))


async def relayed_table(system, replicas, **options):
    """A match, its owner, and the other replica, to which both its players are connected."""
    table = await start_table(system, PAIR, **options)
    anyone = admin_at(system, system.processes[0])
    owner = replicas[(await anyone.InspectMatch(pb.InspectMatchRequest(match_id=table.id))).owner]
    (gateway,) = set(replicas.values()) - {owner}
    for person in table.people:
        person.connection = system.connect(person.token, gateway.address)
    return table, owner, gateway


async def test_any_replica_serves_any_match(own_system, replicas):
    def scattered():
        return [new_person(own_system, replica.address) for replica in replicas.values()]

    tables = [await start_table(own_system, Rules(game, 2), scattered()) for game in Game]

    for table in tables:
        first, second = await table.play_out()
        assert first.result == second.result
        assert first.result.places

    async def all_let_go():
        for replica in replicas.values():
            load = (await admin_at(own_system, replica).GetStatus(pb.GetStatusRequest())).answering
            if load.matches or load.streams or load.relayed_links:
                return False
        return True

    await eventually(all_let_go)


@pytest.mark.parametrize("fault", [signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP])
async def test_a_relayed_stream_outlives_the_matchs_owner(own_system, replicas, fault):
    table, owner, _ = await relayed_table(own_system, replicas)
    async with RawStream(table.people[1], table.id) as stream:
        await act(table, 0, 1, "bid 0")
        await stream.read_until(lambda response: response.update.version == 2)

        owner.send_signal(fault)
        await stream.send(2, "bid 0")

        assert (await stream.answer()).confirmation.version == 3
    assert len(await stored_commits(own_system, table.id)) == 3


async def test_a_stopping_replica_gives_away_many_matches_and_then_sends_its_streams_away(
    own_system, replicas
):
    leaving, staying = replicas.values()
    people = [new_person(own_system, leaving.address) for _ in range(2)]
    tables = await asyncio.gather(*(start_table(own_system, PAIR, people) for _ in range(60)))
    async with RawStream(people[0], tables[0].id) as stream:
        await stream.read()

        stopping = asyncio.create_task(leaving.stop())
        with pytest.raises(grpc.aio.AioRpcError) as caught:
            await stream.read_until(lambda response: response is None)

        assert Refusal.from_rpc_error(caught.value).reason == "TRY_AGAIN"
    assert await stopping == 0
    people[0].connection = own_system.connect(people[0].token, staying.address)
    assert await asyncio.gather(*(act(table, 0, 1, "bid 0") for table in tables)) == [2] * 60
