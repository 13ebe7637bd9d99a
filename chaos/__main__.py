"""Plays matches on many replicas while injecting faults, and checks that no promise was broken."""

import argparse
import gc
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import uvloop

from .checker import PROMISES, check
from .faults import WEIGHTS
from .sabotage import SABOTAGES
from .times import timings
from .trial import CALM, STAYS, Plan, running


async def main(args, folder):
    plan = Plan(
        args.seed,
        args.tables,
        targets=(0,) if args.short_matches else Plan.targets,
        outage_seconds=args.outage,
        small_disk="fill_disk" in (args.only or WEIGHTS),
        sabotage=tuple(args.sabotage),
    )
    began = time.monotonic()

    def say(text):
        print(f"[{time.monotonic() - began:4.0f} s] {text}", file=sys.stderr, flush=True)

    async with running(folder, plan) as trial:
        await trial.inject(trial.faults.inject(args.faults, say, args.only))
        say("checking")
        entries, breaches = await check(trial.system, trial.crowd)

    testimonies, faults = trial.crowd.testimonies, trial.faults
    moves = {(t.match_id, each[-1]): t.transport for t in testimonies for each in t.confirmations}
    print(f"\n{len(entries):,} matches and {len(moves):,} confirmed moves, with seed {args.seed}")
    print(", ".join(f"{count:,} by {name}" for name, count in Counter(moves.values()).items()))
    print(f"{len(trial.crowd.tournaments)} tournaments")
    print(f"{faults.counts.total()} faults, in {(time.monotonic() - began) / 60:.1f} minutes:")
    for name, count in faults.counts.most_common():
        print(f"  {count:4} {name}")
    times = timings(testimonies, faults)
    for timing in times:
        print(timing)
    if faults.outages:
        worst = max(faults.outages, key=lambda outage: outage.recovered - outage.over)
        print(f"    The slowest was after {worst.cause}: {worst.slowest.replace('_', ' ')}")
    breaches += trial.breaches_by_servers()
    for promise in (*PROMISES, STAYS, CALM):
        details = [detail for broken, detail in breaches if broken == promise]
        print(f"{f'BROKEN {len(details)} times' if details else 'kept'}: {promise}")
        for detail in details[:5]:
            print(f"    {detail}")
    return not breaches and all(timing.is_kept for timing in times)


parser = argparse.ArgumentParser(prog="python -m chaos", description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--tables", type=int, default=200, help="live matches (default: 200)")
parser.add_argument("--faults", type=int, default=210, help="how many to try (default: 210)")
parser.add_argument("--outage", type=float, default=60, help="seconds that a service stays down")
parser.add_argument("--only", choices=WEIGHTS, nargs="+", metavar="FAULT", help=", ".join(WEIGHTS))
parser.add_argument("--short-matches", action="store_true", help="of one deal each")
parser.add_argument("--sabotage", choices=SABOTAGES, action="append", default=[])
arguments = parser.parse_args()

# A full collection of all that the players remember would stall them, and count as the server's.
gc.set_threshold(*gc.get_threshold()[:2], 1 << 30)
data = Path(tempfile.mkdtemp(prefix="trickhall-chaos-"))
print(f"The logs are in {data}, and stay there if the run fails.", file=sys.stderr)
if not uvloop.run(main(arguments, data)):
    sys.exit(1)
shutil.rmtree(data)
