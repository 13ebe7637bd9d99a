"""`DailyService` and `DailyAdminService`."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from uuid import UUID

from trickhall.api.game.v1 import game_pb2
from trickhall.api.lobby.v1 import daily_admin_pb2 as admin
from trickhall.api.lobby.v1 import daily_pb2 as pb
from trickhall.games.catalog import DEFAULT_GAME, Game
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal, bad_request
from trickhall.wire.values import GAMES

from ..daily.days import Day, parse_day, today
from ..daily.solo import private_settings
from ..lobby import Lobby

_GAMES = {number: game for game, number in GAMES.items()} | {0: DEFAULT_GAME}


class DailyServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._daily = lobby.daily

    @rpc(Role.PLAYER)
    async def get_daily(self, request: pb.GetDailyRequest, call: Call) -> pb.GetDailyResponse:
        player, daily = await self._lobby.players.caller(call), self._daily
        day = await self._day(request, player.id)
        entry = await daily.entries.find(day, player.id)
        if entry and entry.in_progress and not day.revealed:
            with suppress(Refusal):  # While table is away, nothing more has ended.
                await daily.hear_of_results()
            day = await daily.entries.day_for(day.game, day.day, player.id)
            entry = await daily.entries.find(day, player.id)
        return pb.GetDailyResponse(daily=await daily.pages.day(day, entry, player.id))

    @rpc(Role.PLAYER)
    async def play_daily(self, request: pb.PlayDailyRequest, call: Call) -> pb.PlayDailyResponse:
        player = await self._lobby.players.caller(call)
        settings, day = private_settings(request.settings), await self._day(request, player.id)
        player.spend(self._lobby.limits.tables)
        assignment = await self._daily.entries.play(day, player.id, settings)
        return pb.PlayDailyResponse(assignment=assignment)

    @rpc(Role.PLAYER)
    async def get_daily_week(
        self, request: pb.GetDailyWeekRequest, call: Call
    ) -> pb.GetDailyWeekResponse:
        player = await self._lobby.players.caller(call)
        day = parse_day(request.day) if request.day else today()
        return await self._daily.pages.week(_game(request.game), day, player.id)

    async def _day(self, request: pb.GetDailyRequest | pb.PlayDailyRequest, player_id: UUID) -> Day:
        named = parse_day(request.day) if request.day else None
        return await self._daily.entries.day_for(_game(request.game), named, player_id)


class DailyAdminServicer:
    def __init__(self, rebuild: Callable[[], Awaitable[int]]) -> None:
        self._rebuild = rebuild

    @rpc(Role.OPERATOR)
    async def rebuild_daily(
        self, _request: admin.RebuildDailyRequest, _: Call
    ) -> admin.RebuildDailyResponse:
        return admin.RebuildDailyResponse(entries=await self._rebuild())


def _game(number: game_pb2.Game.ValueType) -> Game:
    if number not in _GAMES:
        raise bad_request("game is not one that this server plays")
    return _GAMES[number]
