"""Plays a record through the rules, as far as it is legal."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, BinaryIO, NamedTuple

from trickhall.games.events import Event
from trickhall.games.moves import Move, Reason
from trickhall.games.state import Phase, State

from ..engine import (
    DEALING,
    close_secret_turn,
    decide,
    next_moves,
    seat_to_move,
    secret_turn_is_unheld,
    start_deal,
)
from .parsing import MalformedRecord, RecordedDeal, parse_record
from .reading import UnreadableFile, read_entries


class Status(StrEnum):
    FINISHED = "finished"
    IN_PROGRESS = "in_progress"
    ILLEGAL = "illegal"


class BadMove(NamedTuple):
    """The first illegal move. `deal` and `position` count from 0."""

    deal: int
    position: int
    move: Move
    reason: Reason

    def __str__(self) -> str:
        place = f"deal {self.deal + 1}, move {self.position + 1}"
        return f"{place}: {self.move} is illegal: {self.reason.value}"


class Judged(NamedTuple):
    """A well-formed record. `state` and `events` stop just before `bad_move`, if there is one."""

    raw: dict[str, Any]
    state: State
    events: list[Event]
    bad_move: BadMove | None = None
    line: int | None = None

    @property
    def status(self) -> Status:
        if self.bad_move:
            return Status.ILLEGAL
        return Status.FINISHED if self.state.places else Status.IN_PROGRESS

    @property
    def winners(self) -> list[int]:
        return [] if self.bad_move else self.state.winners

    @property
    def turn(self) -> int | None:
        return seat_to_move(self.state)

    @property
    def legal(self) -> list[Move]:
        return next_moves(self.state)


def judge_stream(stream: BinaryIO) -> Iterator[Judged | MalformedRecord]:
    """A verdict on each record of a file, in order. Raises `UnreadableFile` if it has none."""
    entry = None
    for entry in read_entries(stream):
        try:
            if entry.problem:
                raise MalformedRecord(entry.problem)
            yield judge_record(entry.value)._replace(line=entry.line)
        except MalformedRecord as error:
            error.line = entry.line
            yield error
    if entry is None:
        raise UnreadableFile("it holds no records")


def judge_record(raw: Any) -> Judged:
    """Judges one record's decoded JSON. Raises `MalformedRecord`."""
    state, deals = parse_record(raw)
    events: list[Event] = []
    for number, deal in enumerate(deals):
        if state.deal.phase is Phase.FINISHED:
            raise MalformedRecord("a deal after the match's end", number)
        if state.deal.phase is not Phase.DEALING:
            raise MalformedRecord("a deal after an unfinished one", number)
        state, bad_move = _play_deal(state, deal, events)
        if bad_move:
            return Judged(raw, state, events, bad_move)
    return Judged(raw, state, events)


def _play_deal(
    state: State, deal: RecordedDeal, events: list[Event]
) -> tuple[State, BadMove | None]:
    step = start_deal(state, deal.cards)
    events += step.events
    state, number = step.state, step.state.deal.number
    missing_for = DEALING[state.rules.game].missing_for
    for position, move in enumerate(deal.moves):
        seat = seat_to_move(state)
        if seat is None:
            return state, BadMove(number, position, move, Reason.DEAL_OVER)
        if (missing := missing_for(move, deal.cards)) and move in next_moves(state):
            raise MalformedRecord(missing, number, position)
        outcome = decide(state, seat, move)
        if isinstance(outcome, Reason):
            return state, BadMove(number, position, move, outcome)
        if secret_turn_is_unheld(outcome.state):
            events += outcome.events
            outcome = close_secret_turn(outcome.state)
        events += outcome.events
        state = outcome.state
    return state, None
