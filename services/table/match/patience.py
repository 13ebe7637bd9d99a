"""How long a rated match goes on waiting for people who have not come, or have not come back."""

from collections.abc import Iterable

from trickhall.matches.state import MatchState

from . import absences

NEWCOMERS = -2
"""Stands for a seat in `due`: it is time to call the match off."""


class Patience:
    """Times are the caller's. None is stored, so every wait begins afresh with a new owner."""

    def __init__(self, state: MatchState, now: float, to_join: float, to_return: float) -> None:
        self._to_join = to_join
        self._to_return = state.opened.setup.away_grace.ToMilliseconds() / 1000 or to_return
        self._missing = absences.never_seen(state)
        self._deadlines = {NEWCOMERS: now + to_join} if self._missing else {}
        self.follow(state, now)

    def arrived(self, seat: int) -> None:
        self._missing.discard(seat)
        if not self._missing:
            self._deadlines.pop(NEWCOMERS, None)

    def follow(self, state: MatchState, now: float) -> None:
        """Starts and stops waits after a commit."""
        waits = absences.awaited(state) | (self._deadlines.keys() & {NEWCOMERS})
        self._deadlines = {who: self._deadlines.get(who, now + self._to_return) for who in waits}

    def restart(self, now: float) -> None:
        for who in self._deadlines:
            self._deadlines[who] = now + (self._to_join if who == NEWCOMERS else self._to_return)

    @property
    def deadlines(self) -> Iterable[float]:
        return self._deadlines.values()

    def due(self, moment: float) -> int | None:
        """Whose time ran out first, if anyone's has."""
        if not self._deadlines:
            return None
        first = min(self._deadlines, key=self._deadlines.__getitem__)
        return first if self._deadlines[first] <= moment else None

    def run_out(self, state: MatchState, moment: float) -> absences.Events:
        if (who := self.due(moment)) is None:
            return ()
        del self._deadlines[who]
        if who == NEWCOMERS:
            return absences.call_off(state, self._missing)
        return absences.end_grace(state, who)
