"""`python -m simulator`: many short runs, so that a failing one is quick to replay."""

import argparse
import sys
import time
from collections import Counter
from contextlib import nullcontext

from .checker import Breach
from .sabotage import SABOTAGES
from .world import simulate

FAULTS_A_SEED = 1000


def main():
    parser = argparse.ArgumentParser(prog="simulator", description=__doc__)
    parser.add_argument("--faults", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0, help="the first run's")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="plant a bug, which must be found")
    args = parser.parse_args()
    faults, endings, moves, began = Counter(), Counter(), 0, time.monotonic()
    for seed in range(args.seed, args.seed + -(-args.faults // FAULTS_A_SEED)):
        try:
            with SABOTAGES[args.sabotage]() if args.sabotage else nullcontext():
                report = simulate(seed, FAULTS_A_SEED)
        except Breach as breach:
            sys.exit(f"{breach}\nReplay it with: --seed {seed} --faults {FAULTS_A_SEED}")
        faults, endings, moves = (
            faults + report.faults,
            endings + report.endings,
            moves + report.moves,
        )
    for name, count in [*faults.most_common(), *endings.most_common()]:
        print(f"{count:>8,}  {name.lower().replace('_', ' ')}")
    print(
        f"Every promise was kept through {faults.total():,} faults, {endings.total():,} matches "
        f"and {moves:,} moves, in {time.monotonic() - began:.0f} s."
    )


main()
