"""`ReplayService`: finds, shows and exports ended matches."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from grpc import StatusCode

from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.limits import Limit
from trickhall.runtime.rpc import Call, rpc
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal

from . import steps
from .access import READERS, check_may_read, is_staff, permitted_export, permitted_search
from .archive import Archive
from .rows import fill_match

DEFAULT_PAGE, LARGEST_PAGE = 20, 200
EXPORT_BATCH = 64
# For replays, states and exports, which cost far more than other calls.
COSTLY_CALLS_PER_SECOND, COSTLY_CALLS_AT_ONCE = 10, 100


class ReplayServicer:
    def __init__(
        self, archive: Archive, catch_up: Callable[[], Awaitable[None]], proxies: ProxySettings
    ) -> None:
        self._archive = archive
        self._catch_up = catch_up
        self._proxies = proxies
        self._costly_calls = Limit("replays", COSTLY_CALLS_AT_ONCE, COSTLY_CALLS_PER_SECOND)

    @rpc(*READERS, anonymous=True, even_if_banned=True)
    async def list_matches(
        self, request: pb.ListMatchesRequest, call: Call
    ) -> pb.ListMatchesResponse:
        search = permitted_search(call.caller, request.filter)
        size = min(request.page_size or DEFAULT_PAGE, LARGEST_PAGE)
        cursor = await self._archive.cursor(request.page_token, "page_token", newest_first=True)
        rows = await self._archive.page(search, cursor, size + 1, newest_first=True, with_log=False)
        response = pb.ListMatchesResponse()
        for row in rows[:size]:
            fill_match(match := response.matches.add(), row, with_log=False)
            match.summary.ClearField("sheet")
        if len(rows) > size:
            response.next_page_token = str(cursor.after(rows[size - 1]))
        return response

    @rpc(*READERS, anonymous=True)
    async def get_match(self, request: pb.GetMatchRequest, call: Call) -> pb.GetMatchResponse:
        match = await self._match(request.match_id, call, with_log=request.with_log)
        return pb.GetMatchResponse(match=match)

    @rpc(*READERS, anonymous=True)
    async def get_replay(self, request: pb.GetReplayRequest, call: Call) -> pb.GetReplayResponse:
        self._charge(call)
        match = await self._match(request.match_id, call, with_log=True)
        return pb.GetReplayResponse(steps=await steps.all_steps(match, request.viewpoint))

    @rpc(*READERS, anonymous=True)
    async def get_state(self, request: pb.GetStateRequest, call: Call) -> pb.GetStateResponse:
        self._charge(call)
        match = await self._match(request.match_id, call, with_log=True)
        step = await steps.snapshot(match, request.viewpoint, request.version)
        return pb.GetStateResponse(step=step)

    @rpc(*READERS)
    async def export_matches(
        self, request: pb.ExportMatchesRequest, call: Call
    ) -> AsyncIterator[pb.ExportMatchesResponse]:
        assert call.caller is not None
        self._charge(call)
        search = permitted_export(call.caller, request.filter)
        if not request.cursor:
            # What is archived can be exported while table is away.
            with suppress(Refusal):
                await self._catch_up()
        cursor = await self._archive.cursor(request.cursor, "cursor", newest_first=False)
        remaining = await self._archive.count_after(search, cursor)
        yield pb.ExportMatchesResponse(cursor=str(cursor), remaining=remaining)
        while rows := await self._archive.page(
            search, cursor, EXPORT_BATCH, newest_first=False, with_log=True
        ):
            cursor, remaining = cursor.after(rows[-1]), max(remaining - len(rows), 0)
            response = pb.ExportMatchesResponse(cursor=str(cursor), remaining=remaining)
            for row in rows:
                fill_match(response.matches.add(), row, with_log=True)
            yield response
        # An export that a restore overtook must not pass for a whole one.
        await self._archive.cursor(str(cursor), "cursor", newest_first=False)

    async def _match(self, text: str, call: Call, *, with_log: bool) -> pb.Match:
        match_id = parse_id(text, "match_id")
        row = await self._archive.find(match_id, with_log=with_log)
        if row is None:
            # It may have ended a moment ago.
            await self._catch_up()
            row = await self._archive.find(match_id, with_log=with_log)
        if row is None:
            message = f"there is no ended match {match_id}"
            raise Refusal(StatusCode.NOT_FOUND, "MATCH_NOT_FOUND", message)
        check_may_read(call.caller, row)
        fill_match(match := pb.Match(), row, with_log=with_log)
        return match

    def _charge(self, call: Call) -> None:
        if call.caller is None:
            self._costly_calls.count(self._proxies.network_of(call))
        elif not is_staff(call.caller):
            self._costly_calls.count(call.player_id)
