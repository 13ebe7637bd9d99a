"""Plays a level against OpenSpiel's ISMCTSBot on every other side."""

import argparse

from trickhall.bots import Level
from trickhall.bots.arena import level_player
from trickhall.cli.arena import add_contest_arguments, contest
from trickhall.cli.table_options import chosen_rules
from trickhall.rules import Game

from .opponent import AIMS, ismcts_player

# UCT's constant, in points.
EXPLORATION = {Game.TRICK_CALL: 5.0, Game.DEBERC: 100.0}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.openspiel", description=__doc__)
    parser.add_argument("--level", type=Level, choices=Level, default=Level.EXPERT)
    parser.add_argument("--exploration", type=float, help="UCT's constant, in points")
    parser.add_argument("--aim", choices=AIMS, default="lead", help="what ISMCTSBot plays for")
    add_contest_arguments(parser)
    args = parser.parse_args()
    exploration = args.exploration or EXPLORATION[chosen_rules(args).game]
    opponent = ismcts_player(args.aim, exploration, args.seed)
    contest(args, (args.level, level_player(args.level, args.seed)), ("ISMCTSBot", opponent))


main()
