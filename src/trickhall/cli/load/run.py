"""A run from start to end: sign in, sit down, play, and leave."""

import asyncio
import gc
import math
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from trickhall.cli.text import printable
from trickhall.client import Client, Refusal, Rules

from .groups import Friends, Group, Stranger, together
from .player import Player, StartingLine
from .tally import Tally

T = TypeVar("T")

AT_ONCE = 16
"""How many sign in, sit down or leave at a time."""
FAILURES_IN_A_ROW = 3
LEAVING_PATIENCE = 15.0


@dataclass(frozen=True)
class Plan:
    rules: Rules
    tables: int
    matches: int | None
    seconds: float | None
    think: float
    ranked: bool
    stagger: int


class Run:
    def __init__(
        self, plan: Plan, connect: Callable[[], Client], operator_token: str | None
    ) -> None:
        self.tally = Tally()
        self.stage = "signing in"
        self._plan = plan
        self._connect = connect
        self._operator_token = operator_token
        self._clients: list[Client] = []
        self._groups: list[Group] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._begun = asyncio.Event()
        # In matchmaking each player takes a seat alone, so there the seats are counted.
        self._starts_left = (plan.matches or math.inf) * (plan.rules.seats if plan.ranked else 1)

    async def play(self) -> None:
        """The clock starts once every player is signed in and, unless ranked, seated."""
        plan, seats = self._plan, self._plan.rules.seats
        players: list[Player] = []
        await _paced(lambda _: self._sign_in(players), range(plan.tables * seats))
        if plan.ranked:
            self._groups += [Stranger(player, plan.rules) for player in players]
            self._tasks += [asyncio.create_task(self._keep_playing(g)) for g in self._groups]
        else:
            self.stage = "seating"
            starts = range(0, len(players), seats)
            self._groups += [Friends(players[at : at + seats], plan.rules) for at in starts]
            await _paced(self._seat, range(plan.tables))
        # A collection that walked every player's objects would show up as latency.
        gc.freeze()
        self.stage = "playing"
        self.tally.begin()
        self._begun.set()
        done, _ = await asyncio.wait(self._tasks, timeout=plan.seconds)
        for task in done:
            task.result()

    async def leave(self) -> None:
        """Leaves every unfinished match, so that none lingers, and disconnects."""
        self.tally.end()
        self.stage = "leaving"
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        try:
            await _paced(_leave, self._groups)
        except Refusal as refusal:
            self._count_error(refusal)
        except TimeoutError:
            self._count_error("some matches could not be left, as the server did not answer")
        await together(client.close() for client in self._clients)

    async def _sign_in(self, players: list[Player]) -> None:
        self._clients.append(client := self._connect())
        # Only the first player may conclude that there is no server. For the rest it is an outage.
        if players:
            client.connection.answered.set()
        await client.sign_in_as_guest(operator_token=self._operator_token)
        players.append(Player(client, self.tally, self._plan.think))
        self.tally.players += 1

    async def _seat(self, table: int) -> None:
        delay = self._plan.think * table / self._plan.tables
        head_start = self._plan.stagger * table // self._plan.tables
        line = StartingLine(self._begun, self._plan.rules.seats, delay, head_start)
        self._tasks.append(asyncio.create_task(self._keep_playing(self._groups[table], line)))
        await line.all_there.wait()

    async def _keep_playing(self, group: Group, line: StartingLine | None = None) -> None:
        failures = 0
        while self._starts_left > 0 and failures < FAILURES_IN_A_ROW:
            self._starts_left -= 1
            try:
                await group.play_match(line)
                failures = 0
            except Refusal as refusal:
                self._count_error(refusal)
                self._starts_left += 1
                failures += 1
                if line:
                    line.all_there.set()
                with suppress(Refusal, TimeoutError):
                    await _leave(group)
                await self._begun.wait()
                await asyncio.sleep(refusal.retry_after or 1)
            line = None

    def _count_error(self, error: object) -> None:
        message = printable(str(error))
        if not self.tally.errors[message]:
            print(f"trickhall: {message}", file=sys.stderr)
        self.tally.errors[message] += 1


async def _leave(group: Group) -> None:
    async with asyncio.timeout(LEAVING_PATIENCE):
        await group.leave()


async def _paced(job: Callable[[T], Awaitable[None]], items: Iterable[T]) -> None:
    remaining = iter(items)

    async def work() -> None:
        for item in remaining:
            await job(item)

    await together(work() for _ in range(AT_ONCE))
