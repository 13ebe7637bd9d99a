"""Who a call or stream is at a match, and what it has come to do."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeAlias

from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.matches.state import MatchState
from trickhall.runtime.limits import TokenBucket
from trickhall.wire.refusal import rate_limited, try_again

from .. import refusals
from . import absences, referee

Errand: TypeAlias = Callable[[MatchState], absences.Events]
"""Decides something other than a move, of the match as it is by then."""

_STREAMS = (relay.PURPOSE_PLAY, relay.PURPOSE_WATCH)
_ANYONES = (relay.PURPOSE_WATCH, relay.PURPOSE_LOOK)
_OURS = (relay.PURPOSE_WAKE, relay.PURPOSE_ABORT, relay.PURPOSE_CALL_TIME, relay.PURPOSE_CANCEL)
_LOBBYS = (relay.PURPOSE_ASK_AFTER, relay.PURPOSE_RELEASE_IF_AWAY, relay.PURPOSE_RELEASE)


class SeatLimits:
    """What one seat may ask of one match. A whole match at a machine's speed fits the burst."""

    def __init__(self) -> None:
        self.commands = TokenBucket(per_second=50, burst=500)
        self.returns = TokenBucket(per_second=0.2, burst=10)
        # Replaying a log costs as much as a hundred moves.
        self.replays = TokenBucket(per_second=1, burst=60)


class Caller:
    """A spectator has no seat."""

    __slots__ = ("is_open", "is_stream", "link", "player_id", "seat", "wants_snapshot")

    def __init__(self, link: Hashable, attach: relay.Attach, state: MatchState) -> None:
        """Raises a `Refusal` if the caller has no business at this match."""
        setup, purpose = state.opened.setup, attach.purpose
        seat = referee.people_in(setup).get(attach.player_id)
        if seat is None and purpose in _ANYONES:
            if not setup.settings.allow_spectators:
                raise refusals.no_spectators()
        elif seat is None and purpose not in _OURS:
            raise refusals.not_seated()
        self.link = link
        self.player_id = attach.player_id
        # The lobby's asking after someone must not pass for their arrival.
        self.seat = None if purpose in _LOBBYS else seat
        self.is_stream = purpose in _STREAMS
        self.wants_snapshot = purpose == relay.PURPOSE_LOOK or purpose in _LOBBYS
        self.is_open = True


def errand_of(
    attach: relay.Attach, state: MatchState, limits: dict[int, SeatLimits], now: float
) -> Errand | None:
    """Raises a `Refusal` if it cannot be run."""
    seat = referee.people_in(state.opened.setup).get(attach.player_id, -1)
    match attach.purpose:
        case relay.PURPOSE_PLAY:
            would_return = not attach.after_version and absences.reclaim(state, seat)
            if would_return and not limits[seat].returns.take_at(now):
                return partial(absences.reclaim, seat=seat)
        case relay.PURPOSE_RECLAIM:
            if seat in state.attendance.gone and not state.ending:
                raise refusals.seat_given_up()
            if wait := limits[seat].returns.take_at(now):
                raise rate_limited("you have come and gone too often", wait)
            return partial(absences.reclaim, seat=seat)
        case relay.PURPOSE_LEAVE:
            return partial(absences.leave, seat=seat)
        case relay.PURPOSE_RELEASE | relay.PURPOSE_RELEASE_IF_AWAY:
            if_away = attach.purpose == relay.PURPOSE_RELEASE_IF_AWAY
            return partial(absences.release, seat=seat, only_if_away=if_away)
        case relay.PURPOSE_ABORT:
            return referee.abort
        case relay.PURPOSE_CALL_TIME | relay.PURPOSE_CANCEL:
            cancelled = attach.purpose == relay.PURPOSE_CANCEL
            return partial(referee.stop_for_contest, cancelled=cancelled)
        case unknown if unknown not in relay.Purpose.values():
            raise try_again("the match's owner is of an earlier release")
    return None
