"""Keeps one match's question to a bot open while it is a bot's turn."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import structlog
from opentelemetry.trace import Span

from trickhall.api.game.v1.match_pb2 import MatchSetup
from trickhall.rules import Move, Phase, seat_to_move
from trickhall.runtime import traces
from trickhall.wire.events import Actor
from trickhall.wire.match import MatchState

from .absences import is_deserted
from .bot_seats import BotSeats
from .measures import Watch
from .referee import is_bot

log = structlog.get_logger()


class BotMove(NamedTuple):
    turn_id: int
    seat: int
    move: Move
    actor: Actor
    watch: Watch | None


OnAnswer: TypeAlias = Callable[[BotMove | None], None]
"""Gets None if the bot failed."""


class BotTurn:
    def __init__(self, setup: MatchSetup, bots: BotSeats) -> None:
        self._bots = bots
        self._has_bots = not all(who.player_id for who in setup.seats)
        self._asking: asyncio.Task[None] | None = None

    @property
    def is_open(self) -> bool:
        return self._asking is not None

    def ask(self, state: MatchState, on_answer: OnAnswer, cause: Span | None = None) -> None:
        """Replaces any earlier question. The answer joins the trace of the move that caused it."""
        self.cancel()
        if (self._has_bots or state.absent) and not state.ending:
            seat = seat_to_move(state.game)
            if seat is not None and is_bot(state, seat) and not is_deserted(state):
                self._asking = asyncio.create_task(self._ask(state, seat, on_answer, cause))

    def cancel(self) -> None:
        if self._asking is not None:
            self._asking.cancel()
            self._asking = None

    async def _ask(
        self, state: MatchState, seat: int, on_answer: OnAnswer, cause: Span | None
    ) -> None:
        span = None if state.game.deal.phase is Phase.SEVEN else traces.child("bot move", cause)
        try:
            move, actor = await self._bots.choose(state, seat, span)
            answer = BotMove(state.turn_id, seat, move, actor, Watch(span) if span else None)
        except Exception:
            log.exception("a bot failed", match_id=state.opened.setup.match_id)
            answer = None
        # NATS's client swallows a cancellation that comes together with the reply.
        if self._asking is asyncio.current_task():
            self._asking = None
            on_answer(answer)
