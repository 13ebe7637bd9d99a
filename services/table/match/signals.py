"""All that goes into a match, and all that comes out.

A `link` is the shell's own handle on one call or stream, and a `trace` its own record of a move.
The match only hands them back.
"""

import math
from collections.abc import Container, Hashable
from typing import Any, NamedTuple, TypeAlias

from trickhall.api.events.v1.events_pb2 import MatchLog, MatchSummary
from trickhall.api.table.v1.relay_pb2 import Attach
from trickhall.api.table.v1.table_pb2 import Command
from trickhall.matches.state import MatchState
from trickhall.rules import Move
from trickhall.wire.events import Actor
from trickhall.wire.refusal import Refusal


class Now(NamedTuple):
    seconds: float
    """On a clock that never goes back. Every other time here is on it too."""
    wall_ms: int
    """For the log."""


class Attached(NamedTuple):
    link: Hashable
    attach: Attach


class Commanded(NamedTuple):
    link: Hashable
    command: Command
    trace: Any = None


class Detached(NamedTuple):
    link: Hashable
    cut_off: bool = False
    """Our failure ended the link, so its player must not lose time."""


class Stored(NamedTuple):
    """The commit that was to be appended is durable."""


class BotAnswered(NamedTuple):
    turn_id: int
    move: Move
    actor: Actor
    trace: Any = None


class Ticked(NamedTuple):
    healthy_at: float | None
    """A moment at which moves were known to be getting through, unless they are not now."""
    lagging: Container[Hashable] = ()
    """The links on which a move that was sent before the deadline may still be on its way."""
    open_at: float = math.inf
    """A moment at which someone who is not connected could have come in."""
    lobby_away_at: float = -math.inf
    """The latest moment at which nobody could be told of their seat."""


class Woken(NamedTuple):
    """The moment of a `WakeAt` has come. It ends a secret turn, and no other time."""

    moment: float
    lagging: Container[Hashable] = ()


class Recovered(NamedTuple):
    """An outage is over."""


class Evicted(NamedTuple):
    """The match must leave memory: it has another owner, or a commit's fate is unknown."""

    refusal: Refusal


Input: TypeAlias = (
    Attached | Commanded | Detached | Stored | BotAnswered | Ticked | Woken | Recovered | Evicted
)


class Append(NamedTuple):
    """To be answered with `Stored` or `Evicted`. No other comes until then."""

    version: int
    body: bytes
    trace: Any = None
    ending: tuple[MatchSummary, MatchLog] | None = None


class Tell(NamedTuple):
    link: Hashable
    response: bytes
    """A `PlayResponse`."""
    version: int = 0
    """That of its update."""
    answers: str = ""
    """The id of the command that it confirms or refuses."""


class Refused(NamedTuple):
    """For the metrics: a stream has been told of this."""

    refusal: Refusal


class Close(NamedTuple):
    """With no refusal, the link's work is done."""

    link: Hashable
    refusal: Refusal | None = None


class AskBot(NamedTuple):
    """Replaces any earlier question. With no seat, there is none."""

    state: MatchState
    seat: int | None


class WakeAt(NamedTuple):
    """Asks for `Woken` at that very moment, which a tick would miss."""

    moment: float


class Drop(NamedTuple):
    """The match leaves memory. The log is the truth, so callers lose nothing by attaching again."""


Effect: TypeAlias = Append | Tell | Refused | Close | AskBot | WakeAt | Drop
