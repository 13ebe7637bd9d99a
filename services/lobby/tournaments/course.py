"""A tournament's course, from its entries to its end. Pure: the time is given."""

import hmac
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.wire.refusal import Refusal
from trickhall.wire.times import stamp
from trickhall.wire.values import decode_rules

from ..refusals import not_now

OPEN, CHECK_IN = pb.TOURNAMENT_STATE_OPEN, pb.TOURNAMENT_STATE_CHECK_IN
PLAYING, PAUSE = pb.TOURNAMENT_STATE_PLAYING, pb.TOURNAMENT_STATE_PAUSE
FINISHED, CANCELLED = pb.TOURNAMENT_STATE_FINISHED, pb.TOURNAMENT_STATE_CANCELLED
CALLED_OFF = pb.TOURNAMENT_STATE_CALLED_OFF
UNDER_WAY = (OPEN, CHECK_IN, PLAYING, PAUSE)

CHECK_IN_TIME = timedelta(minutes=15)
PATIENCE_AT_THE_START, PATIENCE = timedelta(minutes=5), timedelta(minutes=1)
"""How long a round waits for two sides to check in."""
PULSE = timedelta(seconds=5)
"""How often a round is looked at, so that the length of an outage is known."""
OUTAGE = timedelta(seconds=15)
TIME_TO_RETURN = timedelta(minutes=1)


@dataclass
class Tournament:
    id: UUID
    code: str
    organiser: UUID | None
    official: bool
    plan: pb.TournamentPlan
    secret: bytes
    """The draws and the duplicate deals come from it."""
    state: pb.TournamentState.ValueType
    round: int
    next_at: datetime
    """When a round begins or is stopped; or when the tournament ended."""
    wake_at: datetime
    """When it is to be looked at next. If that happens much later, the server was away."""
    opened_round: int = 0
    """The last duplicate round whose seal is known to be open."""
    entrants: int = 0
    version: int = 0

    @property
    def is_over(self) -> bool:
        return self.state not in UNDER_WAY

    @property
    def table_size(self) -> int:
        """In sides."""
        return decode_rules(self.plan.rules).sides

    @property
    def has_partners(self) -> bool:
        return self.table_size < self.plan.rules.seats

    def seal(self, round_number: int) -> str:
        return f"tournament/{self.id}/{round_number}"

    def seed(self, purpose: str) -> bytes:
        """For this round. One that is revealed says nothing of any other."""
        return hmac.digest(self.secret, f"{purpose} {self.round}".encode(), "sha256")

    def heading(self) -> pb.TournamentHeading:
        return pb.TournamentHeading(
            tournament_id=str(self.id),
            code=self.code,
            plan=self.plan,
            organiser_id=str(self.organiser or ""),
            official=self.official,
            state=self.state,
            round=self.round,
            next_at=stamp(self.next_at),
            entrants=self.entrants,
        )

    def require_under_way(self) -> None:
        if self.is_over:
            raise _over()

    def keep_time(self, now: datetime, *, tables_playing: bool) -> None:
        """Makes the changes that need nothing but time and results."""
        if not self.is_over and (lost := now - self.wake_at) > OUTAGE:
            # Nobody loses their start or their round's time to an outage.
            self.next_at = (
                self.next_at + lost
                if self.state == PLAYING
                else max(self.next_at, now + TIME_TO_RETURN)
            )
        if self.state == OPEN and now >= self.next_at - CHECK_IN_TIME:
            self.state = CHECK_IN
        elif self.state == PLAYING and not tables_playing:
            if self.round == self.plan.rounds:
                self._end(FINISHED, now)
            else:
                self.state, self.next_at = PAUSE, now + self.plan.pause.ToTimedelta()

    def round_to_check_in_for(self, now: datetime) -> int | None:
        is_early = self.state == OPEN and now < self.next_at - CHECK_IN_TIME
        return None if is_early else self.round + 1

    def wants_round(self, now: datetime) -> bool:
        return self.state in (CHECK_IN, PAUSE) and now >= self.next_at

    def wants_tables_stopped(self, now: datetime) -> bool:
        return self.state == CANCELLED or (self.state == PLAYING and now >= self.next_at)

    def begin_round(self, now: datetime) -> None:
        self.state, self.round = PLAYING, self.round + 1
        self.next_at = now + self.plan.round_limit.ToTimedelta()

    def put_round_off(self, now: datetime) -> None:
        """None of its matches has started, and it is to be drawn again."""
        self.round -= 1
        self.state, self.next_at = PAUSE if self.round else CHECK_IN, now + TIME_TO_RETURN
        self.plan_next_look(now)

    def lack_sides(self, now: datetime, *, more_may_come: bool) -> None:
        """A round is due, and fewer than two sides are ready for it."""
        if not self.round and now >= self._gives_up_at:
            self._end(CALLED_OFF, now)
        elif self.round and (now >= self._gives_up_at or not more_may_come):
            self._end(FINISHED, now)

    def start_now(self, now: datetime) -> None:
        if self.state == CHECK_IN:
            self.next_at = min(self.next_at, now)

    def cancel(self, now: datetime) -> None:
        if self.state == FINISHED:
            raise _over()
        if not self.is_over:
            self._end(CANCELLED, now)

    def plan_next_look(self, now: datetime) -> None:
        if self.state == OPEN:
            self.wake_at = max(now, self.next_at - CHECK_IN_TIME)
        elif now < self.next_at and self.state != PLAYING:
            self.wake_at = self.next_at
        else:
            self.wake_at = min(now + PULSE, self.next_at) if now < self.next_at else now + PULSE

    @property
    def _gives_up_at(self) -> datetime:
        return self.next_at + (PATIENCE if self.round else PATIENCE_AT_THE_START)

    def _end(self, state: pb.TournamentState.ValueType, now: datetime) -> None:
        self.state, self.next_at = state, now


def planned(
    tournament_id: UUID,
    code: str,
    organiser: UUID | None,
    plan: pb.TournamentPlan,
    secret: bytes,
    now: datetime,
) -> Tournament:
    """With no organiser, it is the operators'."""
    starts_at = plan.starts_at.ToDatetime(UTC)
    made = Tournament(
        tournament_id, code, organiser, not organiser, plan, secret, OPEN, 0, starts_at, now
    )
    made.keep_time(now, tables_playing=False)
    made.plan_next_look(now)
    return made


def _over() -> Refusal:
    return not_now("TOURNAMENT_OVER", "the tournament is over")
