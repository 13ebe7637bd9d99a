"""`trickhall replay verify`."""

import argparse

from trickhall.cli.text import count_of, printable

from ..verification import first_difference
from .sources import add_source_arguments, find_matches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument(
        "--commitment",
        metavar="HEX",
        help="the seed's SHA-256 as you were shown it when the match began",
    )


def run(args: argparse.Namespace) -> int:
    checked = failed = 0
    for found in find_matches(args):
        checked += 1
        if difference := first_difference(found.record, found.log, args.commitment):
            failed += 1
            print(f"{found.label}: {printable(difference)}", flush=True)
    if failed:
        print(f"{failed:,} of {count_of(checked)} did not verify.")
    else:
        print(
            f"Verified {count_of(checked)}: the moves, the scores, and each deal against its seed."
        )
    return int(failed > 0)
