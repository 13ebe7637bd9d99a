"""One seat of the load: a signed-in client that plays at random."""

import asyncio
import random
from time import perf_counter

from trickhall.client import Client, MatchStream, Refusal

from .tally import Tally
from .turns import Turns

# The seven's window or a turn's clock may end first. That is part of the game, not an error.
_TOO_LATE = ("STALE_TURN", "MATCH_OVER")


class Player:
    def __init__(self, client: Client, tally: Tally, think: float) -> None:
        self.client = client
        self.unfinished: MatchStream | None = None
        """The match in which the player has a seat, and has not seen the end."""
        self._tally = tally
        self._think = think

    def seat_at(self, match_id: str, ticket: str = "") -> None:
        self.unfinished = Turns(self.client.connection, match_id, ticket)

    async def play(self, go: "StartingLine | None" = None) -> None:
        """Plays the match to its end."""
        assert self.unfinished is not None
        finished = False
        async with self.unfinished as match:
            await anext(match)
            self._tally.sat_down(match)
            try:
                if go:
                    await go.wait()
                await self._make_moves(match, go.head_start if go else 0)
                finished = bool(match.view.result.places)
                self.unfinished = None
            finally:
                self._tally.stood_up(match, finished=finished)

    async def leave(self) -> None:
        if self.unfinished is not None:
            await self.unfinished.leave()
            self.unfinished = None

    async def _make_moves(self, match: MatchStream, head_start: int) -> None:
        view, think, record = match.view, self._think, self._tally.recent.add
        while True:
            if legal := view.turn.legal:
                # The seven has no public turn, and its short window leaves no time to think.
                if think and view.turn.HasField("seat") and view.turn.id > head_start:
                    await asyncio.sleep(think)
                sent_at = perf_counter()
                try:
                    await match.act(random.choice(legal))
                except Refusal as refusal:
                    if refusal.reason not in _TOO_LATE:
                        raise
                else:
                    record(perf_counter() - sent_at)
            if await anext(match, None) is None:
                return


class StartingLine:
    """Holds a table's connected players until the run has begun and the table's delay is over."""

    def __init__(self, begun: asyncio.Event, seats: int, delay: float, head_start: int) -> None:
        self.head_start = head_start
        """How many of the table's first moves are made without thinking."""
        self.all_there = asyncio.Event()
        self._begun = begun
        self._missing = seats
        self._delay = delay

    async def wait(self) -> None:
        self._missing -= 1
        if not self._missing:
            self.all_there.set()
        await self._begun.wait()
        await asyncio.sleep(self._delay)
