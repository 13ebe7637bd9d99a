"""The streams that follow one match, and what each of them is sent."""

import time
from itertools import pairwise

from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.wire.match import MatchState
from trickhall.wire.views import seats_told_more, update_for, write_private, write_public

from . import refusals
from .history import History
from .links import Listener

STREAMS_PER_PLAYER = 4
MAX_SPECTATORS = 500


class Viewer:
    """One link's place at a match. A spectator has no seat."""

    __slots__ = ("listener", "open", "player_id", "seat")

    def __init__(self, listener: Listener, player_id: str, seat: int | None) -> None:
        self.listener = listener
        self.player_id = player_id
        self.seat = seat
        self.open = True

    def hear(self, response: bytes, version: int = 0, answers: str = "") -> None:
        if self.open:
            self.listener.hear(response, version, answers)


class Audience:
    def __init__(self) -> None:
        self.viewers: list[Viewer] = []
        self.told_at = time.monotonic()

    def replaced_by(self, viewer: Viewer) -> Viewer | None:
        """A player's oldest stream gives way, as it most likely died unnoticed."""
        own = [other for other in self.viewers if other.player_id == viewer.player_id]
        return own[0] if len(own) >= STREAMS_PER_PLAYER else None

    def admit(self, viewer: Viewer) -> None:
        spectators = sum(other.seat is None for other in self.viewers)
        if viewer.seat is None and spectators >= MAX_SPECTATORS:
            raise refusals.too_many_spectators()
        self.viewers.append(viewer)

    def remove(self, viewer: Viewer) -> None:
        # A new list, because this may happen in the middle of telling everyone something.
        self.viewers = [other for other in self.viewers if other is not viewer]

    def catch_up(
        self, viewer: Viewer, history: History, after_version: int, time_left_ms: int | None
    ) -> None:
        """Sends what followed a version: a snapshot if it is 0, or one that we never reached."""
        now = history.state
        steps: list[tuple[MatchState | None, MatchState]] = [(None, now)]
        if 0 < after_version <= now.version:
            steps = [*pairwise(history.states_from(after_version))] or [(now, now)]
        for before, after in steps:
            current = after.version == now.version
            response = pb.PlayResponse(
                update=update_for(before, after, viewer.seat, current=current)
            )
            _add_deadline(response, time_left_ms if current else None)
            viewer.hear(response.SerializeToString(), after.version)

    def tell(
        self,
        before: MatchState,
        after: MatchState,
        time_left_ms: int | None,
        mover: Viewer | None = None,
        command_id: str = "",
    ) -> None:
        """Sends everyone one message, which for the mover holds the confirmation too."""
        self.told_at = time.monotonic()
        if not self.viewers:
            return
        version = after.version
        public = pb.PlayResponse()
        write_public(public.update, before, after)
        _add_deadline(public, time_left_ms)
        shared = public.SerializeToString()
        told_more = seats_told_more(before, after)
        for viewer in self.viewers:
            seat = viewer.seat
            if seat is None or (seat not in told_more and viewer is not mover):
                viewer.hear(shared, version)
                continue
            own = pb.PlayResponse.FromString(shared)
            write_private(own.update.view, before, after, seat)
            if viewer is mover:
                confirmation = own.confirmation
                confirmation.command_id, confirmation.version = command_id, version
            viewer.hear(own.SerializeToString(), version, command_id if viewer is mover else "")

    def send_heartbeat(self, version: int) -> None:
        self.told_at = time.monotonic()
        response = pb.PlayResponse(heartbeat=pb.Heartbeat(version=version)).SerializeToString()
        for viewer in self.viewers:
            viewer.hear(response)


def _add_deadline(response: pb.PlayResponse, time_left_ms: int | None) -> None:
    if time_left_ms is not None:
        response.update.view.turn.deadline_in_ms = time_left_ms
