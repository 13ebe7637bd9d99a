"""`trickhall simulate`."""

import argparse
import asyncio
import time
from collections.abc import AsyncGenerator

from trickhall.bots import Level
from trickhall.cli.options import game_named, number
from trickhall.errors import TrickhallError
from trickhall.rules import Game, Rules
from trickhall.rules.state import SEAT_COUNTS, TARGETS

from ..formats.output import Progress
from ..simulation import simulated_match
from .writing import Batch, add_output_arguments, write_matches

BATCH_SECONDS = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser)
    parser.add_argument(
        "--game", type=game_named, default=Game.TRICK_CALL, help="trick_call (default) or deberc"
    )
    parser.add_argument("--seats", type=int, choices=SEAT_COUNTS, default=4, help="(default: 4)")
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
    house = parser.add_argument_group("Deberc's house rules")
    house.add_argument(
        "--target", type=int, choices=TARGETS, default=501, help="0 is one deal (default: 501)"
    )
    house.add_argument("--no-partners", action="store_true", help="four seats are four sides")
    house.add_argument("--forced-dealer", action="store_true", help="the dealer must name a trump")
    house.add_argument("--always-overtrump", action="store_true", help="also on a plain lead")


async def run(args: argparse.Namespace) -> None:
    house = args.target, not args.no_partners, args.forced_dealer, args.always_overtrump
    rules = Rules(args.game, args.seats, *house)
    if rules.game is not Game.DEBERC and rules != Rules(rules.game, rules.seats):
        raise TrickhallError("house rules are Deberc's: add --game deberc")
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
