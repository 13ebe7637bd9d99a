"""`trickhall review`: the mistakes of a match on the server, or of each record in a file."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.progress import Progress

from trickhall.api.ai.v1.advice_pb2 import ReviewRequest, WatchReviewRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.bots.review import (
    Decision,
    Review,
    SeatSummary,
    choices_in,
    costliest_mistakes,
    judge,
)
from trickhall.cli.estimates import estimate_fields
from trickhall.cli.login import add_login_arguments, connected
from trickhall.cli.naming import numbered_seats, player_names, title_of
from trickhall.cli.options import match_id_in, number
from trickhall.cli.record_files import judge_file
from trickhall.cli.text import print_json, printable
from trickhall.cli.trend import cost_fields, show_trend
from trickhall.errors import TrickhallError
from trickhall.games.cards import card_names
from trickhall.rules import Rules
from trickhall.rules.records import MalformedRecord
from trickhall.wire.advice import decode_review
from trickhall.wire.refusal import Refusal

UNCERTAINTY = (
    "Points are estimates, ± one standard error, of the lead over the other sides in that deal.\n"
    "A move is a mistake only if it gave up more than twice its error, and more than a trifle.\n"
    "Accuracy is 100% for the best moves, and 0% for moves at random."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument(
        "source",
        nargs="?",
        metavar="ID_OR_FILE",
        help="an ended match's id, a file of records, or - for standard input",
    )
    which.add_argument("--trend", action="store_true", help="sum up your latest reviewed matches")
    parser.add_argument(
        "--seat", type=number(int, 0, 3), metavar="N", help="only this seat, counted from 0"
    )
    parser.add_argument("--all", action="store_true", help="list every decision, not the costliest")
    parser.add_argument("--json", action="store_true", help="print one JSON line per match")
    add_login_arguments(parser)


def run(args: argparse.Namespace) -> Any:
    if args.trend:
        return show_trend(args)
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
            seats = _seats(args, rules)
            choices, totals = choices_in(rules, verdict.events, _stood_in(verdict.raw))
            with _progress() as progress:
                decisions = list(map(judge, progress.track(choices, description="Reviewing")))
            review = Review(rules, totals, decisions)
            _report(args, f"Line {verdict.line}", review, seats, player_names(verdict))
            continue
        failed = True
    return int(failed)


def _progress() -> Progress:
    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def _seats(args: argparse.Namespace, rules: Rules) -> Sequence[int]:
    if args.seat is not None and args.seat >= rules.seats:
        raise TrickhallError(f"--seat must be from 0 to {rules.seats - 1}")
    return range(rules.seats) if args.seat is None else [args.seat]


def _stood_in(record: Mapping[str, Any]) -> set[tuple[int, int]]:
    try:
        return {(int(deal), int(move)) for deal, move in record.get("stood_in") or ()}
    except (TypeError, ValueError, OverflowError):
        raise TrickhallError("`stood_in` must list pairs of a deal and a move") from None


async def _review_on_server(args: argparse.Namespace, match_id: str) -> None:
    async with connected(args) as connection:
        advice = AdviceServiceStub(connection.channel)
        with _progress() as progress:
            bar = progress.add_task("Reviewing", total=None)
            # A broken stream costs only the bar, since the call that follows joins the same work.
            with suppress(Refusal):
                async for news in advice.WatchReview(WatchReviewRequest(match_id=match_id)):
                    if news.total:
                        progress.update(bar, completed=news.done, total=news.total)
            review = decode_review(await advice.Review(ReviewRequest(match_id=match_id)))
    if not review.totals:
        raise TrickhallError("the server's release is too old for this review")
    rules = review.rules
    _report(args, f"Match {match_id}", review, _seats(args, rules), numbered_seats(rules))
    if not args.json and any(decision.mistake for decision in review.decisions):
        print(f"To try one of your moves again: trickhall play --retry {match_id} DEAL MOVE")


def _report_problem(args: argparse.Namespace, status: str, message: str) -> None:
    if args.json:
        print_json({"status": status, "message": message})
    else:
        print(f"trickhall: {printable(message)}", file=sys.stderr)


def _report(
    args: argparse.Namespace, label: str, review: Review, seats: Sequence[int], names: Sequence[str]
) -> None:
    if len(set(names)) < len(names):
        names = [f"Seat {seat} ({name})" for seat, name in enumerate(names)]
    decisions = [decision for decision in review.decisions if decision.seat in seats]
    if args.json:
        print_json(_fields(review, seats, decisions))
        return
    print(f"{label}: {title_of(review.rules)}")
    for seat in seats:
        print(f"  {names[seat]}: {_summed_up(review.summary(seat))}")
    if listed := decisions if args.all else costliest_mistakes(decisions):
        print(f"\n{'Every decision' if args.all else _heading(len(listed), decisions)}:")
    for decision in listed:
        print(f"  {_told(decision, names[decision.seat])}")
    print(f"\n{UNCERTAINTY}\n", flush=True)


def _summed_up(summary: SeatSummary) -> str:
    count, best_moves, mistakes, lost, accuracy, by_play, by_cards, _ = summary
    found = f"{mistakes} mistake{'s' * (mistakes > 1)}, giving up {lost:.1f} points"
    return (
        f"the best move in {best_moves} of {count} decisions; "
        + (found if mistakes else "no clear mistake")
        + ("\n    " if accuracy is None else f"\n    Accuracy {accuracy:.0f}%. ")
        + f"Lead {by_play + by_cards:+z.1f}, of which the cards gave {by_cards:+z.1f} "
        + f"and the play {by_play:+z.1f}."
    )


def _heading(listed: int, decisions: Sequence[Decision]) -> str:
    mistakes = sum(bool(decision.mistake) for decision in decisions)
    if listed == mistakes:
        return "The mistakes, the costliest first"
    return f"The {listed} costliest of {mistakes} mistakes (--all lists every decision)"


def _told(decision: Decision, name: str) -> str:
    played, best = decision.played, decision.best
    place = f"Deal {decision.deal + 1}, move {decision.position + 1}"
    made = f"{place}: {name}, holding {' '.join(card_names(decision.hand))}, chose {played.move}"
    if played.move == best.move:
        return f"{made}, the best move"
    loss = f"{played.loss:.1f} ± {played.error:.1f} points"
    if decision.mistake:
        return f"{made}; {best.move} was better by {loss}\n    Why: {decision.mistake.value}."
    return f"{made}; {best.move} may have been better, by {loss}"


def _fields(review: Review, seats: Sequence[int], decisions: Sequence[Decision]) -> dict[str, Any]:
    summaries = []
    for seat in seats:
        summary = review.summary(seat)
        figures = {
            name: round(value, 2) if isinstance(value, float) else value
            for name, value in summary._asdict().items()
        }
        summaries.append({"seat": seat, **figures, "kinds": list(map(cost_fields, summary.kinds))})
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
        "mistake": bool(decision.mistake),
        "kind": decision.mistake and decision.mistake.name,
    }
