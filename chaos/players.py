"""People who play through the SDK, remember all that they are told, and sometimes misbehave."""

import asyncio
import random
import time
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import cycle

from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_NORMAL, TableSettings
from trickhall.api.table.v1.table_pb2 import ActRequest, WatchRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.cli.load.groups import leave_queue
from trickhall.cli.load.road import Road
from trickhall.client import Client, MatchStream, Refusal, TournamentPlan
from trickhall.client.connection import Connection, FixedToken, bearer
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.values import encode_rules

PATIENCE = 240
TRANSPORTS = ("gRPC", "binary sockets", "JSON sockets", "gRPC", "binary sockets")
"""Each new connection takes the next."""


@dataclass
class Testimony:
    """What one stream of one seat was told of one match."""

    match_id: str
    seat: int
    transport: str = ""
    opened: float = field(default_factory=time.monotonic)
    """When the player, knowing their seat, began to connect."""
    updates: list = field(default_factory=list)
    """(when it came, serialized update)"""
    confirmations: list = field(default_factory=list)
    """(when it was sent, when it was confirmed, command, version)"""
    refusals: list = field(default_factory=list)
    """Why moves that the server had offered were refused."""


class Witness(MatchStream):
    """The SDK's stream, noting each message before the SDK drops a repeat or mends a gap."""

    def __init__(self, connection, assignment, testimonies, transport):
        super().__init__(connection, assignment.match_id, assignment.ticket)
        self.testimony = Testimony(assignment.match_id, assignment.seat, transport)
        self.last_command = None
        testimonies.append(self.testimony)

    def _receive(self, response):
        if response.HasField("update"):
            self.testimony.updates.append((time.monotonic(), response.update.SerializeToString()))
        super()._receive(response)

    async def _send(self, request):
        self.last_command = request.command
        await super()._send(request)

    async def move(self, move):
        sent, self.last_command = time.monotonic(), None
        try:
            version = await self.act(move)
        except Refusal as refusal:
            # The checker finds the timeout, or the lost move, behind a turn that has passed.
            if refusal.reason not in ("STALE_TURN", "MATCH_OVER"):
                self.testimony.refusals.append(refusal.reason or str(refusal))
            return
        if self.last_command is not None:
            self.testimony.confirmations.append(
                (sent, time.monotonic(), self.last_command, version)
            )

    async def resend(self, connection):
        """Sends the last confirmed move again, which must get the same answer."""
        for *times, command, _ in self.testimony.confirmations[-1:]:
            request = ActRequest(match_id=self.match_id, command=command)
            try:
                version = (
                    await TableServiceStub(connection.channel).Act(request)
                ).confirmation.version
            except Refusal:
                version = 0
            self.testimony.confirmations.append((*times, command, version))

    def hang_up(self):
        """Drops the connection with no warning, as a phone in a tunnel does."""
        with suppress(RuntimeError):
            self._silenced.reschedule(0)


class Crowd:
    def __init__(self, site, seed, think, turn_clock, targets):
        self.testimonies = []
        self.clients = []
        self.tournaments = []
        self.unruly = False
        self.misdeeds = 0
        self._system = site.system
        self._url = site.gateway.url
        self._transports = cycle(TRANSPORTS)
        self._transport_of = {}
        self._roads = AsyncExitStack()
        self._chance = random.Random(f"crowd {seed}")
        self._think = think
        self._targets = targets
        self._settings = TableSettings(
            turn_clock=timedelta(seconds=turn_clock), bot_pace=timedelta(seconds=think / 2)
        )
        self._closing = asyncio.Event()

    async def play(self, tables):
        """Keeps that many matches and a tournament going until `finish`, then plays them out."""
        async with asyncio.TaskGroup() as group:
            await self._club(group, members=max(5, tables // 10 + 1))
            for number in range(tables):
                kind = (self._private, self._ranked, self._private, self._solo)[number // 2 % 4]
                game = (Game.TRICK_CALL, Game.DEBERC)[number % 2]
                await kind(group, game)

    @property
    def matches_begun(self):
        return len({testimony.match_id for testimony in self.testimonies})

    def finish(self):
        self._think /= 4
        self._closing.set()

    async def close(self):
        await asyncio.gather(*(client.close() for client in self.clients))
        await self._roads.aclose()

    def _rules(self, game, seats=None):
        seats = seats or self._chance.choice([2, 3, 4])
        return encode_rules(Rules(game, seats, self._chance.choice(self._targets)))

    def _routes(self):
        """Every replica of every service, in an order of this client's own."""
        routes = {}
        for service, target in self._system.routes().items():
            addresses = target.removeprefix("ipv4:").split(",")
            routes[service] = "ipv4:" + ",".join(self._chance.sample(addresses, len(addresses)))
        return routes

    def _next_way(self, stack):
        """A transport, and the options of a connection that takes it."""
        transport, options = next(self._transports), {"patience": PATIENCE}
        if transport == "gRPC":
            return transport, options | {"address": self._system.address, "routes": self._routes()}
        road = Road(self._url, in_json=transport == "JSON sockets")
        stack.push_async_exit(aclosing(road))
        return transport, options | {"address": self._url, "open_channel": road.open_channel}

    def _person(self):
        transport, options = self._next_way(self._roads)
        self._transport_of[person := Client(**options)] = transport
        return person

    async def _people(self, count):
        token = self._system.token(Role.OPERATOR)
        people = [self._person() for _ in range(count)]
        self.clients += people
        await asyncio.gather(*(person.sign_in_as_guest(operator_token=token) for person in people))
        return people

    async def _solo(self, group, game):
        (person,) = await self._people(1)

        async def again_and_again():
            while not self._closing.is_set():
                assignment = await person.play_solo(self._rules(game), settings=self._settings)
                await self._sit(person, assignment)

        group.create_task(again_and_again())

    async def _private(self, group, game):
        rules = self._rules(game)
        host, *guests = await self._people(self._chance.randint(2, rules.seats))

        async def join(guest, room):
            await self._sit(guest, await guest.wait_for_start(room.room_id))

        async def again_and_again():
            while not self._closing.is_set():
                room = await host.open_room(rules, self._settings)
                for guest in guests:
                    await guest.join_room(room.code)
                mine = await host.start_room(room.room_id, fill_with_bots=BOT_LEVEL_NORMAL)
                await asyncio.gather(self._sit(host, mine), *(join(g, room) for g in guests))

        group.create_task(again_and_again())

    async def _club(self, group, members):
        """Short tournaments, one after another, so that faults meet many rounds' beginnings."""
        people = await self._people(members)

        async def play_through(person, code):
            async for seat in person.tournament(code).seats():
                await self._sit(person, seat)

        async def again_and_again():
            while not self._closing.is_set():
                plan = TournamentPlan(
                    rules=encode_rules(Rules(Game.DEBERC, self._chance.choice([2, 3, 4]), 0)),
                    settings=self._settings,
                    starts_at=datetime.now(UTC) + timedelta(minutes=14),
                    rounds=2,
                    pause=timedelta(0),
                    duplicate=len(self.tournaments) % 2 == 0,
                    byes=self._chance.random() < 0.5,
                )
                tournament = await people[0].create_tournament(plan)
                await asyncio.gather(*(each.tournament(tournament.code).enter() for each in people))
                await tournament.start()
                self.tournaments.append(tournament)
                await asyncio.gather(*(play_through(each, tournament.code) for each in people))

        group.create_task(again_and_again())

    async def _ranked(self, group, game):
        rules = self._rules(game, seats=4 if game is Game.TRICK_CALL else None)
        for person in await self._people(rules.seats):
            group.create_task(self._queue_again_and_again(person, rules))

    async def _queue_again_and_again(self, person, rules):
        closing = asyncio.create_task(self._closing.wait())
        while not closing.done():
            finding = asyncio.create_task(person.find_match(rules, decline_bots=True))
            await asyncio.wait([finding, closing], return_when=asyncio.FIRST_COMPLETED)
            if finding.done():
                await self._sit(person, finding.result())
                continue
            finding.cancel()
            await asyncio.wait([finding])
            if seat := await leave_queue(person):
                await self._sit(person, seat)

    async def _sit(self, person, assignment):
        async with AsyncExitStack() as left_open:

            async def stream_on(connection, transport):
                witness = Witness(connection, assignment, self.testimonies, transport)
                return await left_open.enter_async_context(witness)

            async def elsewhere():
                """Another connection and its transport, most likely to another replica."""
                transport, options = self._next_way(left_open)
                connection = Connection(credentials=FixedToken(assignment.ticket), **options)
                return await left_open.enter_async_context(connection), transport

            match = await stream_on(person.connection, self._transport_of[person])
            # Each of the last two once a match, to stay within a player's limit of streams.
            misdeeds = ["drop", "resend", "stop reading", "move over"]
            while await anext(match, None) is not None:
                if not match.view.turn.legal:
                    continue
                await asyncio.sleep(self._think * self._chance.uniform(0.25, 1.75))
                misdeed = self._chance.choice(misdeeds) if self.unruly else None
                if misdeed == "drop":
                    delay = self._chance.uniform(0, 0.003)
                    asyncio.get_running_loop().call_later(delay, match.hang_up)
                await match.move(self._chance.choice(match.view.turn.legal))
                if misdeed == "resend":
                    connection, _ = await elsewhere()
                    await match.resend(connection)
                elif misdeed == "stop reading":
                    connection, _ = await elsewhere()
                    left_open.callback(_never_read(connection, assignment).cancel)
                    misdeeds.remove(misdeed)
                elif misdeed == "move over":
                    match = await stream_on(*await elsewhere())
                    misdeeds.remove(misdeed)
                self.misdeeds += bool(misdeed)


def _never_read(connection, assignment):
    table = TableServiceStub(connection.plain_channel("table"))
    return table.Watch(
        WatchRequest(match_id=assignment.match_id), metadata=bearer(assignment.ticket)
    )
