"""Runs reviews one at a time, in the gaps between the bots' moves."""

import asyncio
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from grpc import StatusCode

from trickhall.api.ai.v1 import advice_pb2 as pb
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.bots.review import review
from trickhall.matches.attendance import Moment, is_stand_in
from trickhall.matches.state import states_of
from trickhall.rules import Event, Rules, RulesError, seat_to_move
from trickhall.rules.records import MalformedRecord, judge_record
from trickhall.wire.advice import decode_record, encode_decision, encode_summary
from trickhall.wire.refusal import Refusal, bad_request, rate_limited
from trickhall.wire.values import decode_rules, encode_rules

MOST_WAITING = 8
MOST_MOVES, MOST_DEALS = 2000, 200
# A pause, not just a turn of the loop, so that a bot's request is read and answered in full.
PAUSE_SECONDS = 0.001
SECONDS_BETWEEN_PAUSES = 0.004


class Reviews:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._waiting = 0

    async def of_match(self, match: Match) -> pb.ReviewResponse:
        if match.unreadable:
            problem = "this release cannot read the match's log"
            raise Refusal(StatusCode.DATA_LOSS, "MATCH_QUARANTINED", problem)
        with self._place():
            async with self._turn:
                return await _reviewed(*_played(match))

    async def of_record(self, record: pb.Record) -> pb.ReviewResponse:
        moves = sum(len(deal.moves) for deal in record.deals)
        if moves > MOST_MOVES or len(record.deals) > MOST_DEALS:
            raise bad_request(f"record holds at most {MOST_MOVES:,} moves and {MOST_DEALS} deals")
        with self._place():
            async with self._turn:
                return await _reviewed(*await asyncio.to_thread(_judged, record))

    @contextmanager
    def _place(self) -> Iterator[None]:
        if self._waiting >= MOST_WAITING:
            raise rate_limited("too many reviews are waiting", retry_after=1.0)
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1


def _played(match: Match) -> tuple[Rules, list[Event], set[Moment]]:
    setup, states = match.summary.setup, list(states_of(match.log.commits))
    events = [event for state in states for event in state.last.events if isinstance(event, Event)]
    stood_in = {
        (before.game.deal.number, before.moves_in_deal)
        for before, after in pairwise(states)
        if after.last.actor and (seat := seat_to_move(before.game)) is not None
        if is_stand_in(after.last.actor, setup, seat)
    }
    return decode_rules(setup.rules), events, stood_in


async def _reviewed(
    rules: Rules, events: Iterable[Event], stood_in: Container[Moment] = ()
) -> pb.ReviewResponse:
    response, decisions = pb.ReviewResponse(rules=encode_rules(rules)), []
    paused_at = 0.0
    for decision in review(rules, events, stood_in):
        decisions.append(decision)
        response.decisions.append(encode_decision(decision))
        if time.monotonic() > paused_at + SECONDS_BETWEEN_PAUSES:
            await asyncio.sleep(PAUSE_SECONDS)
            paused_at = time.monotonic()
    response.seats.extend(encode_summary(seat, decisions) for seat in range(rules.seats))
    return response


def _judged(record: pb.Record) -> tuple[Rules, Sequence[Event]]:
    try:
        judged = judge_record(decode_record(decode_rules(record.rules), record))
    except (MalformedRecord, RulesError) as error:
        raise Refusal(StatusCode.INVALID_ARGUMENT, "BAD_RECORD", str(error)) from None
    if judged.bad_move:
        raise Refusal(StatusCode.INVALID_ARGUMENT, "BAD_RECORD", str(judged.bad_move))
    return judged.state.rules, judged.events
