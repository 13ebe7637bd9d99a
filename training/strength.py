"""Plays the expert against the plain bot under each house rule, and prints a Markdown table."""

import argparse
from collections.abc import Iterator

from trickhall.bots import Level
from trickhall.bots.arena import figures, level_player, plain_player, play_round
from trickhall.games.catalog import TERMS
from trickhall.games.options import SEAT_COUNTS
from trickhall.rules import Game, Match, Move, Rules


def tables(game: Game, seats: int) -> Iterator[tuple[str, Rules]]:
    """The usual rules, each other choice alone, and then the last of every rule's at once."""
    yield "The usual rules", Rules(game, seats)
    together = {}
    for option in TERMS[game].options:
        for value in option.choices:
            if value != option.default and seats in option.seats:
                together[option.name] = value
                name = f"`{option.name}` {str(value).lower()}"
                yield name, Rules(game, seats, **{option.name: value})
    yield "The last of each, together", Rules(game, seats, **together)


def row(name: str, rules: Rules, seed: int, moves: int) -> str:
    """Short matches are played more often, since a row is so many of the expert's moves."""
    expert, made, rounds = level_player(Level.EXPERT, seed), 0, []

    def counted(match: Match) -> Move:
        nonlocal made
        made += 1
        return expert(match)

    while made < moves:
        rounds.append(play_round(rules, counted, plain_player, seed, len(rounds)))
    wins, lead = figures(rounds)
    return (
        f"| {rules.terms.title} | {name} | {len(rounds) * rules.sides:,} "
        f"| {wins.mean:.0%} ± {wins.error:.1%} | {1 / rules.sides:.0%} "
        f"| {lead.mean:+.2f} ± {lead.error:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.strength", description=__doc__)
    parser.add_argument("--game", type=Game, choices=list(Game))
    parser.add_argument("--seats", type=int, choices=SEAT_COUNTS, default=4)
    parser.add_argument("--moves", type=int, default=15_000, help="the expert's, for each row")
    parser.add_argument("--seed", type=int, default=3001)
    args = parser.parse_args()
    print("| Game | House rule | Matches | Won | Even share | Points |\n" + "|---" * 6 + "|")
    for game in [args.game] if args.game else Game:
        for name, rules in tables(game, args.seats):
            print(row(name, rules, args.seed, args.moves), flush=True)


main()
