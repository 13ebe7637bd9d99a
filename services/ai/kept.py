"""The reviews of ended matches, which replay keeps for us. If it cannot, they are made again."""

from collections.abc import Iterable
from contextlib import suppress

from trickhall.api.ai.v1.advice_pb2 import ReviewResponse
from trickhall.api.ai.v1.kept_pb2 import KeptReview, RecallReply, RecallRequest
from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.runtime.bus import BUS_DOWN, KEEP_SUBJECT, RECALL_SUBJECT, Bus
from trickhall.wire.refusal import try_again

METHOD = 1
"""Raise it when the same match would be reviewed differently."""
ANSWER_SECONDS = 2.0


def key_of(summary: MatchSummary) -> str:
    """After a backup is restored, a match may end for a second time, and otherwise."""
    return f"{summary.setup.match_id}/{summary.ended_at.ToMilliseconds()}/{METHOD}"


class KeptReviews:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def recall(self, keys: Iterable[str], brief: bool = False) -> dict[str, ReviewResponse]:
        request = RecallRequest(keys=keys, brief=brief).SerializeToString()
        if self._bus.connected:
            with suppress(*BUS_DOWN):
                reply = await self._bus.nats.request(RECALL_SUBJECT, request, ANSWER_SECONDS)
                found = RecallReply.FromString(reply.data).reviews
                return {each.key: each.review for each in found}
        raise try_again("replay is unavailable")

    async def keep(self, key: str, review: ReviewResponse) -> None:
        kept = KeptReview(key=key, review=review).SerializeToString()
        if self._bus.connected:
            with suppress(*BUS_DOWN):
                await self._bus.nats.request(KEEP_SUBJECT, kept, ANSWER_SECONDS)
