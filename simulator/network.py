"""NATS as table sees it, with the ai service behind it."""

import asyncio
from collections import defaultdict, deque
from types import SimpleNamespace

from trickhall.api.ai.v1.bot_pb2 import BotReply, BotRequest
from trickhall.bots import plain_move
from trickhall.matches.views import decode_seat_view
from trickhall.wire.values import encode_move


class Network:
    def __init__(self, loop, chance, checker):
        self.outages = self.ai_outages = 0
        self.mishaps = deque()
        """What happens to the next messages: "lost", "late" or "repeated"."""
        self.subscribers = {}
        self._loop, self._chance, self._checker = loop, chance, checker
        self._last_arrival = defaultdict(float)

    def send(self, subject, data):
        mishap = self.mishaps.popleft() if self.mishaps else None
        if subject not in self.subscribers or mishap == "lost":
            return
        bus, handler = self.subscribers[subject]
        arrival = self._loop.time() + self._chance.uniform(0.0002, 0.002)
        arrival = self._last_arrival[subject] = max(arrival, self._last_arrival[subject])
        late = arrival + self._chance.uniform(0.01, 3)
        for when in {None: [arrival], "late": [late], "repeated": [arrival, late]}[mishap]:
            bus.process.call_at(when, bus.receive, handler, data)

    async def ask_ai(self, data, timeout):
        view = BotRequest.FromString(data).view
        self._checker.shown_to_bot(view)
        if self.ai_outages:
            await asyncio.sleep(timeout)
            raise TimeoutError
        await asyncio.sleep(self._chance.uniform(0.001, 0.01))
        reply = BotReply(move=encode_move(plain_move(decode_seat_view(view))))
        return SimpleNamespace(data=reply.SerializeToString())


class Bus:
    """One replica's connection."""

    def __init__(self, network, process):
        self.nats = self
        self.process = process
        self.outages = 0
        self._network = network

    @property
    def connected(self):
        return not self.outages and not self._network.outages

    async def subscribe(self, subject, handler):
        self._network.subscribers[subject] = self, handler

    async def publish(self, subject, data):
        if self.connected:
            self._network.send(subject, data)

    async def request(self, _subject, data, timeout, headers=None):
        return await self._network.ask_ai(data, timeout)

    def receive(self, handler, data):
        if self.connected:
            self.process.start(handler(SimpleNamespace(data=data)))
