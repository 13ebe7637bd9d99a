"""What can go wrong. Each fault returns at once, and says whether it found something to strike."""

import asyncio

from trickhall.api.table.v1 import relay_pb2 as relay

FAULTS = {}


def fault(weight):
    def register(inject):
        FAULTS[inject] = weight
        return inject

    return register


def _outage(world, part, counter="outages"):
    """Most are brief, and some outlast a turn, the time to join and the grace."""

    def change(by):
        setattr(part, counter, getattr(part, counter) + by)

    change(1)
    longest = world.chance.choices([0.5, 3, 8, 50], [10, 6, 3, 1.5])[0]
    world.loop.call_later(world.chance.uniform(0, longest), change, -1)


def _person(world, *, fickle=False):
    people = [each for each in world.people if each.stream and not (fickle and each.is_faithful)]
    return world.chance.choice(people) if people else None


@fault(20)
def lose_delay_or_repeat_a_message(world):
    if len(world.network.mishaps) < 3:
        world.network.mishaps.append(world.chance.choice(["lost", "late", "repeated"]))
        return True


@fault(25)
def leave_a_commit_in_doubt(world):
    if len(world.database.mishaps) < 3:
        world.database.mishaps.append(world.chance.choice(["slow", "landed", "late", "lost"]))
        return True


@fault(15)
def drop_a_client(world):
    if person := _person(world):
        person.stream.lose()
        return True


@fault(20)
def send_a_move_again_elsewhere(world):
    if (person := _person(world)) and person.commands:
        command = world.chance.choice(person.commands[-world.chance.choice([1, 1, 20]) :])
        world.outside.start(person.call(relay.PURPOSE_ACT, [command]))
        return True


@fault(5)
def leave_return_or_doze(world):
    if person := _person(world, fickle=True):
        deed = world.chance.choice(["leave", "return", "doze", "doze", "return and doze"])
        person.is_dozing = "doze" in deed
        if deed != "doze":
            purpose = relay.PURPOSE_LEAVE if deed == "leave" else relay.PURPOSE_RECLAIM
            world.outside.start(person.call(purpose))
        return True


@fault(2)
def pause_a_replica(world):
    process = world.chance.choice(world.servers).process
    if process.held is None:
        process.freeze()
        world.loop.call_later(world.chance.choice([0.3, 1.2, 2, 5, 25]), process.thaw)
        return True


@fault(1.5)
def kill_or_stop_a_replica(world):
    async def replace(server, way):
        if way == "stop":
            await server.process.start(server.stop())
        server.kill()
        # A machine that dies takes no leave of the database.
        if way != "lose its machine":
            world.database.locks.discard(server.replica.name)
        await asyncio.sleep(world.chance.uniform(0.1, 3))
        world.replace(server)

    server = world.chance.choice(world.servers)
    if server not in world.departing:
        world.departing.append(server)
        world.outside.start(
            replace(server, world.chance.choice(["stop", "kill", "lose its machine"]))
        )
        return True


@fault(1.5)
def cut_the_database_off(world):
    _outage(world, world.chance.choice([world.database, *(each.pool for each in world.servers)]))
    return True


@fault(1.5)
def cut_nats_off(world):
    _outage(world, world.chance.choice([world.network, *(each.bus for each in world.servers)]))
    return True


@fault(0.5)
def take_the_ai_away(world):
    _outage(world, world.network, "ai_outages")
    return True
