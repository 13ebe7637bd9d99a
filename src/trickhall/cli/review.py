"""`trickhall review`: the mistakes of a match on the server, or of each record in a file."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from trickhall.api.ai.v1.advice_pb2 import ReviewRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.bots.review import Decision, costliest_mistakes, review, summary_for
from trickhall.cli.advise import estimate_fields
from trickhall.cli.login import add_login_arguments, connected
from trickhall.cli.naming import numbered_seats, player_names, title_of
from trickhall.cli.options import match_id_in, number
from trickhall.cli.record_files import judge_file
from trickhall.cli.text import print_json, printable
from trickhall.errors import TrickhallError
from trickhall.games.cards import card_names
from trickhall.rules import Rules
from trickhall.rules.records import MalformedRecord
from trickhall.wire.advice import decode_decision
from trickhall.wire.values import decode_rules

UNCERTAINTY = (
    "Points are estimates, ± one standard error, of the lead over the other sides in that deal.\n"
    "A move is a mistake only if it gave up more than twice its error."
)


class Reviewed(NamedTuple):
    label: str
    rules: Rules
    names: Sequence[str]
    decisions: Sequence[Decision]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="ID_OR_FILE",
        help="an ended match's id, a file of records, or - for standard input",
    )
    parser.add_argument(
        "--seat", type=number(int, 0, 3), metavar="N", help="only this seat, counted from 0"
    )
    parser.add_argument("--all", action="store_true", help="list every decision, not the costliest")
    parser.add_argument("--json", action="store_true", help="print one JSON line per match")
    add_login_arguments(parser)


def run(args: argparse.Namespace) -> Any:
    if match_id := match_id_in(args.source):
        return _review_on_server(args, match_id)
    failed = False
    for verdict in judge_file(args.source):
        if isinstance(verdict, MalformedRecord):
            _report_problem(args, "malformed", str(verdict))
        elif verdict.bad_move:
            _report_problem(args, "illegal", f"line {verdict.line}, {verdict.bad_move}")
        else:
            rules = verdict.state.rules
            decisions = list(review(rules, verdict.events, _stood_in(verdict.raw)))
            _report(args, Reviewed(f"Line {verdict.line}", rules, player_names(verdict), decisions))
            continue
        failed = True
    return int(failed)


def _stood_in(record: Mapping[str, Any]) -> set[tuple[int, int]]:
    try:
        return {(int(deal), int(move)) for deal, move in record.get("stood_in") or ()}
    except (TypeError, ValueError, OverflowError):
        raise TrickhallError("`stood_in` must list pairs of a deal and a move") from None


async def _review_on_server(args: argparse.Namespace, match_id: str) -> None:
    async with connected(args) as connection:
        answer = await AdviceServiceStub(connection.channel).Review(
            ReviewRequest(match_id=match_id)
        )
    rules = decode_rules(answer.rules)
    decisions = [decode_decision(decision) for decision in answer.decisions]
    _report(args, Reviewed(f"Match {match_id}", rules, numbered_seats(rules), decisions))


def _report_problem(args: argparse.Namespace, status: str, message: str) -> None:
    if args.json:
        print_json({"status": status, "message": message})
    else:
        print(f"trickhall: {printable(message)}", file=sys.stderr)


def _report(args: argparse.Namespace, reviewed: Reviewed) -> None:
    label, rules, names, decisions = reviewed
    if args.seat is not None and args.seat >= rules.seats:
        raise TrickhallError(f"--seat must be from 0 to {rules.seats - 1}")
    if len(set(names)) < len(names):
        names = [f"Seat {seat} ({name})" for seat, name in enumerate(names)]
    seats = range(rules.seats) if args.seat is None else [args.seat]
    decisions = [decision for decision in decisions if decision.seat in seats]
    if args.json:
        print_json(_fields(seats, decisions))
        return
    print(f"{label}: {title_of(rules)}")
    for seat in seats:
        count, best_moves, mistakes, lost, _ = summary_for(seat, decisions)
        found = f"{mistakes} mistake{'s' * (mistakes > 1)}, giving up {lost:.1f} points"
        print(
            f"  {names[seat]}: the best move in {best_moves} of {count} decisions; "
            + (found if mistakes else "no clear mistake")
        )
    if listed := decisions if args.all else costliest_mistakes(decisions):
        print("\nEvery decision:" if args.all else "\nThe costliest mistakes:")
    for decision in listed:
        print(f"  {_told(decision, names[decision.seat])}")
    print(f"\n{UNCERTAINTY}\n", flush=True)


def _told(decision: Decision, name: str) -> str:
    played, best = decision.played, decision.best
    place = f"Deal {decision.deal + 1}, move {decision.position + 1}"
    made = f"{place}: {name}, holding {' '.join(card_names(decision.hand))}, chose {played.move}"
    if played.move == best.move:
        return f"{made}, the best move"
    loss = f"{played.loss:.1f} ± {played.error:.1f}"
    if decision.is_mistake:
        return f"{made}; {best.move} was better by {loss}"
    return f"{made}; {best.move} may have been better, by {loss}"


def _fields(seats: Sequence[int], decisions: Sequence[Decision]) -> dict[str, Any]:
    summaries = []
    for seat in seats:
        count, best_moves, mistakes, lost, _ = summary_for(seat, decisions)
        counts = {"decisions": count, "best_moves": best_moves, "mistakes": mistakes}
        summaries.append({"seat": seat, **counts, "lost": round(lost, 2)})
    return {
        "status": "reviewed",
        "seats": summaries,
        "costliest": list(map(_decision_fields, costliest_mistakes(decisions))),
        "decisions": list(map(_decision_fields, decisions)),
    }


def _decision_fields(decision: Decision) -> dict[str, Any]:
    return {
        "deal": decision.deal,
        "position": decision.position,
        "seat": decision.seat,
        "hand": card_names(decision.hand),
        **estimate_fields(decision.played),
        "best": str(decision.best.move),
        "mistake": decision.is_mistake,
    }
