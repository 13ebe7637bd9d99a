"""`trickhall replay show`."""

import argparse
import sys

from rich.console import Console

from trickhall.cli.naming import describe_rules, numbered_seats
from trickhall.cli.options import number
from trickhall.cli.results import result_told
from trickhall.cli.sheet import score_sheet
from trickhall.cli.text import print_json, printable
from trickhall.errors import TrickhallError
from trickhall.rules.records import Judged, MalformedRecord, judge_record

from .diagram import LEGEND, diagram, is_known_to
from .moments import Moment, index_of, moments_of
from .sources import Found, add_source_arguments, find_matches

STEP_KEYS = "Enter: next move · b: back · d: next deal · 27 or 3:5: go there · q: quit"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument(
        "--seat",
        type=number(int, 0, 3),
        metavar="N",
        help="show only what this seat, counted from 0, could see (default: all the cards)",
    )
    parser.add_argument(
        "--at",
        metavar="MOVE",
        help="the position after a move: 27 for the match's 27th, or 3:5 for deal 3, move 5",
    )
    parser.add_argument("--step", action="store_true", help="go through it move by move")
    parser.add_argument("--json", action="store_true", help="print the match's record instead")


def run(args: argparse.Namespace) -> None:
    if args.json and (args.step or args.at is not None or args.seat is not None):
        raise TrickhallError("--json prints the whole record, and takes no --seat, --at or --step")
    if args.step and args.source == "-":
        raise TrickhallError("--step reads keys from standard input, so it needs a file or an id")
    console = Console(highlight=False, markup=False, emoji=False)
    for found in find_matches(args):
        if args.json:
            print_json(found.record)
            continue
        judged = _judged(found, args.seat)
        moments = moments_of(judged)
        index = 0 if args.at is None else index_of(moments, args.at)
        _print_heading(console, found, judged)
        if args.step:
            if not _step(console, judged, moments, index, args.seat):
                return
        elif args.at is not None:
            _print_moment(console, judged, moments, index, args.seat)
        else:
            _print_match(console, judged, moments, args.seat)
        if bad := judged.bad_move:
            raise TrickhallError(str(bad))


def _judged(found: Found, seat: int | None) -> Judged:
    if found.record.get("unreadable"):
        raise TrickhallError(f"{found.label}: it holds events that this release cannot read")
    if found.record.get("sealed"):
        raise TrickhallError(f"{found.label}: its cards are sealed until its contest opens them")
    try:
        judged = judge_record(found.record)
    except MalformedRecord as error:
        raise TrickhallError(printable(f"{found.label}: {error}")) from None
    if not judged.events:
        raise TrickhallError(f"{found.label}: it has no deals")
    if seat is not None and seat >= judged.state.rules.seats:
        raise TrickhallError(f"--seat must be from 0 to {judged.state.rules.seats - 1}")
    return judged


def _print_heading(console: Console, found: Found, judged: Judged) -> None:
    record, players = found.record, found.record.get("players")
    facts = [describe_rules(judged.state.rules), record.get("mode"), record.get("ended_at")]
    facts += ["voided"] * bool(record.get("voided"))
    console.print(f"Match {found.label}", style="bold")
    console.print(printable(" · ".join(str(fact) for fact in facts if fact)))
    for seat, player in enumerate(players[:4] if isinstance(players, list) else ()):
        console.print(printable(f"  Seat {seat}: {player}"))
    console.print(LEGEND, style="dim", end="\n\n")


def _print_match(console: Console, judged: Judged, moments: list[Moment], seat: int | None) -> None:
    for last_of_deal in {moment.state.deal.number: moment for moment in moments}.values():
        console.print(diagram(last_of_deal, seat), "")
    state = judged.state
    console.print(score_sheet(state.rules, state.sheet, numbered_seats(state.rules)))
    console.print(result_told(judged, numbered_seats(state.rules)), end="\n\n")


def _print_moment(
    console: Console, judged: Judged, moments: list[Moment], index: int, seat: int | None
) -> None:
    state, number, moves = moment = moments[index]
    place = f"At {state.deal.number + 1}:{len(moves)}, after {number} of {moments[-1].number} moves"
    if moves and is_known_to(seat, *moves[-1]):
        place += f" · Seat {moves[-1][0]}: {moves[-1][1]}"
    console.print(place, style="bold")
    console.print(diagram(moment, seat))
    has_ended = index == len(moments) - 1 and (state.places or "ending" in judged.raw)
    result = result_told(judged, numbered_seats(state.rules)) if has_ended else ""
    console.print(f"Totals: {', '.join(map(str, state.totals))}. {result}", end="\n\n")


def _step(
    console: Console, judged: Judged, moments: list[Moment], index: int, seat: int | None
) -> bool:
    """True if the reader went past the end, and False if they quit."""
    _print_moment(console, judged, moments, index, seat)
    while True:
        console.print(STEP_KEYS, style="dim", end=" ")
        line = sys.stdin.readline()
        match line.strip().lower() if line else "q":
            case "q" | "quit":
                console.print()
                return False
            case "" | "n":
                index += 1
            case "b":
                index = max(index - 1, 0)
            case "d":
                later = range(index + 1, len(moments))
                index = next((i for i in later if not moments[i].moves), len(moments) - 1)
            case place:
                try:
                    index = index_of(moments, place)
                except TrickhallError as error:
                    console.print(printable(str(error)), style="yellow")
                    continue
        console.print()
        if index == len(moments):
            return True
        _print_moment(console, judged, moments, index, seat)
