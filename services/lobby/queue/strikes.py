"""What leaving rated matches, or not coming to them, costs. No I/O."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.api.game.v1.match_pb2 import Fate
from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.matches.results import POLICY

MEMORY = timedelta(hours=24)
# After the first strike, the second and so on. Anyone may be called away once.
WAITS = tuple(timedelta(minutes=minutes) for minutes in (0, 2, 5, 15, 30, 60))
KEPT_FOR = MEMORY + WAITS[-1]
FAULTS = (match_pb2.FATE_LEFT, match_pb2.FATE_NEVER_CAME, match_pb2.FATE_STALLED)


class Strike(NamedTuple):
    at: datetime
    fate: Fate.ValueType


def fates_in(summary: MatchSummary) -> Iterator[tuple[UUID, Fate.ValueType]]:
    for seat, outcome in zip(summary.setup.seats, summary.outcomes, strict=False):
        if seat.player_id:
            yield UUID(seat.player_id), outcome.fate


def at_fault(summary: MatchSummary) -> dict[UUID, Fate.ValueType]:
    """Only a rated match against people counts, and none that an operator stopped."""
    is_ours = summary.setup.HasField("away_grace") and summary.policy == POLICY
    if not is_ours or summary.reason == match_pb2.END_REASON_OPERATOR:
        return {}
    was_called_off = summary.reason == match_pb2.END_REASON_NOT_JOINED
    faults = (match_pb2.FATE_NEVER_CAME,) if was_called_off else FAULTS
    return {player: fate for player, fate in fates_in(summary) if fate in faults}


def wait_after(count: int) -> timedelta:
    return WAITS[min(count, len(WAITS)) - 1]


def tally(strikes: Sequence[Strike], now: datetime) -> pb.Strikes | None:
    """A wait is settled by the day before its strike, and so does not shrink as others expire."""
    count = sum(strike.at > now - MEMORY for strike in strikes)
    if not count:
        return None
    latest = max(strikes)
    until = latest.at + wait_after(sum(strike.at > latest.at - MEMORY for strike in strikes))
    told = pb.Strikes(count=count, latest=latest.fate)
    told.next_wait.FromTimedelta(wait_after(count + 1))
    if until > now:
        told.wait_until.FromDatetime(until)
    return told
