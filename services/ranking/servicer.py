"""`RankingService`: what players and the public may read."""

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from uuid import UUID

from grpc import StatusCode

from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.database import Pool
from trickhall.runtime.limits import LimitSettings
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import MODERATORS, Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, bad_request, try_again

from .ladders import decode_ladder
from .lists import Leaderboard
from .lobby import Lobby
from .messages import encode_career, encode_rated_match, encode_report
from .past_seasons import FinalList, encode_season, finishes_of, past_seasons
from .periods import season_named, season_of, this_season
from .ranks import ratings_of
from .rows import PLAYS, read_career, read_play
from .seasons import is_closing
from .takeover import Takeover

USUAL_PAGE = 25
LARGEST_PAGE = 200
_AFTER_ANY_SEQUENCE = 2**63 - 1


class RankingServicer:
    def __init__(
        self, pool: Pool, lobby: Lobby, takeover: Takeover, catch_up: Callable[[], Awaitable[None]]
    ) -> None:
        self._pool = pool
        self._lobby = lobby
        self._takeover = takeover
        self._catch_up = catch_up
        self._address_of = ProxySettings.load().network_of
        # It leaves room for a school of a thousand behind one router.
        self._pages = LimitSettings.load().limit("pages of lists from this address", 5000, 25)

    @rpc(Role.PLAYER, anonymous=True)
    async def get_leaderboard(
        self, request: pb.GetLeaderboardRequest, call: Call
    ) -> pb.GetLeaderboardResponse:
        self._pages.count(self._address_of(call))
        if call.caller is None and request.view in (pb.VIEW_AROUND_ME, pb.VIEW_FRIENDS):
            raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_MISSING", "sign in for this view")
        token, size = request.page_token, _page_size(request.page_size)
        await self._takeover.wait()
        board = await self._list_for(request)
        if request.view == pb.VIEW_FRIENDS:
            friends = await self._lobby.friends_of(call.player_id)
            page = await board.page_after(token, size, [str(call.player_id), *friends])
        elif request.view == pb.VIEW_AROUND_ME and not token:
            page = await board.page_around(call.player_id, size)
        else:
            page = await board.page_after(token, size)
        await self._lobby.add_names(page.entries)
        return page

    @rpc(Role.PLAYER, anonymous=True)
    async def list_seasons(
        self, request: pb.ListSeasonsRequest, call: Call
    ) -> pb.ListSeasonsResponse:
        self._pages.count(self._address_of(call))
        ladder = decode_ladder(request.ladder)
        await self._takeover.wait()
        past = await past_seasons(self._pool, ladder)
        await self._lobby.add_names([entry for season in past for entry in season.champions])
        return pb.ListSeasonsResponse(current=encode_season(this_season()), past=past)

    @rpc(Role.PLAYER, *MODERATORS, even_if_banned=True)
    async def get_career(self, request: pb.GetCareerRequest, call: Call) -> pb.GetCareerResponse:
        player_id = _whose(request.player_id, call)
        await self._takeover.wait()
        ((deleted, stored),) = await self._pool.fetch(
            """SELECT (SELECT deleted FROM hidden_players WHERE player_id = $1),
                      (SELECT career FROM careers_v2 WHERE player_id = $1)""",
            player_id,
        )
        if deleted:
            raise _player_not_found()
        career = encode_career(str(player_id), read_career(stored))
        ratings = await ratings_of(self._pool, [career.player_id], datetime.now(UTC).date())
        career.ratings.extend(ratings[career.player_id])
        career.seasons.extend(await finishes_of(self._pool, player_id))
        return pb.GetCareerResponse(career=career)

    @rpc(Role.PLAYER, even_if_banned=True)
    async def get_rating_history(
        self, request: pb.GetRatingHistoryRequest, call: Call
    ) -> pb.GetRatingHistoryResponse:
        player_id, size = _whose(request.player_id, call), _page_size(request.page_size)
        if not re.fullmatch("[0-9]{0,18}", request.page_token):
            raise bad_request("page_token must be the next_page_token of this history")
        await self._takeover.wait()
        await self._refuse_if_deleted(player_id)
        rows = await self._pool.fetch(
            f"""SELECT {PLAYS.columns} FROM plays_v2
                WHERE player_id = $1 AND sequence < $2 AND ladder = $3 AND unrated = 0
                ORDER BY sequence DESC LIMIT $4""",
            player_id,
            int(request.page_token or _AFTER_ANY_SEQUENCE),
            decode_ladder(request.ladder),
            size + 1,
        )
        return pb.GetRatingHistoryResponse(
            matches=[encode_rated_match(read_play(row)) for row in rows[:size]],
            next_page_token=str(rows[size - 1]["sequence"]) if len(rows) > size else "",
        )

    @rpc(Role.PLAYER)
    async def get_match_report(
        self, request: pb.GetMatchReportRequest, call: Call
    ) -> pb.GetMatchReportResponse:
        query = f"""SELECT {PLAYS.columns} FROM plays_v2 WHERE match_id = $1 AND player_id = $2
                    AND NOT EXISTS (SELECT FROM hidden_players WHERE player_id = $2 AND deleted)"""
        key = parse_id(request.match_id, "match_id"), call.player_id
        row = await self._pool.fetchrow(query, *key)
        if row is None:
            await self._catch_up()
            row = await self._pool.fetchrow(query, *key)
        if row is None:
            message = "you have played in no ended match with that id"
            raise Refusal(StatusCode.NOT_FOUND, "RESULT_NOT_FOUND", message)
        return pb.GetMatchReportResponse(report=encode_report(read_play(row)))

    async def _list_for(self, request: pb.GetLeaderboardRequest) -> Leaderboard | FinalList:
        ladder, today = decode_ladder(request.ladder), datetime.now(UTC).date()
        if not request.season:
            return Leaderboard(self._pool, ladder, request.period, today)
        if request.period not in (pb.PERIOD_UNSPECIFIED, pb.PERIOD_SEASON):
            raise bad_request("season goes only with PERIOD_SEASON")
        if (season := season_named(request.season, season_of(today))) == season_of(today):
            return Leaderboard(self._pool, ladder, pb.PERIOD_SEASON, today)
        if await is_closing(self._pool, season):
            raise try_again("that season's final lists are being drawn up")
        return FinalList(self._pool, ladder, season)

    async def _refuse_if_deleted(self, player_id: UUID) -> None:
        query = "SELECT deleted FROM hidden_players WHERE player_id = $1"
        if await self._pool.fetchval(query, player_id):
            raise _player_not_found()


def _whose(player_id: str, call: Call) -> UUID:
    is_own = not player_id and call.caller is not None and call.caller.role is Role.PLAYER
    return call.player_id if is_own else parse_id(player_id, "player_id")


def _page_size(asked: int) -> int:
    return min(asked or USUAL_PAGE, LARGEST_PAGE)


def _player_not_found() -> Refusal:
    return Refusal(StatusCode.NOT_FOUND, "PLAYER_NOT_FOUND", "that account was deleted")
