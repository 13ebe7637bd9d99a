"""Runs many short matches through table, some finished and some abandoned."""

import asyncio

from harness.tables import new_person, start_table
from trickhall.rules import Game, Rules

SHORT = Rules(Game.DEBERC, 3, target=0)
FINISHED_ONE_IN = 5


async def churn(system, matches, at_once=16):
    """Each has two people and a bot, a clock, streams, and often the seven's timer."""
    numbers = iter(range(matches))

    async def one_after_another():
        people = [new_person(system) for _ in range(2)]
        for number in numbers:
            table = await start_table(system, SHORT, people, seven_window=0.01)
            if number % FINISHED_ONE_IN == 0:
                await table.play_out(number)
                continue
            async with table.stream(0) as first, table.stream(1) as second:
                await asyncio.gather(anext(first), anext(second))
                await asyncio.gather(first.leave(), second.leave())
        for person in people:
            await person.connection.close()

    await asyncio.gather(*(one_after_another() for _ in range(at_once)))
