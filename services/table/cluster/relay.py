"""Carries links between replicas over core NATS, so that a client may reach any of them."""

import asyncio
import itertools
import secrets
from collections.abc import Collection
from contextlib import suppress

from nats.aio.msg import Msg

from trickhall.api.table.v1.relay_pb2 import Attach, RelayBatch
from trickhall.runtime.bus import BUS_DOWN, Bus
from trickhall.wire.refusal import try_again

from .links import Link, Listener
from .relay_channel import Channel
from .relay_ends import AttachHere, Ends, RemoteCaller, RemoteMatch


def _subject(replica: str) -> str:
    return f"trickhall.relay.{replica}"


class Relay:
    def __init__(self, name: str, bus: Bus, attach_here: AttachHere) -> None:
        self._name = name
        self._bus = bus
        self._attach_here = attach_here
        self._channels: dict[int, tuple[Channel, Ends]] = {}
        self._to_owner: dict[str, int] = {}
        self._link_numbers = itertools.count(1)
        self._unsent: set[Channel] = set()
        self._output_waiting = asyncio.Event()

    @property
    def open_links(self) -> int:
        return sum(len(ends) for _, ends in self._channels.values())

    async def run(self) -> None:
        await self._bus.subscribe(_subject(self._name), self._receive)
        while True:
            await self._output_waiting.wait()
            self._output_waiting.clear()
            await self._send()

    def attach(self, owner: str, attach: Attach, listener: Listener) -> Link:
        if not self._bus.connected:
            raise try_again("the match's owner is out of reach")
        if self._to_owner.get(owner) not in self._channels:
            self._to_owner[owner] = secrets.randbits(64)
            self._open(owner, self._to_owner[owner], at_owner=False)
        channel, ends = self._channels[self._to_owner[owner]]
        number = next(self._link_numbers)
        link = ends[number] = RemoteMatch(channel, number, ends, attach, listener)
        return link

    def tick(self, replicas: Collection[str]) -> None:
        """Keeps channels alive, and drops those to replicas that are gone or silent."""
        for channel, _ in list(self._channels.values()):
            # A caller's replica may be so new that we have not read of its lease yet.
            gone = channel.peer not in replicas and not channel.at_owner
            if gone or not channel.keep_alive():
                self._drop(channel)

    async def close(self) -> None:
        for channel, _ in list(self._channels.values()):
            self._drop(channel)
        await self._send()

    def _open(self, peer: str, number: int, *, at_owner: bool) -> None:
        channel = Channel(peer, number, at_owner=at_owner, on_output=self._note_output)
        self._channels[number] = (channel, {})

    def _drop(self, channel: Channel) -> None:
        _, ends = self._channels.pop(channel.number, (channel, {}))
        if not channel.at_owner and self._to_owner.get(channel.peer) == channel.number:
            del self._to_owner[channel.peer]
        while ends:
            ends.popitem()[1].lose()
        channel.say_dropped()

    def _note_output(self, channel: Channel) -> None:
        self._unsent.add(channel)
        self._output_waiting.set()

    async def _send(self) -> None:
        while self._unsent:
            channel = self._unsent.pop()
            for batch in channel.take_output():
                batch.sender = self._name
                # The peer notices a batch that is missing.
                with suppress(*BUS_DOWN):
                    await self._bus.nats.publish(_subject(channel.peer), batch.SerializeToString())

    async def _receive(self, message: Msg) -> None:
        batch = RelayBatch.FromString(message.data)
        if batch.channel not in self._channels:
            if batch.from_owner or batch.number == 0:
                return
            self._open(batch.sender, batch.channel, at_owner=True)
        channel, ends = self._channels[batch.channel]
        if not channel.accepts(batch):
            self._drop(channel)
            return
        for frame in batch.frames:
            if (end := ends.get(frame.link)) is not None:
                end.receive(frame)
            elif frame.HasField("attach"):
                caller = RemoteCaller(channel, frame.link, ends, frame.attach, self._attach_here)
                ends[frame.link] = caller
