"""The two ways in which the load's players come to a table: a private room, or matchmaking."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import Protocol

from trickhall.api.lobby.v1 import matchmaking_pb2, room_pb2
from trickhall.cli.options import duration
from trickhall.client import Assignment, Client, Refusal, Rules, TableSettings
from trickhall.wire.setup import DURATIONS

from .player import Player, StartingLine

SETTINGS = TableSettings(
    # The longest, as the first tables wait while thousands more are seated.
    turn_clock=duration(DURATIONS["turn_clock"][-1] / 1000),
    seven_window=duration(DURATIONS["seven_window"][0] / 1000),
    bot_pace=duration(0),
)


class Group(Protocol):
    """Players who go from match to match together."""

    async def play_match(self, go: StartingLine | None = None) -> None: ...

    async def leave(self) -> None:
        """Leaves whatever match, room or queue they are in, wherever `play_match` stopped."""


class Friends:
    """A full table, which opens a room and then asks for rematches."""

    def __init__(self, players: list[Player], rules: Rules) -> None:
        self._players = players
        self._rules = rules
        self._room_id = ""
        self._played: Assignment | None = None
        self._seating: asyncio.Task[None] | None = None

    async def play_match(self, go: StartingLine | None = None) -> None:
        # Cut short, it could start a match that nobody knows to leave.
        self._seating = asyncio.create_task(self._sit_down())
        await asyncio.shield(self._seating)
        await together(player.play(go) for player in self._players)

    async def leave(self) -> None:
        if self._seating:
            await asyncio.gather(self._seating, return_exceptions=True)
        self._played = None
        await together(player.leave() for player in self._players)
        if self._room_id:
            request = room_pb2.LeaveRoomRequest(room_id=self._room_id)
            await together(player.client.rooms.LeaveRoom(request) for player in self._players)
            self._room_id = ""

    async def _sit_down(self) -> None:
        host, *guests = [player.client for player in self._players]
        if played := self._played:
            request = room_pb2.RematchRequest(room_id=played.room_id, match_id=played.match_id)
            await together(guest.rooms.Rematch(request) for guest in guests)
            self._played = await host.rematch(played)
        else:
            room = await host.open_room(self._rules, SETTINGS)
            self._room_id = room.room_id
            await together(guest.join_room(room.code) for guest in guests)
            self._played = await host.start_room(room.room_id)
        for player in self._players:
            player.seat_at(self._played.match_id)


class Stranger:
    """One player, who queues for rated tables of people only."""

    def __init__(self, player: Player, rules: Rules) -> None:
        self._player = player
        self._rules = rules
        self._is_queued = False

    async def play_match(self, go: StartingLine | None = None) -> None:
        self._is_queued = True
        assignment = await self._player.client.find_match(self._rules, decline_bots=True)
        self._is_queued = False
        self._player.seat_at(assignment.match_id, assignment.ticket)
        await self._player.play(go)

    async def leave(self) -> None:
        if self._is_queued:
            if seat := await leave_queue(self._player.client):
                self._player.seat_at(seat.match_id)
            self._is_queued = False
        await self._player.leave()


async def leave_queue(client: Client) -> Assignment | None:
    """Returns the seat that came too soon to be given up, unless its match was then withdrawn."""
    left = await client.matchmaking.LeaveQueue(matchmaking_pb2.LeaveQueueRequest())
    if left.status.state == matchmaking_pb2.QUEUE_STATE_NOT_QUEUED:
        return None
    try:
        return await client.wait_for_match()
    except Refusal as refusal:
        if refusal.reason != "NOT_QUEUED":
            raise
        return None


async def together(jobs: Iterable[Awaitable[object]]) -> None:
    """Runs jobs at once. The first to fail stops the others, and its error is raised."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    except Exception:
        for task in tasks:
            task.cancel()
        raise
    finally:
        await asyncio.gather(*tasks, return_exceptions=True)
