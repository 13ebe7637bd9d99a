"""Adds matches to a file of results, and prints the figures of all that the file holds."""

import argparse
import json
import time
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from trickhall.rules import Rules

TABLES = {
    "trick_call": Rules("trick_call"),
    "deberc_2": Rules("deberc", 2),
    "deberc_3": Rules("deberc", 3),
    "deberc_pairs": Rules("deberc", 4),
    "trick_call_house": Rules("trick_call", 3, scoring="classic", hook=False, deals="down"),
    "deberc_house": Rules("deberc", 2, winner_takes_all=True, seven_swap=False),
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.master", description=__doc__)
    parser.add_argument("study", choices=["strength", "honesty", "slips"])
    parser.add_argument("tables", nargs="+", choices=TABLES)
    parser.add_argument("--minutes", type=float, default=5, help="of CPU, for each table")
    parser.add_argument("--seed", type=int, default=8001)
    parser.add_argument("--folder", type=Path, default=Path("build/master"))
    args = parser.parse_args()
    study = import_module(f"{__package__}.{args.study}")
    args.folder.mkdir(parents=True, exist_ok=True)
    for table in args.tables:
        path, rules = args.folder / f"{args.study}-{table}-{args.seed}.jsonl", TABLES[table]
        until = time.process_time() + 60 * args.minutes
        with path.open("a+") as file:
            file.seek(0)
            rows = list(map(json.loads, file))
            while time.process_time() < until:
                cards = sha256(f"{path.name} {len(rows)}".encode()).digest()
                rows.append(study.measure(rules, cards, len(rows)))
                print(json.dumps(rows[-1]), file=file, flush=True)
        print(table)
        for name, figure in study.report(rules, rows).items():
            print(f"  {name}: {figure}", flush=True)


main()
