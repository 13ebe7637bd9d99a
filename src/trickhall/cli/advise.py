"""`trickhall advise`: what a bot would do next in each record, and what every move is worth."""

import argparse
from typing import Any

from trickhall.bots import Level, choose
from trickhall.bots.appraisal import appraise
from trickhall.bots.levels import FULL_SIZE
from trickhall.cli.estimates import estimate_fields
from trickhall.cli.options import number
from trickhall.cli.record_files import add_file_argument, judge_file
from trickhall.cli.text import print_json, printable
from trickhall.games.cards import card_names
from trickhall.rules import seat_view
from trickhall.rules.records import Judged, MalformedRecord


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "--level",
        type=str.lower,
        choices=list(map(str, Level)),
        default="expert",
        help="whose move to give (default: expert)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="varies all but the expert (default: 0)"
    )
    parser.add_argument(
        "--size",
        type=number(int, 1, 10_000),
        default=FULL_SIZE,
        metavar="N",
        help=f"the most rounds of the master's search (default: {FULL_SIZE})",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line per record")


def run(args: argparse.Namespace) -> int:
    failed = False
    for verdict in judge_file(args.file):
        advice = _advice(verdict, Level(args.level), args.seed, args.size)
        failed |= advice["status"] in ("malformed", "illegal")
        if args.json:
            print_json(advice)
        else:
            print(_told(verdict, advice), flush=True)
    return int(failed)


def _advice(
    verdict: Judged | MalformedRecord, level: Level, seed: int, size: int
) -> dict[str, Any]:
    """Every record gets an answer, so that a program that waits for one is never left waiting."""
    nothing = {"seat": None, "move": None}
    if isinstance(verdict, MalformedRecord):
        return nothing | {"status": "malformed", "message": str(verdict)}
    if verdict.bad_move or verdict.turn is None:
        message = str(verdict.bad_move or "nobody is to move")
        return nothing | {"status": verdict.status, "message": message}
    view = seat_view(verdict.state, verdict.turn)
    if level is Level.MASTER:
        # Imported here so that the other levels start without numba.
        from trickhall.bots.search import Search

        estimates = Search(view, seed).run(size).estimates()
    else:
        estimates = appraise(view)
    return {
        "seat": view.seat,
        "move": str(choose(view, level, seed, size)),
        "status": verdict.status,
        "hand": card_names(view.hand),
        "moves": [estimate_fields(estimate) for estimate in estimates],
    }


def _told(verdict: Judged | MalformedRecord, advice: dict[str, Any]) -> str:
    if isinstance(verdict, MalformedRecord):
        return f"Malformed: {printable(advice['message'])}\n"
    if advice["move"] is None:
        return f"Line {verdict.line}: {advice['message']}\n"
    lines = [
        f"Line {verdict.line}: seat {advice['seat']}, holding {' '.join(advice['hand'])}: "
        + advice["move"],
        f"  {'Move':<14}{'Value':>8}  Gives up",
    ]
    for place, rated in enumerate(advice["moves"]):
        loss = f"{rated['loss']:6.1f} ± {rated['error']:.1f}" if place else ""
        lines.append(f"  {rated['move']:<14}{rated['value']:+8.1f}{loss}")
    return "\n".join(lines) + "\n"
