"""Works each review out once, for however many are watching, in turns with the others."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import nullcontext, suppress
from functools import partial
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from cachetools import LRUCache
from grpc import StatusCode

from trickhall.api.ai.v1 import advice_pb2 as pb
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.bots.review import Choice, Decision, Review, choices_in
from trickhall.matches.attendance import is_stand_in
from trickhall.matches.state import states_of
from trickhall.rules import Event, Rules, RulesError, seat_to_move
from trickhall.rules.records import MalformedRecord, judge_record
from trickhall.wire.advice import decode_record, encode_decision, encode_review
from trickhall.wire.refusal import Refusal, bad_request, rate_limited
from trickhall.wire.values import decode_rules

from .kept import KeptReviews, key_of
from .searches import Searches

MOST_AT_ONCE, MOST_FOR_A_CALLER = 64, 2
"""Matches and records each have that many places, as anyone can make up any number of records."""
BUSY = 8
"""With so many in the making, the places that are left are for callers who have none."""
MOST_MOVES, MOST_DEALS = 2000, 200
REMEMBERED = 32


class _Subject(NamedTuple):
    rules: Rules
    choices: list[Choice]
    totals: tuple[int, ...]


class Work:
    """One review in the making."""

    def __init__(
        self,
        caller: str,
        make: Callable[["Work"], Coroutine[None, None, pb.ReviewResponse]],
        is_kept: bool = True,
    ) -> None:
        self.caller, self.is_kept = caller, is_kept
        self.total = 0
        self.decisions: list[Decision] = []
        self._news = asyncio.Event()
        self.task = asyncio.create_task(make(self))
        self.task.add_done_callback(lambda _: self.announce())

    def announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def result(self) -> pb.ReviewResponse:
        return await asyncio.shield(self.task)

    async def follow(self) -> AsyncIterator[pb.WatchReviewResponse]:
        told = 0
        while not self.task.done():
            news = self._news
            if self.total:
                fresh, told = self.decisions[told:], len(self.decisions)
                decisions = map(encode_decision, fresh)
                yield pb.WatchReviewResponse(done=told, total=self.total, decisions=decisions)
            await news.wait()
        count = len((review := self.task.result()).decisions)
        yield pb.WatchReviewResponse(done=count, total=count, review=review)


class Reviews:
    def __init__(self, searches: Searches, kept: KeptReviews, processes: int = 1) -> None:
        self._searches, self._kept = searches, kept
        self._records_turn = asyncio.Semaphore(processes)
        """However many records there are, they hold a match up as one would."""
        self._working: dict[str, Work] = {}
        self._done = LRUCache[str, Work](REMEMBERED)

    async def of_match(self, match: Match, caller: str) -> Work:
        if match.unreadable:
            problem = "this release cannot read the match's log"
            raise Refusal(StatusCode.DATA_LOSS, "MATCH_QUARANTINED", problem)
        key = key_of(match.summary)
        if key not in self._working:
            with suppress(Refusal):
                if review := (await self._kept.recall([key])).get(key):
                    return Work(caller, lambda _: asyncio.sleep(0, review))
            if done := self._done.get(key):
                # Replay was away when it was made.
                await self._kept.keep(key, done.task.result())
        return self._work_for(key, caller, partial(_played, match), is_kept=True)

    def of_record(self, record: pb.Record, caller: str) -> Work:
        moves = sum(len(deal.moves) for deal in record.deals)
        if moves > MOST_MOVES or len(record.deals) > MOST_DEALS:
            raise bad_request(f"record holds at most {MOST_MOVES:,} moves and {MOST_DEALS} deals")
        key = sha256(record.SerializeToString()).hexdigest()
        return self._work_for(key, caller, partial(_judged, record), is_kept=False)

    def stop(self) -> None:
        for work in self._working.values():
            work.task.cancel()

    def _work_for(self, key: str, caller: str, read: Callable[[], _Subject], is_kept: bool) -> Work:
        if known := self._working.get(key) or self._done.get(key):
            return known
        own = sum(work.caller == caller for work in self._working.values())
        alike = sum(work.is_kept == is_kept for work in self._working.values())
        if alike >= (BUSY if own else MOST_AT_ONCE) or own >= MOST_FOR_A_CALLER:
            raise rate_limited("too many reviews are being worked out", retry_after=1.0)

        def end(task: asyncio.Task[pb.ReviewResponse]) -> None:
            del self._working[key]
            if not task.cancelled() and not task.exception():
                self._done[key] = work

        make = partial(self._review, read=read, key=key)
        work = self._working[key] = Work(caller, make, is_kept)
        work.task.add_done_callback(end)
        return work

    async def _review(
        self, work: Work, read: Callable[[], _Subject], key: str
    ) -> pb.ReviewResponse:
        rules, choices, totals = await asyncio.to_thread(read)
        work.total = len(choices)
        for choice in choices:
            work.announce()
            async with nullcontext() if work.is_kept else self._records_turn:
                work.decisions.append(await self._searches.judge(choice))
        review = encode_review(Review(rules, totals, sorted(work.decisions)))
        if work.is_kept:
            await self._kept.keep(key, review)
        return review


def _played(match: Match) -> _Subject:
    setup, states = match.summary.setup, list(states_of(match.log.commits))
    events = [event for state in states for event in state.last.events if isinstance(event, Event)]
    stood_in = {
        (before.game.deal.number, before.moves_in_deal)
        for before, after in pairwise(states)
        if after.last.actor and (seat := seat_to_move(before.game)) is not None
        if is_stand_in(after.last.actor, setup, seat)
    }
    rules = decode_rules(setup.rules)
    choices, totals = choices_in(rules, events, stood_in)
    # People wait to hear of their own moves.
    choices.sort(key=lambda choice: bool(setup.seats[choice.view.seat].bot))
    return _Subject(rules, choices, totals)


def _judged(record: pb.Record) -> _Subject:
    try:
        judged = judge_record(decode_record(decode_rules(record.rules), record))
    except (MalformedRecord, RulesError) as error:
        raise Refusal(StatusCode.INVALID_ARGUMENT, "BAD_RECORD", str(error)) from None
    if judged.bad_move:
        raise Refusal(StatusCode.INVALID_ARGUMENT, "BAD_RECORD", str(judged.bad_move))
    return _Subject(judged.state.rules, *choices_in(judged.state.rules, judged.events))
