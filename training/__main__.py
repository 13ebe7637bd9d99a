"""Trains the bots' networks by self-play, and writes their weights into the package."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from trickhall.bots.shapes import shape_name
from trickhall.rules import Game, Rules

from .trainer import Course, train

ROOT = Path(__file__).parent.parent
TRICK_CALL_FOUR, DEBERC_THREE = Rules(Game.TRICK_CALL, 4), Rules(Game.DEBERC, 3)
DEBERC_PARTNERS = Rules(Game.DEBERC, 4)

COURSES = (
    Course(TRICK_CALL_FOUR, 5_000_000),
    Course(Rules(Game.TRICK_CALL, 3), 400_000, TRICK_CALL_FOUR),
    Course(Rules(Game.TRICK_CALL, 2), 400_000, TRICK_CALL_FOUR),
    Course(DEBERC_THREE, 2_000_000),
    Course(Rules(Game.DEBERC, 2), 1_600_000, DEBERC_THREE),
    Course(DEBERC_PARTNERS, 1_400_000, DEBERC_THREE),
    Course(Rules(Game.DEBERC, 4, partners=False), 300_000, DEBERC_PARTNERS),
)


def main() -> None:
    courses = {shape_name(course.rules): course for course in COURSES}
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SHAPE", help=", ".join(courses))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--checkpoints", type=Path, default=ROOT / "build/training")
    parser.add_argument("--weights", type=Path, default=ROOT / "src/trickhall/bots/weights")
    args = parser.parse_args()
    if unknown := set(args.names) - courses.keys():
        parser.error(f"there is no shape {unknown.pop()!r}")

    # The matrices are too small for a second thread to earn its keep.
    threadpool_limits(1)
    args.checkpoints.mkdir(parents=True, exist_ok=True)
    for name in args.names or courses:
        network = train(courses[name], args.seed, args.checkpoints)
        with (args.weights / f"{name}.npz").open("wb") as file:
            network.save(file)


main()
