"""When the current turn runs out, allowing for players whom an outage has cut off."""

from collections import Counter
from collections.abc import Collection

from trickhall.api.game.v1.match_pb2 import MatchSetup
from trickhall.matches.state import MatchState
from trickhall.rules import seat_to_move, secret_turn
from trickhall.wire.setup import has_clock, secret_seconds

from .referee import people_in


class Clock:
    def __init__(self, setup: MatchSetup, grace: float, now: float, is_new: bool) -> None:
        self.runs = has_clock(setup)
        self.deadline: float | None = None
        self.waits_for: Collection[int] = ()
        """The people whose time is running."""
        self._people = frozenset(people_in(setup).values())
        self._turn_seconds = setup.settings.turn_clock.ToMilliseconds() / 1000
        self._secret_seconds = secret_seconds(setup)
        self._has_onlookers = self.runs or setup.settings.allow_spectators
        self._grace = grace
        self._expected_by: dict[int, float] = {}
        self._missing_links = Counter[int]()
        # Whoever was connected to an earlier owner, or to none yet, needs time to arrive.
        for seat in self._people:
            self.expect(seat, now)
        self._may_be_cut_off = not is_new

    def start(self, state: MatchState, now: float) -> None:
        """Starts the current turn's time afresh."""
        self.deadline, self.waits_for = None, ()
        if state.ending:
            return
        seat = seat_to_move(state.game)
        if secret_turn(state.game):
            # Nothing that others can observe may depend on whose turn it is.
            if self._has_onlookers or seat not in self._people:
                self._allow(self._secret_seconds, self._people - state.absent, now)
        elif self.runs and seat in self._people and seat not in state.absent:
            self._allow(self._turn_seconds, (seat,), now)

    def expect(self, seat: int, now: float) -> None:
        """The seat's time will not begin until one more link arrives, or the grace is over.

        Links are counted, as the one that is left may be a tab that nobody is looking at.
        """
        if self._expected_by.get(seat, 0) < now:
            self._missing_links[seat] = 0
        self._missing_links[seat] += 1
        self._expected_by[seat] = now + self._grace
        self._may_be_cut_off = True

    def arrived(self, seat: int, now: float) -> bool:
        """Returns whether the current turn was being held for this link."""
        self._missing_links[seat] -= 1
        return self._missing_links[seat] <= 0 and self._stop_expecting(seat, now)

    def moved(self, seat: int, by_stream: bool, now: float) -> None:
        """After an outage, a move by a call does not show that its maker hears of the next turn."""
        if by_stream or not self._may_be_cut_off:
            self._stop_expecting(seat, now)

    def time_left_ms(self, now: float) -> int | None:
        return None if self.deadline is None else max(0, round((self.deadline - now) * 1000))

    def _stop_expecting(self, seat: int, now: float) -> bool:
        """Returns whether the current turn was being held for this seat."""
        return self._expected_by.pop(seat, 0) > now and seat in self.waits_for

    def _allow(self, seconds: float, seats: Collection[int], begins: float) -> None:
        for seat in seats if self._expected_by else ():
            begins = max(begins, self._expected_by.get(seat, 0))
        self.deadline, self.waits_for = begins + seconds, seats
