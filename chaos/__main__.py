"""Plays matches on many replicas while injecting faults, and checks that no promise was broken."""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

import uvloop

from benchmarks.bench import percentile

from .checker import PROMISES, check
from .pauses import pauses, resumptions
from .sabotage import SABOTAGES
from .trial import Plan, running


async def main(args, folder):
    plan = Plan(args.seed, args.tables, outage_seconds=args.outage, sabotage=tuple(args.sabotage))
    began = time.monotonic()

    def say(text):
        print(f"[{time.monotonic() - began:4.0f} s] {text}", file=sys.stderr, flush=True)

    async with running(folder, plan) as trial:
        await trial.inject(trial.faults.inject(args.faults, say))
        say("checking")
        entries, breaches = await check(trial.system, trial.crowd)

    testimonies, faults = trial.crowd.testimonies, trial.faults
    moves = {(t.match_id, confirmed[-1]) for t in testimonies for confirmed in t.confirmations}
    print(f"\n{len(entries):,} matches and {len(moves):,} confirmed moves, with seed {args.seed}")
    print(f"{faults.counts.total()} faults:")
    for name, count in faults.counts.most_common():
        print(f"  {count:4} {name}")
    for name, seconds in [
        ("Play resumed after kill -9 of its owner", resumptions(testimonies, faults.kills)),
        (
            "A match's longest pause as a table replica restarted",
            pauses(testimonies, faults.restarts),
        ),
    ]:
        if seconds:
            spread = ", ".join(f"p{p} {percentile(seconds, p / 100):.2f} s" for p in (50, 99, 100))
            print(f"{name}: {spread} ({len(seconds):,} cases)")
    for promise in PROMISES:
        details = [detail for broken, detail in breaches if broken == promise]
        print(f"{f'BROKEN {len(details)} times' if details else 'kept'}: {promise}")
        for detail in details[:5]:
            print(f"    {detail}")
    return not breaches


parser = argparse.ArgumentParser(prog="python -m chaos", description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--tables", type=int, default=200, help="live matches (default: 200)")
parser.add_argument("--faults", type=int, default=210, help="how many to try (default: 210)")
parser.add_argument("--outage", type=float, default=60, help="seconds that a service stays down")
parser.add_argument("--sabotage", choices=SABOTAGES, action="append", default=[])
arguments = parser.parse_args()

data = Path(tempfile.mkdtemp(prefix="trickhall-chaos-"))
print(f"The logs are in {data}, and stay there if the run fails.", file=sys.stderr)
if not uvloop.run(main(arguments, data)):
    sys.exit(1)
shutil.rmtree(data)
