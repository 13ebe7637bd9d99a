"""A match's committed past, as its owner keeps it in memory."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.matches.state import MatchState, states_of
from trickhall.wire.events import Commit, decode_commit

# Most reconnects have missed only a move or two, which these answer without a replay.
RECENT_STATES = 6


class History:
    def __init__(self, bodies: list[bytes]) -> None:
        """Raises `UnreadableLog` if the stored commits cannot all be applied."""
        self._bodies = bodies
        self._recent: deque[MatchState] = deque(maxlen=RECENT_STATES)
        for state in self._replay():
            self._advance(state)

    def append(self, body: bytes, state: MatchState) -> None:
        self._bodies.append(body)
        self._advance(state)

    def log_with(self, last_body: bytes) -> stored.MatchLog:
        return stored.MatchLog(commits=map(stored.Commit.FromString, (*self._bodies, last_body)))

    def remembers(self, version: int) -> bool:
        """Whether the state at that version is at hand. Any other costs a replay."""
        return self._recent[0].version <= version <= self.state.version

    def states_from(self, version: int) -> Iterator[MatchState]:
        """The state at that version, and each one since."""
        if self.remembers(version):
            return iter(list(self._recent)[version - self._recent[0].version :])
        return islice(self._replay(), version - 1, None)

    def first_move_after(self, version: int) -> Commit | None:
        commits = map(stored.Commit.FromString, islice(self._bodies, version, None))
        return next((decode_commit(commit) for commit in commits if commit.actor), None)

    def _replay(self) -> Iterator[MatchState]:
        return states_of(map(stored.Commit.FromString, self._bodies))

    def _advance(self, state: MatchState) -> None:
        self.state = state
        self._recent.append(state)
