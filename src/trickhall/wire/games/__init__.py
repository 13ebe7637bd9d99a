"""Each game's protobuf mapping: a module of its name, with what `Mapping` lists."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.table.v1 import view_pb2 as seen
from trickhall.rules import Deal, Event, Game, Rules


class Mapping(Protocol):
    ENCODERS: dict[type[Event], Callable[[Any], stored.Event]]
    """For the game's own events."""
    DECODERS: dict[str, Callable[[Any], Event]]
    """By the field of a stored `Event`, whose message they take."""

    def encode_deal(self, rules: Rules, deal: Deal) -> dict[str, Any]:
        """The game's own fields of a view's `Deal`."""

    def decode_deal(self, message: seen.Deal) -> dict[str, Any]:
        """The same, for the rules' `Deal`."""


MAPPINGS: dict[Game, Mapping] = {game: import_module(f"{__name__}.{game}") for game in Game}
