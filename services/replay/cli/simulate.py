"""`trickhall simulate`."""

import argparse
import asyncio
import time
from collections.abc import AsyncGenerator

from trickhall.bots import Level
from trickhall.cli.options import number
from trickhall.cli.table_options import add_rules_arguments, chosen_rules
from trickhall.errors import TrickhallError

from ..formats.progress import Progress
from ..simulation import simulated_match
from .writing import Batch, add_output_arguments, write_matches

BATCH_SECONDS = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser)
    add_rules_arguments(parser)
    parser.add_argument(
        "--matches", type=number(int, 1), default=100, metavar="N", help="(default: 100)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="fixes every card and move (default: 0)"
    )
    parser.add_argument(
        "--level",
        type=_levels,
        default=[Level.NORMAL],
        help=f"{', '.join(Level)}; or one for each seat, with commas between (default: normal)",
    )


async def run(args: argparse.Namespace) -> None:
    rules = chosen_rules(args)
    levels = args.level * rules.seats if len(args.level) == 1 else args.level
    if len(levels) != rules.seats:
        raise TrickhallError(f"--level takes one level, or one for each of {rules.seats} seats")

    async def batches(progress: Progress) -> AsyncGenerator[Batch, None]:
        done = progress.written
        while done < args.matches:
            matches, due = [], time.monotonic() + BATCH_SECONDS
            while done < args.matches and time.monotonic() < due:
                matches.append(simulated_match(rules, levels, args.seed, done))
                done += 1
            yield Batch(matches, "", args.matches - done)
            # Ctrl-C takes effect here.
            await asyncio.sleep(0)

    job = {"table": f"{rules} {' '.join(levels)}", "seed": args.seed, "matches": args.matches}
    await write_matches(args, {name: str(value) for name, value in job.items()}, batches)


def _levels(text: str) -> list[Level]:
    try:
        return [Level(name) for name in text.lower().replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"the levels are {', '.join(Level)}") from None
