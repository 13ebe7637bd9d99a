"""People who follow the client guide, some faithfully and some as the mood takes them."""

import asyncio
import itertools

from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.api.table.v1.table_pb2 import Command, PlayResponse
from trickhall.api.table.v1.view_pb2 import View
from trickhall.client.tracker import merge_view

from .server import Connection

CONNECT_SECONDS, SILENCE_SECONDS = 2, 30


class Person:
    def __init__(self, world, story, seat):
        self.is_dozing = False
        self.commands = []
        self.stream = None
        self._world, self._story, self._seat = world, story, seat
        self._view, self._version, self._answered_turn = View(), 0, 0
        self._unanswered = {}
        self._servers = itertools.count(world.chance.randrange(3))

    @property
    def is_faithful(self):
        return self._seat in self._story.faithful

    async def play(self, after):
        await asyncio.sleep(after)
        while not self._view.HasField("result"):
            unanswered = list(self._unanswered.values())
            self.stream = self._connect(relay.PURPOSE_PLAY, unanswered, self._version)
            await self._listen(self.stream)
            await asyncio.sleep(0.1)

    async def call(self, purpose, commands=(), after=0):
        await asyncio.sleep(after)
        await self._listen(self._connect(purpose, commands), is_stream=False)
        self._answered_turn = 0 if purpose == relay.PURPOSE_RECLAIM else self._answered_turn

    def _connect(self, purpose, commands, after_version=0):
        setup, servers = self._story.setup, self._world.servers
        attach = relay.Attach(
            match_id=setup.match_id,
            player_id=setup.seats[self._seat].player_id,
            purpose=purpose,
            after_version=after_version,
        )
        is_stream = purpose == relay.PURPOSE_PLAY
        server = (
            servers[next(self._servers) % len(servers)]
            if is_stream
            else self._world.chance.choice(servers)
        )
        return Connection(self._world, server, attach, commands)

    async def _listen(self, connection, is_stream=True):
        patience = CONNECT_SECONDS
        try:
            while isinstance(
                news := await asyncio.wait_for(connection.news.get(), patience), PlayResponse
            ):
                patience = SILENCE_SECONDS
                if is_stream:
                    self._take(news)
        except TimeoutError:
            pass
        connection.hang_up()

    def _take(self, response):
        answered = response.confirmation.command_id or response.refusal.command_id
        self._unanswered.pop(answered, None)
        if response.HasField("update"):
            self._world.checker.received(self._story, self._seat, self._version, response.update)
            merge_view(self._view, response.update)
            self._version = response.update.version
            self._world.checker.viewed(self._story, self._seat, self._version, self._view)
        turn = self._view.turn
        if turn.legal and turn.id != self._answered_turn and not self.is_dozing:
            self._answered_turn, chance = turn.id, self._world.chance
            command = Command(id=f"{chance.getrandbits(40):x}", turn_id=turn.id)
            command.move.CopyFrom(chance.choice(turn.legal))
            # The fickle sometimes answer just as their time runs out.
            races = not self.is_faithful and chance.random() < 0.05
            think = turn.deadline_in_ms / 1000 if races else 0
            self._world.loop.call_later(think + chance.uniform(0, 0.4), self._send, command)

    def _send(self, command):
        self._story.commands[command.id] = self._seat, command
        self._unanswered[command.id] = command
        self.commands.append(command)
        self.stream.send(command)
