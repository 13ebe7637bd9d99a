"""What can go wrong: each fault with how often it is drawn, and what it can strike just now."""

import asyncio

from trickhall.api.table.v1 import relay_pb2 as relay

FAULTS = {}
MOST_MISHAPS_WAITING = 3


def fault(weight, targets):
    def register(strike):
        FAULTS[strike] = weight, targets
        return strike

    return register


def _with_room(mishaps):
    return [mishaps] * (len(mishaps) < MOST_MISHAPS_WAITING)


def _outage(world, part, counter="outages"):
    """Most are brief, and some outlast a turn, the time to join and the grace."""

    def change(by):
        setattr(part, counter, getattr(part, counter) + by)

    change(1)
    (longest,) = world.chance.choices([0.5, 3, 8, 50], [10, 6, 3, 1.5])
    world.loop.call_later(world.chance.uniform(0, longest), change, -1)


@fault(20, lambda world: _with_room(world.network.mishaps))
def lose_delay_or_repeat_a_message(world, mishaps):
    mishaps.append(world.chance.choice(["lost", "late", "repeated"]))


@fault(25, lambda world: _with_room(world.database.mishaps))
def leave_a_commit_in_doubt(world, mishaps):
    mishaps.append(world.chance.choice(["slow", "landed", "late", "lost"]))


@fault(15, lambda world: [person for person in world.people if person.stream])
def drop_a_client(world, person):
    person.stream.lose()


@fault(20, lambda world: [person for person in world.people if person.commands])
def send_a_move_again_elsewhere(world, person):
    command = world.chance.choice(person.commands[-world.chance.choice([1, 1, 20]) :])
    world.outside.start(person.call(relay.PURPOSE_ACT, [command]))


@fault(5, lambda world: [each for each in world.people if each.stream and not each.is_faithful])
def leave_return_or_doze(world, person):
    deed = world.chance.choice(["leave", "return", "doze", "doze", "return and doze"])
    person.is_dozing = "doze" in deed
    if deed != "doze":
        purpose = relay.PURPOSE_LEAVE if deed == "leave" else relay.PURPOSE_RECLAIM
        world.outside.start(person.call(purpose))


@fault(2, lambda world: [each.process for each in world.servers if each.process.held is None])
def pause_a_replica(world, process):
    process.freeze()
    world.loop.call_later(world.chance.choice([0.3, 1.2, 2, 5, 25]), process.thaw)


@fault(1.5, lambda world: [each for each in world.servers if each not in world.departing])
def kill_or_stop_a_replica(world, server):
    async def replace(way):
        if way == "stop":
            await server.process.start(server.stop())
        server.kill()
        # A machine that dies takes no leave of the database.
        if way != "lose its machine":
            world.database.locks.discard(server.replica.name)
        await asyncio.sleep(world.chance.uniform(0.1, 3))
        world.replace(server)

    world.departing.append(server)
    world.outside.start(replace(world.chance.choice(["stop", "kill", "lose its machine"])))


@fault(1.5, lambda world: [world.database, *(server.pool for server in world.servers)])
def cut_the_database_off(world, part):
    _outage(world, part)


@fault(1.5, lambda world: [world.network, *(server.bus for server in world.servers)])
def cut_nats_off(world, part):
    _outage(world, part)


@fault(0.5, lambda world: [world.network])
def take_the_ai_away(world, network):
    _outage(world, network, "ai_outages")
