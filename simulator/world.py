"""One run: three replicas, a few tables that play match after match, and faults all the while."""

import asyncio
import random
import time
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from typing import NamedTuple
from unittest.mock import patch
from uuid import UUID

from structlog.testing import capture_logs

from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.bots import plain_move
from trickhall.rules import Game, Rules
from trickhall.services.table import bot_seats
from trickhall.services.table.cluster import relay, replica
from trickhall.services.table.cluster.relay_channel import Channel
from trickhall.services.table.match.opening import first_commits
from trickhall.wire.events import encode_commit
from trickhall.wire.setup import checked_setup, has_clock
from trickhall.wire.values import encode_rules

from .checker import OUTLIVES, Checker, Story
from .database import Database
from .faults import FAULTS
from .loop import Process, VirtualLoop
from .network import Network
from .people import Person
from .server import Server

TABLES, SECONDS_BETWEEN_FAULTS = 6, 0.2
SECONDS_TO_FINISH = 2000
SETTINGS = pb.TableSettings(turn_clock=timedelta(seconds=10), bot_pace=timedelta(seconds=0.2))


class Report(NamedTuple):
    faults: Counter
    endings: Counter
    moves: int
    seconds: float
    digest: int


def simulate(seed, faults):
    """Raises a `Breach`, at the same moment whenever it is given the same seed."""
    world = World(seed)
    run(world, world.strike_at_random(faults))
    checker = world.checker
    return Report(world.faults, world.endings, checker.moves, world.loop.time(), checker.digest)


def run(world, script):
    """Runs a coroutine in the world's time, with every source of chance seeded."""
    loop = world.loop
    with ExitStack() as stack:
        for owner, name, stand_in in [
            (time, "monotonic", loop.time),
            (time, "time_ns", lambda: round(loop.time() * 1e9)),
            (bot_seats, "choose", lambda view, _level, seed: plain_move(view)),
            (replica, "new_id", world.new_id),
            (relay.secrets, "randbits", world.chance.getrandbits),
            (Channel, "__hash__", lambda channel: channel.number),
        ]:
            stack.enter_context(patch.object(owner, name, stand_in))
        world.logged = stack.enter_context(capture_logs())
        loop.run(script)


class World:
    def __init__(self, seed):
        self.loop, self.chance = VirtualLoop(), random.Random(seed)
        self.outside = Process(self.loop)
        """Everything but the replicas, which never fails."""
        self.checker = Checker(self.loop)
        self.database = Database(self.loop, self.chance, self.checker)
        self.network = Network(self.loop, self.chance, self.checker)
        self.servers, self.departing, self.people, self.logged = [], [], [], []
        self.faults, self.endings = Counter(), Counter()
        self._is_closing = False

    def new_id(self):
        return UUID(int=self.chance.getrandbits(128))

    def replace(self, server):
        self.departing.remove(server)
        self.servers[self.servers.index(server)] = Server(self)

    def start_servers(self):
        self.servers += [Server(self) for _ in range(3)]

    async def strike_at_random(self, faults):
        self.start_servers()
        tables = [self.outside.start(self._keep_playing()) for _ in range(TABLES)]
        while self.faults.total() < faults:
            await asyncio.sleep(self.chance.expovariate(1 / SECONDS_BETWEEN_FAULTS))
            (strike,) = self.chance.choices(list(FAULTS), [weight for weight, _ in FAULTS.values()])
            if targets := FAULTS[strike][1](self):
                strike(self, self.chance.choice(targets))
                self.faults[strike.__name__] += 1
            self._check_log()
        self._is_closing = True
        _, unfinished = await asyncio.wait(tables, timeout=SECONDS_TO_FINISH)
        self.checker.require(not unfinished, OUTLIVES, "a match never ended, or its people hung")
        await asyncio.gather(*tables)
        self._check_log()

    def _check_log(self):
        errors = [line for line in self.logged if line["log_level"] == "error"]
        self.checker.require(not errors, OUTLIVES, f"table logged {errors}")
        self.logged.clear()

    async def _keep_playing(self):
        while not self._is_closing:
            story, chance = self._open_any_match(), self.chance
            seats = [seat for seat, who in enumerate(story.setup.seats) if who.player_id]
            people = [Person(self, story, seat) for seat in seats]
            self.people += people
            delays = [
                0 if each.is_faithful else chance.choice([0] * 6 + [10, 20]) for each in people
            ]
            await asyncio.gather(*map(Person.play, people, delays))
            await story.is_over.wait()
            self.people = [person for person in self.people if person not in people]
            self.endings[pb.EndReason.Name(story.states[-1].last.result.reason)] += 1
            self.checker.close(UUID(story.setup.match_id))

    def _open_any_match(self):
        chance = self.chance
        rules = chance.choice(
            [Rules(Game.TRICK_CALL, 2)] + [Rules(Game.DEBERC, n, 0) for n in (2, 3, 4)] * 2
        )
        people = chance.sample(range(rules.seats), chance.randint(1, rules.seats))
        mode = chance.choice([pb.MODE_MATCHMADE, pb.MODE_MATCHMADE, pb.MODE_PRIVATE])
        # Someone alone has no clock, so a match of theirs ends only if they play it.
        faithful = {seat for seat in people if len(people) == 1 or chance.random() < 0.5}
        return self.open_match(rules, mode, people, faithful)

    def open_match(self, rules, mode, people, faithful):
        setup = pb.MatchSetup(
            match_id=str(self.new_id()), rules=encode_rules(rules), settings=SETTINGS, mode=mode
        )
        for seat in range(rules.seats):
            person, bot = {"player_id": str(self.new_id())}, {"bot": pb.BOT_LEVEL_NORMAL}
            setup.seats.add(**person if seat in people else bot)
        setup, match_id = checked_setup(setup), UUID(setup.match_id)
        story = self.checker.stories[match_id] = Story(setup, faithful)
        seed, now = self.chance.randbytes(32), time.time_ns() // 1_000_000
        commits = first_commits(setup, seed, (), (), now)
        bodies = [encode_commit(commit).SerializeToString() for commit in commits]
        self.database.start(match_id, bodies, has_clock(setup))
        for body in bodies:
            self.checker.stored(match_id, body)
        return story
