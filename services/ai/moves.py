"""Answers table's requests for bots' moves."""

import asyncio
from contextlib import suppress

from nats.aio.msg import Msg

from trickhall.api.ai.v1.bot_pb2 import BotReply, BotRequest
from trickhall.bots import Level, choose
from trickhall.matches.views import decode_seat_view
from trickhall.rules import Move
from trickhall.runtime.bus import BUS_DOWN
from trickhall.wire.bots import level_of
from trickhall.wire.values import encode_move

from .measures import thinking
from .searches import Searches

USUAL_SEARCH_SECONDS = 0.5
"""For release 0.1's table, which passes the master's level on and names no time."""


class BotMoves:
    def __init__(self, searches: Searches) -> None:
        self._searches = searches
        self._waiting: set[asyncio.Task[None]] = set()

    async def answer(self, message: Msg) -> None:
        """Requests come one at a time, so a master's waits for its search in a task."""
        request = BotRequest.FromString(message.data)
        level = level_of(request.level)
        if level is Level.MASTER or request.HasField("search_for"):
            self._waiting.add(task := asyncio.create_task(self._search(message, request)))
            task.add_done_callback(self._waiting.discard)
            return
        # A decision is one pass through a small network, which a thread would only slow down.
        with thinking(message):
            await _reply(message, choose(decode_seat_view(request.view), level, seed=0))

    async def _search(self, message: Msg, request: BotRequest) -> None:
        view, seconds = decode_seat_view(request.view), USUAL_SEARCH_SECONDS
        if request.HasField("search_for"):
            seconds = request.search_for.ToMilliseconds() / 1000
        with thinking(message), suppress(*BUS_DOWN):
            found = await self._searches.move(view, seconds) if len(view.legal) > 1 else None
            await _reply(message, found or choose(view, Level.EXPERT, seed=0))


async def _reply(message: Msg, move: Move) -> None:
    await message.respond(BotReply(move=encode_move(move)).SerializeToString())
