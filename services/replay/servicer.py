"""`ReplayService`: finds, shows, shares and exports ended matches."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from asyncpg import Record
from grpc import StatusCode

from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.limits import Limit
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.sealing import match_sealed

from . import steps
from .access import (
    READERS,
    VIEWERS,
    is_staff,
    match_private,
    may_read,
    met_in_a_challenge,
    permitted_export,
    permitted_search,
)
from .archive import Archive
from .rows import fill_match
from .seals import Seals
from .shares import NEWEST, Shares, shown_by

DEFAULT_PAGE, LARGEST_PAGE = 20, 200
EXPORT_BATCH = 64
# For replays, states and exports, which cost far more than other calls.
COSTLY_CALLS_PER_SECOND, COSTLY_CALLS_AT_ONCE = 10, 100


class ReplayServicer:
    def __init__(
        self,
        archive: Archive,
        seals: Seals,
        shares: Shares,
        catch_up: Callable[[], Awaitable[None]],
        proxies: ProxySettings,
    ) -> None:
        self._archive = archive
        self._seals = seals
        self._shares = shares
        self._catch_up = catch_up
        self._proxies = proxies
        self._costly_calls = Limit("replays", COSTLY_CALLS_AT_ONCE, COSTLY_CALLS_PER_SECOND)

    @rpc(*VIEWERS, anonymous=True, even_if_banned=True)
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
        await self._seals.resolve(response.matches)
        if len(rows) > size:
            response.next_page_token = str(cursor.after(rows[size - 1]))
        return response

    @rpc(*VIEWERS, anonymous=True)
    async def get_match(self, request: pb.GetMatchRequest, call: Call) -> pb.GetMatchResponse:
        match = await self._match(request.match_id, call, with_log=request.with_log)
        return pb.GetMatchResponse(match=match)

    @rpc(*VIEWERS, anonymous=True)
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
        voids = []
        if request.HasField("earlier"):
            await self._archive.cursor(request.earlier.cursor, "earlier.cursor", newest_first=False)
            voids = await self._archive.voids(search, request.earlier.through_sequence)
            search = await self._archive.later_part(search, request.earlier.through_sequence)
        remaining = await self._archive.count_after(search, cursor)
        yield pb.ExportMatchesResponse(cursor=str(cursor), remaining=remaining, earlier_voids=voids)
        while rows := await self._archive.page(
            search, cursor, EXPORT_BATCH, newest_first=False, with_log=True
        ):
            cursor, remaining = cursor.after(rows[-1]), max(remaining - len(rows), 0)
            response = pb.ExportMatchesResponse(cursor=str(cursor), remaining=remaining)
            for row in rows:
                fill_match(response.matches.add(), row, with_log=True)
            await self._seals.resolve(response.matches)
            yield response
        # An export that a restore overtook must not pass for a whole one.
        await self._archive.cursor(str(cursor), "cursor", newest_first=False)

    @rpc(Role.PLAYER)
    async def share_match(self, request: pb.ShareMatchRequest, call: Call) -> pb.ShareMatchResponse:
        self._charge(call)
        match = await self._match(request.match_id, call, with_log=False)
        share = await self._shares.make(call.player_id, match.summary.setup)
        return pb.ShareMatchResponse(share=share)

    @rpc(Role.PLAYER, even_if_banned=True)
    async def list_shares(self, request: pb.ListSharesRequest, call: Call) -> pb.ListSharesResponse:
        size = min(request.page_size or DEFAULT_PAGE, LARGEST_PAGE)
        before = parse_id(request.page_token, "page_token") if request.page_token else NEWEST
        shares = await self._shares.of(call.player_id, before, size + 1)
        token = shares[size - 1].match_id if len(shares) > size else ""
        return pb.ListSharesResponse(shares=shares[:size], next_page_token=token)

    @rpc(Role.PLAYER, even_if_banned=True)
    async def withdraw_share(
        self, request: pb.WithdrawShareRequest, call: Call
    ) -> pb.WithdrawShareResponse:
        await self._shares.withdraw(call.player_id, request.code)
        return pb.WithdrawShareResponse()

    @rpc(*READERS, anonymous=True)
    async def get_shared_replay(
        self, request: pb.GetSharedReplayRequest, call: Call
    ) -> pb.GetSharedReplayResponse:
        self._charge(call)
        share = await self._shares.find(request.code)
        match = await self._filled(await self._row(share.match_id, with_log=True), with_log=True)
        return await shown_by(share, match, request.seat if request.HasField("seat") else None)

    async def _match(self, text: str, call: Call, *, with_log: bool) -> pb.Match:
        row = await self._row(text, with_log=with_log)
        if not may_read(call.caller, row) and not await self._is_a_rival(call, row):
            raise match_private()
        return await self._filled(row, with_log=with_log)

    async def _is_a_rival(self, call: Call, row: Record) -> bool:
        if call.caller is None:
            return False
        self._charge(call)
        with suppress(Refusal):  # The caller's own try may have ended a moment ago.
            await self._catch_up()
        return await met_in_a_challenge(self._archive, call.player_id, row)

    async def _row(self, text: str, *, with_log: bool) -> Record:
        match_id = parse_id(text, "match_id")
        row = await self._archive.find(match_id, with_log=with_log)
        if row is None:
            # It may have ended a moment ago.
            await self._catch_up()
            row = await self._archive.find(match_id, with_log=with_log)
        if row is None:
            message = f"there is no ended match {match_id}"
            raise Refusal(StatusCode.NOT_FOUND, "MATCH_NOT_FOUND", message)
        return row

    async def _filled(self, row: Record, *, with_log: bool) -> pb.Match:
        fill_match(match := pb.Match(), row, with_log=with_log)
        await self._seals.resolve([match], exactly=with_log)
        if match.sealed and with_log:
            raise match_sealed()
        return match

    def _charge(self, call: Call) -> None:
        if call.caller is None:
            self._costly_calls.count(self._proxies.network_of(call))
        elif not is_staff(call.caller):
            self._costly_calls.count(call.player_id)
