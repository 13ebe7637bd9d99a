"""A link joins one call or stream to its match, wherever the match's owner is."""

from typing import Protocol

from trickhall.api.table.v1.table_pb2 import Command
from trickhall.wire.refusal import Refusal


class Listener(Protocol):
    """The caller's end of a link."""

    def hear(self, response: bytes, version: int = 0, answers: str = "") -> None:
        """A `PlayResponse`, with its update's version and the id of the command it answers."""

    def closed(self, refusal: Refusal | None) -> None:
        """Nothing more will come. With no refusal, the link's work is done."""

    def reachable_since(self, moment: float) -> bool:
        """Whether a command that the caller sent by that time would have arrived."""


class Link(Protocol):
    """The match's end of a link."""

    def send(self, command: Command) -> None: ...

    def close(self, *, cut_off: bool = False) -> None:
        """`cut_off` says that our failure ended it, so the player must not lose time."""
