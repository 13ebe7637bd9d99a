"""The calls and streams at one match, and what each of them is sent."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import pairwise

from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.view_pb2 import Turn, Update, View
from trickhall.matches.state import MatchState
from trickhall.matches.views import private_part, public_part, seats_told_more
from trickhall.wire.refusal import Refusal

from .. import refusals
from .callers import Caller
from .history import History
from .signals import Close, Effect, Refused, Tell

STREAMS_PER_SEAT = 4
MAX_SPECTATORS = 500


class Audience:
    def __init__(self, effects: list[Effect]) -> None:
        self.callers: dict[Hashable, Caller] = {}
        """By link."""
        self._streams: list[Caller] = []
        self._effects = effects

    def admit(self, stream: Caller) -> None:
        """A player's oldest stream gives way, as it most likely died unnoticed."""
        own = [other for other in self._streams if other.player_id == stream.player_id]
        if len(own) >= STREAMS_PER_SEAT:
            self.dismiss(own[0], refusals.stream_replaced())
        spectators = sum(other.seat is None for other in self._streams)
        if stream.seat is None and spectators >= MAX_SPECTATORS:
            raise refusals.too_many_spectators()
        self._streams.append(stream)

    def forget(self, caller: Caller) -> None:
        caller.is_open = False
        del self.callers[caller.link]
        self._streams = [other for other in self._streams if other is not caller]

    def dismiss(self, caller: Caller, refusal: Refusal | None = None) -> None:
        if caller.is_open:
            self.forget(caller)
            self._effects.append(Close(caller.link, refusal))

    def catch_up(
        self, caller: Caller, history: History, after_version: int, time_left_ms: int | None
    ) -> None:
        """Sends what followed a version: a snapshot if it is 0, or one that we never reached."""
        now = history.state
        steps: list[tuple[MatchState | None, MatchState]] = [(None, now)]
        if 0 < after_version <= now.version:
            steps = [*pairwise(history.states_from(after_version))] or [(now, now)]
        for before, after in steps:
            current = after.version == now.version
            told = public_part(before, after) + _deadline(time_left_ms if current else None)
            if caller.seat is not None:
                told += private_part(before, after, caller.seat, current=current)
            self._effects.append(Tell(caller.link, _response(told), after.version))

    def tell(
        self,
        before: MatchState,
        after: MatchState,
        time_left_ms: int | None,
        mover: Caller | None = None,
        command_id: str = "",
    ) -> None:
        """Sends everyone one message, which for the mover holds the confirmation too."""
        version, send = after.version, self._effects.append
        if mover is not None and not mover.is_stream:
            self.confirm(mover, command_id, version)
        if not self._streams:
            return
        public = public_part(before, after) + _deadline(time_left_ms)
        shared, told_more = b"", seats_told_more(before, after)
        for stream in self._streams:
            seat = stream.seat
            if seat is None or (seat not in told_more and stream is not mover):
                shared = shared or _response(public)
                send(Tell(stream.link, shared, version))
                continue
            answers = command_id if stream is mover else ""
            own = _response(public + private_part(before, after, seat), answers, version)
            send(Tell(stream.link, own, version, answers))

    def confirm(self, caller: Caller, command_id: str, version: int) -> None:
        confirmation = pb.Confirmation(command_id=command_id, version=version)
        response = pb.PlayResponse(confirmation=confirmation).SerializeToString()
        self._answer(caller, command_id, response)

    def refuse(self, caller: Caller, command_id: str, refusal: Refusal) -> None:
        if caller.is_stream:  # A call's refusal is counted as it leaves.
            self._effects.append(Refused(refusal))
        self._answer(caller, command_id, refusals.in_stream(refusal, command_id))

    def send_heartbeat(self, version: int) -> None:
        response = pb.PlayResponse(heartbeat=pb.Heartbeat(version=version)).SerializeToString()
        self._effects += (Tell(stream.link, response) for stream in self._streams)

    def _answer(self, caller: Caller, command_id: str, response: bytes) -> None:
        if caller.is_open:
            self._effects.append(Tell(caller.link, response, 0, command_id))
            if not caller.is_stream:
                self.dismiss(caller)


def _response(update: bytes, command_id: str = "", version: int = 0) -> bytes:
    """Merges the update's pieces, which not every client's parser would do."""
    response = pb.PlayResponse()
    response.update.MergeFromString(update)
    if command_id:
        confirmation = response.confirmation
        confirmation.command_id, confirmation.version = command_id, version
    return response.SerializeToString()


@lru_cache(maxsize=64)
def _deadline(time_left_ms: int | None) -> bytes:
    return Update(view=View(turn=Turn(deadline_in_ms=time_left_ms))).SerializeToString()
