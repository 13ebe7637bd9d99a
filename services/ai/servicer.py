"""`AdviceService`."""

import asyncio
from collections.abc import AsyncIterator

from cachetools import LRUCache
from grpc import StatusCode

from trickhall.api.ai.v1 import advice_pb2 as pb
from trickhall.api.game.v1 import match_pb2
from trickhall.api.table.v1.view_pb2 import View
from trickhall.bots.appraisal import appraise
from trickhall.bots.estimate import Estimate
from trickhall.matches.views import decode_seat_view
from trickhall.rules import SeatView
from trickhall.runtime.limits import Limit
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.advice import encode_estimate
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, bad_request

from .kept import KeptReviews, key_of
from .peers import Peers
from .progress import LATEST, counts, progress_in
from .reviews import Reviews, Work
from .searches import Searches

REMEMBERED_HINTS = 256


class AdviceServicer:
    def __init__(
        self, peers: Peers, searches: Searches, kept: KeptReviews, reviews: Reviews
    ) -> None:
        self._peers = peers
        self._searches = searches
        self._kept = kept
        self._reviews = reviews
        self._hints = LRUCache[SeatView, asyncio.Task[list[Estimate] | None]](REMEMBERED_HINTS)
        self._hint_limit = Limit("hints", burst=200, per_second=10)
        self._review_limit = Limit("reviews", burst=20, per_second=1)
        self._progress_limit = Limit("looks at your progress", burst=60, per_second=1)

    @rpc(Role.PLAYER, Role.SEAT)
    async def hint(self, request: pb.HintRequest, call: Call) -> pb.HintResponse:
        match_id = parse_id(request.match_id, "match_id")
        self._hint_limit.count(call.player_id)
        try:
            view = await self._peers.view(call, str(match_id))
        except Refusal as refusal:
            if refusal.reason != "SPECTATORS_NOT_ALLOWED":
                raise
            view = View()
        _check_hint_is_allowed(view)
        await self._refuse_while_playing(call)
        seat_view = decode_seat_view(view)
        found = await self._searched(seat_view)
        moves = map(encode_estimate, found or appraise(seat_view))
        return pb.HintResponse(turn_id=view.turn.id, moves=moves, rough=not found)

    @rpc(Role.PLAYER, Role.ANALYST, Role.OPERATOR)
    async def review(self, request: pb.ReviewRequest, call: Call) -> pb.ReviewResponse:
        return await (await self._work_for(request, call)).result()

    @rpc(Role.PLAYER, Role.ANALYST, Role.OPERATOR)
    async def watch_review(
        self, request: pb.WatchReviewRequest, call: Call
    ) -> AsyncIterator[pb.WatchReviewResponse]:
        async for news in (await self._work_for(request, call)).follow():
            yield news

    @rpc(Role.PLAYER)
    async def get_progress(
        self, request: pb.GetProgressRequest, call: Call
    ) -> pb.GetProgressResponse:
        self._progress_limit.count(call.player_id)
        matches = list(filter(counts, await self._peers.latest_matches(call, request.game, LATEST)))
        reviews = await self._kept.recall((key_of(each.summary) for each in matches), brief=True)
        return pb.GetProgressResponse(games=progress_in(str(call.player_id), matches, reviews))

    async def _searched(self, view: SeatView) -> list[Estimate] | None:
        """Asking again gives the same hint, and costs nothing."""
        if (search := self._hints.get(view)) is None:
            search = self._hints[view] = asyncio.create_task(self._searches.hint(view))
        if (found := await asyncio.shield(search)) is None:
            self._hints.pop(view, None)
        return found

    async def _work_for(
        self, request: pb.ReviewRequest | pb.WatchReviewRequest, call: Call
    ) -> Work:
        if request.WhichOneof("source") is None:
            raise bad_request("match_id or record must be given")
        assert call.caller is not None
        self._review_limit.count(call.caller.subject)
        if call.caller.role is Role.PLAYER:
            await self._refuse_while_playing(call)
        elif request.HasField("record"):
            # We hear of no revoked token ourselves, and a record takes us to no other service.
            await self._peers.check_token(call)
        if request.HasField("record"):
            return self._reviews.of_record(request.record, call.caller.subject)
        match = await self._peers.ended_match(call, request.match_id)
        return await self._reviews.of_match(match, call.caller.subject)

    async def _refuse_while_playing(self, call: Call) -> None:
        """Any position can be made to look like one's own. With no answer, there is no advice."""
        if await self._peers.has_timed_seat(call):
            problem = "there is no advice while you have a seat in a match with other people"
            raise Refusal(StatusCode.FAILED_PRECONDITION, "IN_TIMED_MATCH", problem)


def _check_hint_is_allowed(view: View) -> None:
    if not view.table.HasField("seat"):
        raise Refusal(StatusCode.PERMISSION_DENIED, "NOT_SEATED", "you have no seat in this match")
    if view.table.setup.mode != match_pb2.MODE_SOLO:
        reason, problem = "NOT_SOLO", "hints are for solo matches only"
    elif view.HasField("result"):
        reason, problem = "MATCH_OVER", "the match is over"
    elif not view.turn.legal:
        reason, problem = "NOT_YOUR_TURN", "it is not your turn"
    else:
        return
    raise Refusal(StatusCode.FAILED_PRECONDITION, reason, problem)
