"""How each seat's person has been taking part in a match, as its commits tell."""

from typing import NamedTuple, TypeAlias

from trickhall.api.game.v1 import facts_pb2 as facts
from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON, ACTOR_TIMEOUT, MatchSetup
from trickhall.wire.events import Actor, SeatVacated

Moment: TypeAlias = tuple[int, int]
"""A deal's number, and how many of its moves have been made."""


class Lapse(NamedTuple):
    """A stretch in which a person has made no move of their own. Their next one ends it."""

    since: Moment
    absence: facts.Absence.ValueType = facts.ABSENCE_UNSPECIFIED
    """Unspecified while they hold the seat."""
    for_good: bool = False
    went_at: int = 0
    """The version at which a bot last took the seat."""
    returns: int = 0
    is_witnessed: bool = False
    """Someone else has got through to the table meanwhile, so this is no outage of ours."""

    @property
    def is_their_own(self) -> bool:
        return self.is_witnessed or self.absence != facts.ABSENCE_TIMED_OUT


class Attendance(NamedTuple):
    moves: tuple[int, ...]
    """How many have been made for each seat."""
    own_moves: tuple[int, ...]
    lapses: dict[int, Lapse]
    """By seat. It is replaced and never changed, so that states can share it."""

    @classmethod
    def at_start(cls, seats: int) -> "Attendance":
        return cls((0,) * seats, (0,) * seats, {})

    @property
    def absent(self) -> frozenset[int]:
        """The people whose seats a bot is holding."""
        return frozenset(seat for seat, lapse in self.lapses.items() if lapse.absence)

    @property
    def gone(self) -> frozenset[int]:
        """Those of the absent who cannot come back."""
        return frozenset(seat for seat, lapse in self.lapses.items() if lapse.for_good)

    def after_move(self, seat: int, actor: Actor, now: Moment) -> "Attendance":
        moves, own_moves, lapses = self
        if actor == ACTOR_PERSON:
            own_moves = _one_more(own_moves, seat)
            lapses = lapses and _witnessed_by(seat, lapses)
        elif actor == ACTOR_TIMEOUT and seat not in lapses:
            lapses = lapses | {seat: Lapse(now)}
        return Attendance(_one_more(moves, seat), own_moves, lapses)

    def after_going(self, event: SeatVacated, version: int, now: Moment) -> "Attendance":
        lapses, lapse = self.lapses, self.lapses.get(event.seat, Lapse(now))
        if event.absence == facts.ABSENCE_LEFT:
            lapses = _witnessed_by(event.seat, lapses)
        went_at = lapse.went_at if lapse.absence else version
        lapse = lapse._replace(absence=event.absence, for_good=event.for_good, went_at=went_at)
        return self._replace(lapses=lapses | {event.seat: lapse})

    def after_return(self, seat: int) -> "Attendance":
        if (lapse := self.lapses.get(seat)) is None:  # They came back by making a move.
            return self
        back = Lapse(lapse.since, went_at=lapse.went_at, returns=lapse.returns + 1)
        return self._replace(lapses=_witnessed_by(seat, self.lapses) | {seat: back})


def is_stand_in(actor: Actor, setup: MatchSetup, seat: int) -> bool:
    """Whether a move was made for a person, by a bot, the clock or an operator."""
    return actor != ACTOR_PERSON and not setup.seats[seat].bot


def _one_more(counts: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return (*counts[:seat], counts[seat] + 1, *counts[seat + 1 :])


def _witnessed_by(witness: int, lapses: dict[int, Lapse]) -> dict[int, Lapse]:
    """Everyone else's lapses, once this seat's person has done something."""
    return {
        seat: lapse._replace(is_witnessed=True) for seat, lapse in lapses.items() if seat != witness
    }
