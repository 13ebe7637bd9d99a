"""`ResultsService`."""

import asyncio
import re
from collections.abc import AsyncIterator

from trickhall.api.replay.v1 import results_pb2 as pb
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import bad_request

from ..access import permitted_search
from ..archive import Archive, archive_restored
from .gathering import LOOK_SECONDS, Gatherer
from .reading import Announcements

BATCH, BATCH_WITH_LOGS = 500, 64
SEARCHED_AT_ONCE = 20_000


class ResultsServicer:
    def __init__(self, archive: Archive, gatherer: Gatherer, announcements: Announcements) -> None:
        self._archive = archive
        self._gatherer = gatherer
        self._announcements = announcements

    @rpc(Role.ANALYST, Role.OPERATOR)
    async def follow_results(
        self, request: pb.FollowResultsRequest, call: Call
    ) -> AsyncIterator[pb.FollowResultsResponse]:
        search = permitted_search(call.caller, request.filter)
        size = BATCH_WITH_LOGS if request.with_logs else BATCH
        epoch, after = _place(request.cursor) or ((await self._archive.position())[0], 0)
        await self._head(epoch, after)
        yield pb.FollowResultsResponse(cursor=_cursor(epoch, after))
        while True:
            head = await self._head(epoch, after)
            if after == head:
                if not await self._gatherer.gather() and await self._head(epoch, after) == head:
                    await asyncio.sleep(LOOK_SECONDS)
                continue
            last = min(head, after + SEARCHED_AT_ONCE)
            found, after = await self._announcements.streamed(
                search, after, last, size, with_logs=request.with_logs
            )
            for number, announcement in found.items():
                announcement.cursor = _cursor(epoch, number)
            yield pb.FollowResultsResponse(
                announcements=found.values(), cursor=_cursor(epoch, after)
            )

    async def _head(self, epoch: int, after: int) -> int:
        head = await self._announcements.head()
        if after > head or epoch != (await self._archive.position())[0]:
            raise archive_restored()
        return head


def _cursor(epoch: int, number: int) -> str:
    return f"{epoch}-{number}"


def _place(cursor: str) -> tuple[int, int] | None:
    if not cursor:
        return None
    if parts := re.fullmatch(r"([0-9]{1,10})-([0-9]{1,18})", cursor.strip()):
        return int(parts[1]), int(parts[2])
    raise bad_request("cursor is not one that this service gave")
