"""One table replica, wired as the service wires it, and a client's connection to it."""

import asyncio

from trickhall.api.table.v1.table_pb2 import PlayResponse
from trickhall.services.table.cluster.replica import Replica
from trickhall.services.table.log.store import Store
from trickhall.services.table.log.writer import Writer
from trickhall.services.table.servicers.session import Session
from trickhall.services.table.settings import TableSettings
from trickhall.wire.refusal import Refusal, try_again

from .database import Pool
from .loop import Process
from .network import Bus

# Shorter than the defaults, so that they run out often.
SETTINGS = TableSettings.model_construct(join_seconds=12, away_grace=15)


class Server:
    def __init__(self, world):
        self.process = Process(world.loop)
        self.pool = Pool(world.database, world.outside)
        self.bus = Bus(world.network, self.process)
        self.connections = {}
        writer = Writer(self.pool, lambda: None)
        self.replica = replica = Replica(self.pool, self.bus, Store(self.pool), writer, SETTINGS)
        self.pool.replica = replica.name
        for work in (writer.run, *replica.duties):
            self.process.start(work())

    def kill(self):
        self.process.is_dead = True
        for connection in list(self.connections):
            connection.lose()

    async def stop(self):
        await self.replica.hand_over()
        for connection in list(self.connections):
            connection.session.end(try_again("this replica is stopping"))
        await asyncio.sleep(0.1)
        await self.replica.resign()
        self.kill()


class Connection:
    """One call or stream. `news` gets each response, and then None or a `Refusal`."""

    def __init__(self, world, server, attach, commands=()):
        self.news = asyncio.Queue()
        self.session = Session(server.replica, attach)
        self._world, self._server = world, server
        self._arrival = {server.process: 0, world.outside: 0}
        self._task = None
        server.connections[self] = None
        for command in commands:
            self.session.command(command)
        self._later(server.process, self._open)
        if server.process.is_dead:
            self.lose()

    def send(self, command):
        self._later(self._server.process, self.session.command, command)

    def hang_up(self):
        self._server.connections.pop(self, None)
        self._later(self._server.process, lambda: self._task.cancel())

    def lose(self):
        self._end(try_again("the connection broke"))

    def _open(self):
        self._task = self._server.process.start(self._serve())

    async def _serve(self):
        async def send(data):
            response = PlayResponse.FromString(data)
            self._world.checker.sent(self.session._attach, response)
            self._later(self._world.outside, self.news.put_nowait, response)

        try:
            self._end(await self.session.run(send))
        except Refusal as refusal:
            self._end(refusal)

    def _end(self, refusal):
        self._server.connections.pop(self, None)
        self._later(self._world.outside, self.news.put_nowait, refusal)

    def _later(self, process, callback, *arguments):
        """Each direction keeps its order."""
        arrival = self._world.loop.time() + self._world.chance.uniform(0.005, 0.05)
        self._arrival[process] = max(arrival, self._arrival[process])
        process.call_at(self._arrival[process], callback, *arguments)
