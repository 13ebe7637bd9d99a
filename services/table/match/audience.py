"""The streams that follow one match, and what each caller is sent."""

from collections.abc import Iterator
from itertools import pairwise

from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.wire.match import MatchState
from trickhall.wire.views import seats_told_more, update_for, write_private, write_public

from .. import refusals
from .callers import Caller
from .history import History
from .signals import Tell

STREAMS_PER_SEAT = 4
MAX_SPECTATORS = 500


class Audience:
    def __init__(self) -> None:
        self._streams: list[Caller] = []

    def replaced_by(self, stream: Caller) -> Caller | None:
        """A player's oldest stream gives way, as it most likely died unnoticed."""
        own = [other for other in self._streams if other.player_id == stream.player_id]
        return own[0] if len(own) >= STREAMS_PER_SEAT else None

    def admit(self, stream: Caller) -> None:
        spectators = sum(other.seat is None for other in self._streams)
        if stream.seat is None and spectators >= MAX_SPECTATORS:
            raise refusals.too_many_spectators()
        self._streams.append(stream)

    def remove(self, caller: Caller) -> None:
        self._streams = [other for other in self._streams if other is not caller]

    def tell(
        self,
        before: MatchState,
        after: MatchState,
        time_left_ms: int | None,
        mover: Caller | None = None,
        command_id: str = "",
    ) -> Iterator[Tell]:
        """One message for each stream, which for the mover holds the confirmation too."""
        if not self._streams:
            return
        version = after.version
        public = pb.PlayResponse()
        write_public(public.update, before, after)
        _add_deadline(public, time_left_ms)
        shared = public.SerializeToString()
        told_more = seats_told_more(before, after)
        for stream in self._streams:
            seat = stream.seat
            if seat is None or (seat not in told_more and stream is not mover):
                yield Tell(stream.link, shared, version)
                continue
            own, answers = pb.PlayResponse.FromString(shared), ""
            write_private(own.update.view, before, after, seat)
            if stream is mover:
                confirmed, answers = own.confirmation, command_id
                confirmed.command_id, confirmed.version = command_id, version
            yield Tell(stream.link, own.SerializeToString(), version, answers)

    def heartbeats(self, version: int) -> list[Tell]:
        response = pb.PlayResponse(heartbeat=pb.Heartbeat(version=version)).SerializeToString()
        return [Tell(stream.link, response) for stream in self._streams]


def catch_up(
    caller: Caller, history: History, after_version: int, time_left_ms: int | None
) -> Iterator[Tell]:
    """What followed a version: a snapshot if it is 0, or one that we never reached."""
    now = history.state
    steps: list[tuple[MatchState | None, MatchState]] = [(None, now)]
    if 0 < after_version <= now.version:
        steps = [*pairwise(history.states_from(after_version))] or [(now, now)]
    for before, after in steps:
        current = after.version == now.version
        response = pb.PlayResponse(update=update_for(before, after, caller.seat, current=current))
        _add_deadline(response, time_left_ms if current else None)
        yield Tell(caller.link, response.SerializeToString(), after.version)


def confirmation(command_id: str, version: int) -> bytes:
    confirmed = pb.Confirmation(command_id=command_id, version=version)
    return pb.PlayResponse(confirmation=confirmed).SerializeToString()


def _add_deadline(response: pb.PlayResponse, time_left_ms: int | None) -> None:
    if time_left_ms is not None:
        response.update.view.turn.deadline_in_ms = time_left_ms
