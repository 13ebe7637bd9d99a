"""Gets the move for a seat that a bot holds."""

import asyncio

from google.protobuf.message import DecodeError
from opentelemetry.trace import Span

from trickhall.api.ai.v1.bot_pb2 import BotReply, BotRequest
from trickhall.api.game.v1 import match_pb2
from trickhall.bots import choose
from trickhall.matches.state import MatchState
from trickhall.matches.views import view_for_bot
from trickhall.rules import Move, legal_moves, seat_view, secret_turn
from trickhall.runtime import traces
from trickhall.runtime.bus import BOT_SUBJECT, BUS_DOWN, Bus
from trickhall.wire.bots import level_of
from trickhall.wire.events import Actor
from trickhall.wire.refusal import Refusal
from trickhall.wire.setup import secret_seconds
from trickhall.wire.values import decode_move

from .measures import FALLBACK_MOVES

ASKS = 2
ANSWER_SECONDS = 1.5
LEAST_SEARCH, LONGEST_SEARCH = 0.3, 1.0
"""A master has the table's pace for its search, within these seconds."""


class BotSeats:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def choose(self, state: MatchState, seat: int, span: Span | None) -> tuple[Move, Actor]:
        """The bot's own move, at the table's pace, whether or not the ai service answers."""
        loop = asyncio.get_running_loop()
        due = loop.time() + _pace(state)
        request, actor = _request_for(state, seat), match_pb2.ACTOR_BOT
        if (move := await self._ask(request, state, seat, traces.headers_for(span))) is None:
            FALLBACK_MOVES.inc()
            # Others may play the same cards later, and must meet the same opponents. The first
            # choice loads NumPy, which would hold up the event loop.
            view, level = seat_view(state.game, seat), level_of(request.level)
            move = await asyncio.to_thread(choose, view, level, seed=0)
            if not state.opened.setup.HasField("contest"):
                actor = match_pb2.ACTOR_FALLBACK
        await asyncio.sleep(max(0.0, due - loop.time()))
        return move, actor

    async def _ask(
        self, request: BotRequest, state: MatchState, seat: int, headers: dict[str, str] | None
    ) -> Move | None:
        # A secret turn waits for its bot, and would show whose it was by ending late.
        asks = 1 if secret_turn(state.game) else ASKS
        for _ in range(asks if self._bus.connected else 0):
            try:
                reply = await self._bus.nats.request(
                    BOT_SUBJECT, request.SerializeToString(), ANSWER_SECONDS, headers=headers
                )
                move = decode_move(BotReply.FromString(reply.data).move)
            except (*BUS_DOWN, DecodeError, Refusal):
                continue
            if move in legal_moves(state.game, seat):
                return move
        return None


def _request_for(state: MatchState, seat: int) -> BotRequest:
    level = state.opened.setup.seats[seat].bot or match_pb2.BOT_LEVEL_NORMAL
    request = BotRequest(view=view_for_bot(state, seat), level=level)
    if level == match_pb2.BOT_LEVEL_MASTER:
        request.level = match_pb2.BOT_LEVEL_EXPERT
        seconds = min(_pace(state, at_least=LEAST_SEARCH), LONGEST_SEARCH)
        request.search_for.FromMilliseconds(round(1000 * seconds))
    return request


def _pace(state: MatchState, at_least: float = 0.0) -> float:
    setup = state.opened.setup
    seconds = max(setup.settings.bot_pace.ToMilliseconds() / 1000, at_least)
    return min(seconds, secret_seconds(setup) / 2) if secret_turn(state.game) else seconds
