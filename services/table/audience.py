"""The streams that follow one match, and what each of them is sent."""

import time
from itertools import pairwise

from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.wire.match import MatchState
from trickhall.wire.refusal import Refusal
from trickhall.wire.views import private_view, public_update, update_for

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

    def dismiss(self, refusal: Refusal | None = None) -> None:
        if self.open:
            self.open = False
            self.listener.closed(refusal)


class Audience:
    def __init__(self) -> None:
        self.viewers: list[Viewer] = []
        self.told_at = time.monotonic()

    def admit(self, viewer: Viewer) -> None:
        # The oldest gives way, as it is most likely a connection that died unnoticed.
        own = [other for other in self.viewers if other.player_id == viewer.player_id]
        if len(own) >= STREAMS_PER_PLAYER:
            self.remove(own[0])
            own[0].dismiss(refusals.stream_replaced())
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
            update = update_for(before, after, viewer.seat, current=current)
            response = _response(update, time_left_ms if current else None)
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
        public = _response(public_update(before, after), time_left_ms)
        shared = public.SerializeToString()
        for viewer in self.viewers:
            private = None if viewer.seat is None else private_view(before, after, viewer.seat)
            if private is None and viewer is not mover:
                viewer.hear(shared, version)
                continue
            own = pb.PlayResponse.FromString(shared)
            if private is not None:
                own.update.view.MergeFrom(private)
            if viewer is mover:
                own.confirmation.command_id = command_id
                own.confirmation.version = version
            viewer.hear(own.SerializeToString(), version, own.confirmation.command_id)

    def send_heartbeat(self, version: int) -> None:
        self.told_at = time.monotonic()
        response = pb.PlayResponse(heartbeat=pb.Heartbeat(version=version)).SerializeToString()
        for viewer in self.viewers:
            viewer.hear(response)


def _response(update: Update, time_left_ms: int | None) -> pb.PlayResponse:
    if time_left_ms is not None:
        update.view.turn.deadline_in_ms = time_left_ms
    return pb.PlayResponse(update=update)
