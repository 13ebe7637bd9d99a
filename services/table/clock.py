"""When the current turn runs out, allowing for players whom an outage has cut off."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Collection

from trickhall.api.game.v1.match_pb2 import MatchSetup
from trickhall.rules import Phase, seat_to_move
from trickhall.wire.match import MatchState

from .referee import people_in


def has_clock(setup: MatchSetup) -> bool:
    """Someone who plays only with bots keeps nobody waiting."""
    return len(people_in(setup)) > 1


class Clock:
    def __init__(self, setup: MatchSetup, grace: float) -> None:
        self.runs = has_clock(setup)
        self.deadline: float | None = None
        self.waits_for: Collection[int] = ()
        """The people whose time is running."""
        self._people = frozenset(people_in(setup).values())
        self._turn_seconds = setup.settings.turn_clock.ToMilliseconds() / 1000
        self._seven_seconds = setup.settings.seven_window.ToMilliseconds() / 1000
        self._has_onlookers = self.runs or setup.settings.allow_spectators
        self._grace = grace
        self._window: asyncio.TimerHandle | None = None
        self._expected_by: dict[int, float] = {}
        self._missing_links = Counter[int]()
        # Whoever was connected to an earlier owner, or to none yet, needs time to arrive.
        for seat in self._people:
            self.expect(seat)

    def start(self, state: MatchState, on_window_closed: Callable[[float], None]) -> None:
        """Starts the current turn's time afresh."""
        self.stop()
        if state.ending:
            return
        seat = seat_to_move(state.game)
        if state.game.deal.phase is Phase.SEVEN:
            # Nothing that others can observe may depend on who holds the seven.
            if self._has_onlookers or seat not in self._people:
                deadline = self._allow(self._seven_seconds, self._people - state.absent)
                # Everyone waits out this window, so it closes on time and not at the next check.
                self._window = asyncio.get_running_loop().call_later(
                    deadline - time.monotonic(), on_window_closed, deadline
                )
        elif self.runs and seat in self._people and seat not in state.absent:
            self._allow(self._turn_seconds, (seat,))

    def stop(self) -> None:
        self.deadline, self.waits_for = None, ()
        if self._window is not None:
            self._window.cancel()
            self._window = None

    def expect(self, seat: int) -> None:
        """The seat's time will not begin until one more link arrives, or the grace is over.

        Links are counted, as the one that is left may be a tab that nobody is looking at.
        """
        now = time.monotonic()
        if self._expected_by.get(seat, 0) < now:
            self._missing_links[seat] = 0
        self._missing_links[seat] += 1
        self._expected_by[seat] = now + self._grace

    def arrived(self, seat: int) -> bool:
        """Returns whether the current turn was being held for this link."""
        self._missing_links[seat] -= 1
        return self._missing_links[seat] <= 0 and self.stop_expecting(seat)

    def stop_expecting(self, seat: int) -> bool:
        """Returns whether the current turn was being held for this seat."""
        return self._expected_by.pop(seat, 0) > time.monotonic() and seat in self.waits_for

    def time_left_ms(self) -> int | None:
        if self.deadline is None:
            return None
        return max(0, round((self.deadline - time.monotonic()) * 1000))

    def _allow(self, seconds: float, seats: Collection[int]) -> float:
        begins = time.monotonic()
        for seat in seats if self._expected_by else ():
            begins = max(begins, self._expected_by.get(seat, 0))
        self.deadline, self.waits_for = begins + seconds, seats
        return self.deadline
