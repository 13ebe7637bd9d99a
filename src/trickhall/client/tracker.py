"""What a client knows of a match, kept from updates alone. No sockets here, and no rules."""

from collections import deque

from trickhall.api.table.v1.view_pb2 import Update, View


def merge_view(view: View, update: Update) -> None:
    """Brings a view up to date: each part that came replaces the old one, and the sheet grows."""
    if update.snapshot:
        view.Clear()
    else:
        for field, _ in update.view.ListFields():
            if field.name != "sheet":
                view.ClearField(field.name)  # type: ignore[arg-type]
    view.MergeFrom(update.view)


class MatchTracker:
    """Queues updates as they arrive, and advances `view` as the program takes them."""

    def __init__(self) -> None:
        self.view = View()
        self.received_version = 0
        self.has_result = False
        self.lost_moves = 0
        """Confirmed moves that the server no longer had after a reconnect. It should stay 0."""
        self._waiting: deque[Update] = deque()
        self._confirmed_versions: list[int] = []
        self._open_turn = 0

    def receive(self, update: Update) -> bool:
        """False if updates were missed, so that the stream must be opened again."""
        if update.snapshot:
            self.forget_after(update.version)
        elif update.version > self.received_version + 1:
            return False
        elif update.version < self.received_version + bool(update.events):
            return True
        self.received_version = update.version
        self._open_turn = update.view.turn.id
        self.has_result = not self._open_turn
        if self.matters(update):
            self._waiting.append(update)
        return True

    def matters(self, update: Update) -> bool:
        """A tracker that skips some updates has only a part of the view."""
        return True

    @property
    def has_news(self) -> bool:
        return bool(self._waiting)

    def confirm(self, turn_id: int, version: int) -> None:
        self._confirmed_versions.append(version)
        if self._open_turn == turn_id:
            self._open_turn = 0

    def forget_after(self, version: int) -> None:
        """The server says that its log ends at this version."""
        while self._confirmed_versions and self._confirmed_versions[-1] > version:
            self._confirmed_versions.pop()
            self.lost_moves += 1

    def take(self) -> Update | None:
        if not self._waiting:
            return None
        update = self._waiting.popleft()
        if update.view.turn.id != self._open_turn:
            # That turn has been answered since, and must not be answered again.
            update.view.turn.ClearField("legal")
        merge_view(self.view, update)
        return update
