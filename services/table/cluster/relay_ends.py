"""The two ends of a relayed link, each standing in for what is on the other replica."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from trickhall.api.table.v1.relay_pb2 import Attach, Frame
from trickhall.api.table.v1.table_pb2 import Command
from trickhall.runtime.rpc import as_refusal
from trickhall.wire.refusal import Refusal, try_again

from .links import Link, Listener
from .relay_channel import Channel

AttachHere: TypeAlias = Callable[[Attach, Listener], Awaitable[Link]]


class RemoteMatch:
    """The `Link` that a caller holds when another replica owns the match."""

    def __init__(
        self, channel: Channel, link: int, ends: "Ends", attach: Attach, listener: Listener
    ) -> None:
        self._channel = channel
        self._link = link
        self._ends = ends
        self._listener = listener
        channel.add_frame(link, attach.ByteSize()).attach.CopyFrom(attach)

    def send(self, command: Command) -> None:
        if self._link in self._ends:
            self._channel.add_frame(self._link).command.CopyFrom(command)

    def close(self, *, cut_off: bool = False) -> None:
        if self._ends.pop(self._link, None):
            close = self._channel.add_frame(self._link).close
            close.SetInParent()
            close.cut_off = cut_off

    def receive(self, frame: Frame) -> None:
        if frame.HasField("delivery"):
            delivery = frame.delivery
            self._listener.hear(delivery.response, delivery.version, delivery.answers)
        elif frame.HasField("close"):
            del self._ends[self._link]
            refused = frame.close.HasField("refusal")
            self._listener.closed(Refusal.from_message(frame.close.refusal) if refused else None)

    def lose(self) -> None:
        self._listener.closed(try_again("the match's owner is out of reach"))


class RemoteCaller:
    """The `Listener` that a match holds when its caller is connected to another replica."""

    def __init__(
        self, channel: Channel, link: int, ends: "Ends", attach: Attach, attach_here: AttachHere
    ) -> None:
        self._channel = channel
        self._number = link
        self._ends = ends
        self._link: Link | None = None
        self._early_commands: list[Command] = []
        self._attaching = asyncio.create_task(self._attach(attach, attach_here))

    def hear(self, response: bytes, version: int = 0, answers: str = "") -> None:
        delivery = self._channel.add_frame(self._number, len(response)).delivery
        delivery.response = response
        delivery.version = version
        delivery.answers = answers

    def closed(self, refusal: Refusal | None) -> None:
        if self._ends.pop(self._number, None):
            close = self._channel.add_frame(self._number).close
            close.SetInParent()
            if refusal is not None:
                close.refusal.CopyFrom(refusal.to_message())

    def reachable_since(self, moment: float) -> bool:
        return self._channel.caught_up_at >= moment

    def receive(self, frame: Frame) -> None:
        if frame.HasField("close"):
            del self._ends[self._number]
            self._hang_up(cut_off=frame.close.cut_off)
        elif self._link is None:
            self._early_commands.append(frame.command)
        else:
            self._link.send(frame.command)

    def lose(self) -> None:
        self._hang_up(cut_off=True)

    def _hang_up(self, *, cut_off: bool) -> None:
        self._attaching.cancel()
        if self._link is not None:
            self._link.close(cut_off=cut_off)

    async def _attach(self, attach: Attach, attach_here: AttachHere) -> None:
        try:
            self._link = await attach_here(attach, self)
        except Exception as error:
            self.closed(as_refusal(error, "relay", attach.match_id))
        else:
            for command in self._early_commands:
                self._link.send(command)
            self._early_commands.clear()


Ends: TypeAlias = dict[int, RemoteMatch | RemoteCaller]
"""One channel's open links, by number."""
