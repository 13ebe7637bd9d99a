"""Each feature through gRPC alone, the SDK, HTTP and the command line.

A cell is the median wait in milliseconds and, in brackets, the median CPU time of the caller and
all servers together. A command's figures include starting Python, and writing its output.
A moderator's /api/ is the console's.
"""

import re
from contextlib import aclosing

from . import accounts, archive, coach, contests, moderation, play
from .scene import scene_in
from .stopwatch import Stopwatch
from .ways import COLUMNS, ways_into

# Play comes last, as matchmade matches have clocks and so go on by themselves.
SUBJECTS = (accounts, archive, coach, contests, moderation, play)


async def measure(bench):
    async with bench.system() as system:
        await system.start(rate_limit_factor=100)
        async with scene_in(system) as scene, ways_into(system) as ways:
            _print_row("Feature", COLUMNS)
            print(f"  |{'---|' * (len(COLUMNS) + 1)}")
            for name, feature, *inputs in (row for each in SUBJECTS for row in each.rows()):
                if re.search(bench.rows, name, re.IGNORECASE):
                    async with aclosing(feature(scene, *inputs)) as uses:
                        _print_row(name, await _cells(uses, ways))


async def _cells(uses, ways):
    """A feature sets its scene, and then yields uses for ever. Only their making is timed."""
    cells, use = dict.fromkeys(COLUMNS, ""), await anext(uses)
    for column, way in ways.of(use).items():
        stopwatch = Stopwatch()
        while stopwatch.wants_more():
            with stopwatch.running():
                await way(use)
            use = await anext(uses)
        cells[column] = str(stopwatch)
    return cells.values()


def _print_row(name, cells):
    print(f"  | {name:<46} | {' | '.join(f'{cell:>13}' for cell in cells)} |", flush=True)
