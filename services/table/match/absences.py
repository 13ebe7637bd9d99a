"""What follows when people leave, stay away, stall or never come. Pure: it only gives events."""

from collections.abc import Collection
from typing import TypeAlias

from trickhall.api.game.v1 import facts_pb2 as facts
from trickhall.api.game.v1.match_pb2 import ENDING_ABANDONED, ENDING_ABORTED
from trickhall.matches.results import is_contested, sides_of_people, winning_seats
from trickhall.matches.state import MatchState
from trickhall.wire.events import LogEvent, MatchStopped, SeatReclaimed, SeatVacated

Events: TypeAlias = tuple[LogEvent, ...]

MOST_IDLE_RETURNS = 3
ANYONE = -1
"""Stands for a seat in `awaited`, when a table is waiting for any of its people."""


def leave(state: MatchState, seat: int) -> Events:
    """In a rated match this is for good, and takes the win once there is nobody left to beat."""
    is_final = is_contested(state.opened.setup)
    if state.ending or seat in (state.attendance.gone if is_final else state.absent):
        return ()
    if seat in winning_seats(state):
        return (*reclaim(state, seat), MatchStopped(ENDING_ABANDONED))
    return _vacate(state, SeatVacated(seat, facts.ABSENCE_LEFT, is_final))


def release(state: MatchState, seat: int, *, only_if_away: bool) -> Events:
    """Leaves for good at any table, because the person is wanted elsewhere or is no more."""
    if state.ending or seat in state.attendance.gone or (only_if_away and seat not in state.absent):
        return ()
    if is_contested(state.opened.setup):
        return leave(state, seat)
    return _vacate(state, SeatVacated(seat, facts.ABSENCE_LEFT, for_good=True))


def reclaim(state: MatchState, seat: int) -> Events:
    if state.ending or seat not in state.absent or seat in state.attendance.gone:
        return ()
    return (SeatReclaimed(seat),)


def time_out(state: MatchState, seat: int) -> Events:
    """A first timeout costs only the move. Coming back does not earn another such."""
    if (lapse := state.attendance.lapses.get(seat)) is None:
        return ()
    if lapse.returns >= MOST_IDLE_RETURNS:
        return _vacate(state, SeatVacated(seat, facts.ABSENCE_STALLED, for_good=True))
    return _vacate(state, SeatVacated(seat, facts.ABSENCE_TIMED_OUT))


def is_deserted(state: MatchState) -> bool:
    """A rated match stands still then, until someone comes back or the grace is over."""
    return bool(state.absent) and state.absent == sides_of_people(state.opened.setup).keys()


def awaited(state: MatchState) -> set[int]:
    """The seats whose grace is running.

    It runs only once someone else has got through to the table. If all fall silent together, the
    cause may be ours, and the table waits for `ANYONE`.
    """
    if state.ending or not state.absent or not is_contested(state.opened.setup):
        return set()
    lapses = state.attendance.lapses
    seats = {seat for seat in state.absent - state.attendance.gone if lapses[seat].is_witnessed}
    return seats | {ANYONE} if is_deserted(state) else seats


def end_grace(state: MatchState, seat: int) -> Events:
    if seat not in awaited(state):
        return ()
    if seat == ANYONE:
        return (MatchStopped(ENDING_ABANDONED),)
    return _vacate(state, SeatVacated(seat, facts.ABSENCE_STAYED_AWAY, for_good=True))


def never_seen(state: MatchState) -> set[int]:
    """The people of a rated match of whom its log has no sign."""
    if state.ending or not is_contested(state.opened.setup):
        return set()
    _, own_moves, lapses = state.attendance
    people = sides_of_people(state.opened.setup)
    return {seat for seat in people if not own_moves[seat] and seat not in lapses}


def call_off(state: MatchState, missing: Collection[int]) -> Events:
    """`missing` are the people who have not connected."""
    if state.ending or not (seats := sorted(set(missing) - state.absent)):
        return ()
    no_shows = (SeatVacated(seat, facts.ABSENCE_NEVER_CAME, for_good=True) for seat in seats)
    return (*no_shows, MatchStopped(ENDING_ABORTED))


def _vacate(state: MatchState, event: SeatVacated) -> Events:
    """The match ends with this unless someone is there, or a rated one can expect someone back."""
    setup, going = state.opened.setup, {event.seat}
    if is_contested(setup):
        lost = state.attendance.gone | going if event.for_good else state.attendance.gone
    else:
        lost = state.absent | going
    if lost == sides_of_people(setup).keys():
        return event, MatchStopped(ENDING_ABANDONED)
    return (event,)
