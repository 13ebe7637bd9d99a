"""`trickhall check`: scores match records, or finds their first bad move."""

import argparse
from collections.abc import Callable
from typing import Any

from trickhall.cli.record_files import add_file_argument, judge_file
from trickhall.cli.text import print_json
from trickhall.rules.records import Judged, MalformedRecord


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON line per record")


def run(args: argparse.Namespace) -> int:
    report: Callable[[Judged | MalformedRecord], None] = _print_json
    if not args.json:
        # Imported here so that scripts do not wait for rich to load.
        from trickhall.cli.verdicts import print_verdict as report

    failed = False
    for verdict in judge_file(args.file):
        report(verdict)
        failed |= isinstance(verdict, MalformedRecord) or verdict.bad_move is not None
    return int(failed)


def _print_json(verdict: Judged | MalformedRecord) -> None:
    print_json(_summary(verdict))


def _summary(verdict: Judged | MalformedRecord) -> dict[str, Any]:
    if isinstance(verdict, MalformedRecord):
        return {"status": "malformed", "message": str(verdict)}
    summary: dict[str, Any] = {
        "status": verdict.status,
        "scores": [[score.change for score in line.seats] for line in verdict.state.sheet],
        "totals": verdict.state.totals,
        "winners": verdict.winners,
        "turn": verdict.turn,
        "legal": [str(move) for move in verdict.legal],
    }
    if bad := verdict.bad_move:
        summary["error"] = {"deal": bad.deal, "move": bad.position, "reason": bad.reason.name}
    return summary
