"""Trains the bots' networks by self-play, and writes their weights into the package."""

import argparse
import json
from pathlib import Path

from threadpoolctl import threadpool_limits

from trickhall.bots.network import Network
from trickhall.bots.shapes import shape_name
from trickhall.rules import Game, Rules

from .calibration import measure_errors
from .trainer import Course, train

ROOT = Path(__file__).parent.parent

_TRICK_CALL = Course(Rules(Game.TRICK_CALL, 4), 18_000_000)
_DEBERC = Course(Rules(Game.DEBERC, 3), 4_000_000)
_DEBERC_TWO = Course(Rules(Game.DEBERC, 2), 4_500_000, _DEBERC)
_DEBERC_PARTNERS = Course(Rules(Game.DEBERC, 4), 2_500_000, _DEBERC)

COURSES = (
    _TRICK_CALL,
    Course(Rules(Game.TRICK_CALL, 3), 1_000_000, _TRICK_CALL),
    Course(Rules(Game.TRICK_CALL, 2), 1_000_000, _TRICK_CALL),
    _DEBERC,
    _DEBERC_TWO,
    # Helping a partner goes against what the three-seat network knows, so it takes a second pass.
    Course(_DEBERC_PARTNERS.rules, 4_000_000, _DEBERC_PARTNERS),
    Course(Rules(Game.DEBERC, 4, partners=False), 600_000, _DEBERC),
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
        network = train(courses[name], args.seed, args.checkpoints).trimmed_network()
        with (args.weights / f"{name}.npz").open("wb") as file:
            network.save(file)
        with (args.weights / f"{name}.npz").open("rb") as file:
            shipped = Network.load(file)
        _record_errors(args.weights, name, measure_errors(courses[name].rules, shipped, args.seed))


def _record_errors(folder: Path, name: str, measured: dict[str, list[float]]) -> None:
    path = folder / "errors.json"
    errors = (json.loads(path.read_bytes()) if path.exists() else {}) | {name: measured}
    lines = [f'  "{shape}": {json.dumps(errors[shape])}' for shape in sorted(errors)]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


main()
