"""`trickhall arena`: plays levels, or outside programs, against each other."""

import argparse
import math
import sys
from contextlib import ExitStack

from rich.console import Console
from rich.progress import track

from trickhall.bots import Level
from trickhall.bots.arena import Figure, Player, figures, level_player, plain_player, play_round
from trickhall.cli.naming import title_of
from trickhall.cli.options import number
from trickhall.cli.outside_program import outside_player
from trickhall.cli.table_options import add_rules_arguments, chosen_rules
from trickhall.cli.text import print_json, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    who = (
        f"{', '.join(Level)}, plain, or in quotes a command that answers as `advise --json -` does"
    )
    parser.add_argument("player", metavar="PLAYER", help=f"plays one side: {who}")
    parser.add_argument("opponent", metavar="OPPONENT", help="plays every other side")
    add_contest_arguments(parser)
    parser.add_argument(
        "--timeout",
        type=number(float, 0.001, 86_400),
        default=30.0,
        metavar="SECONDS",
        help="how long a command may take over one move (default: 30)",
    )


def add_contest_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_arguments(parser)
    parser.add_argument(
        "--matches",
        type=number(int, 1),
        default=120,
        metavar="N",
        help="rounded up so that the player has each side equally often (default: 120)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="fixes the cards and the bots (default: 0)"
    )
    parser.add_argument("--json", action="store_true", help="print the result as one JSON line")


def run(args: argparse.Namespace) -> None:
    with ExitStack() as programs:

        def entrant(name: str) -> tuple[str, Player]:
            if (level := name.strip().lower()) in list(Level):
                return level, level_player(Level(level), args.seed)
            if level == "plain":
                return level, plain_player
            return name, programs.enter_context(outside_player(name, args.timeout))

        contest(args, entrant(args.player), entrant(args.opponent))


def contest(
    args: argparse.Namespace, player: tuple[str, Player], opponent: tuple[str, Player]
) -> None:
    """Plays two named players against each other, and prints the result."""
    rules = chosen_rules(args)
    numbers = track(
        range(-(-args.matches // rules.sides)),
        "Playing",
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    rounds = [play_round(rules, player[1], opponent[1], args.seed, number) for number in numbers]
    matches, (wins, lead) = len(rounds) * rules.sides, figures(rounds)
    if args.json:
        result = {"player": player[0], "opponent": opponent[0], "matches": matches}
        result |= {"even_share": 1 / rules.sides, "wins": wins.mean, "lead": lead.mean}
        if len(rounds) > 1:
            result |= {"wins_error": wins.error, "lead_error": lead.error}
        print_json(result)
        return
    print(printable(f"{player[0]} against {opponent[0]}: {title_of(rules)}, {matches:,} matches"))
    print(f"Matches won: {_shown(wins, '.1%')} (an even share is {1 / rules.sides:.1%})")
    print(f"Points a match over the others: {_shown(lead, '.2f', '+')}")


def _shown(figure: Figure, form: str, sign: str = "") -> str:
    error = "" if math.isnan(figure.error) else f" ± {figure.error:{form}}"
    return f"{figure.mean:{sign}{form}}{error}"
