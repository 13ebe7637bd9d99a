"""Outages that outlast a turn, the time to join and the grace, played out in virtual time."""

import asyncio
from contextlib import contextmanager
from uuid import UUID

import pytest

from simulator.people import Person
from simulator.server import Server
from simulator.world import World, run
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.rules import Game, Rules

OUTAGE_SECONDS = 25
PAIR = Rules(Game.TRICK_CALL, 2)


@contextmanager
def killed(world, servers):
    for server in servers:
        server.kill()
        world.database.locks.discard(server.replica.name)
    yield
    world.servers[:] = [Server(world) if each in servers else each for each in world.servers]


@contextmanager
def frozen(_, servers):
    for server in servers:
        server.process.freeze()
    yield
    for server in servers:
        server.process.thaw()


@contextmanager
def cut_off(parts):
    for part in parts:
        part.outages += 1
    yield
    for part in parts:
        part.outages -= 1


def without_the_database(_, servers):
    return cut_off([server.pool for server in servers])


def without_nats(_, servers):
    return cut_off([server.bus for server in servers])


@pytest.mark.parametrize("who", ["the owner", "the others", "all"])
@pytest.mark.parametrize("outage", [killed, frozen, without_the_database, without_nats])
def test_an_outage_costs_nobody_a_turn_or_the_match(outage, who):
    world = World(seed=1)

    async def script():
        world.start_servers()
        story = world.open_match(PAIR, pb.MODE_MATCHMADE, [0, 1], {0, 1})
        playing = asyncio.gather(*(Person(world, story, seat).play(0) for seat in (0, 1)))
        await asyncio.sleep(5)
        owner = world.database.owner_of(UUID(story.setup.match_id))
        struck = [
            server
            for server in world.servers
            if who in ("all", "the owner" if server.replica.name == owner else "the others")
        ]
        assert not story.is_over.is_set()

        with outage(world, struck):
            await asyncio.sleep(OUTAGE_SECONDS)

        await asyncio.wait_for(playing, 100)
        assert {commit.actor for commit in story.commits if commit.actor} == {pb.ACTOR_PERSON}
        assert story.states[-1].last.result.reason == pb.END_REASON_PLAYED_OUT

    run(world, script())


def test_an_owner_that_alone_has_no_database_sends_its_players_to_the_next_in_time():
    world = World(seed=1)

    async def script():
        world.start_servers()
        story = world.open_match(PAIR, pb.MODE_MATCHMADE, [0, 1], {0, 1})
        await asyncio.sleep(5)
        everyone, name = world.servers, world.database.owner_of(UUID(story.setup.match_id))
        world.servers = [server for server in everyone if server.replica.name == name]
        playing = asyncio.gather(*(Person(world, story, seat).play(0) for seat in (0, 1)))
        await asyncio.sleep(1)

        with without_the_database(world, world.servers):
            world.servers = everyone
            await asyncio.wait_for(playing, 200)

        assert {commit.actor for commit in story.commits if commit.actor} == {pb.ACTOR_PERSON}

    run(world, script())


@pytest.mark.parametrize("comers", [[0, 1], [1]], ids=["a turn", "the time to join"])
def test_no_time_runs_out_while_commits_hang_though_leases_are_renewed(comers):
    world = World(seed=1)

    async def script():
        story = world.open_match(PAIR, pb.MODE_MATCHMADE, [0, 1], set())
        world.start_servers()
        people = [Person(world, story, seat) for seat in (0, 1)]
        for seat in comers:
            people[seat].is_dozing = True
            world.outside.start(people[seat].play(0))
        await asyncio.sleep(5)

        world.database.hangs += 1
        await asyncio.sleep(60)
        world.database.hangs -= 1

        await asyncio.sleep(9)
        assert len(story.commits) == 1
        await asyncio.sleep(60)
        assert len(story.commits) > 1

    run(world, script())


@pytest.mark.parametrize("onset", [0, 0.06, 0.12, 0.18])
def test_a_replica_that_is_suddenly_saturated_keeps_most_of_a_second_of_its_lease(onset):
    world = World(seed=1)

    async def script():
        world.start_servers()
        server, left = world.servers[0], []
        await asyncio.sleep(5 + onset)

        with frozen(world, [server]):
            for _ in range(40):
                await asyncio.sleep(0.15)
                left.append(world.database.lease_left(server.replica.name))
                world.loop.call_soon(server.process.take_a_turn)
            assert not server.replica.is_healthy()

        assert min(left) > 0.75

    run(world, script())
