"""Trains the bots' networks by self-play, and writes their weights into the package."""

import argparse
import json
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from trickhall.bots.network import Network
from trickhall.bots.shapes import EXPERTS, network_name
from trickhall.games.interface import Course
from trickhall.rules import Rules

from .calibration import measure_errors
from .tables import rules_for
from .trainer import train, train_variant

ROOT = Path(__file__).parent.parent
VARIANT_EFFORT = 0.4
"""The share of the usual number of positions on which a variant's errors are measured."""


def main() -> None:
    networks = {
        network_name(drawn[0]): (course, drawn)
        for game, expert in EXPERTS.items()
        for course in expert.COURSES
        for variant in (None, *expert.VARIANT_DEALS)
        if (drawn := rules_for(game, course.seats, course.sides, variant))
    }
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    shapes = [name for name in networks if "-" not in name]
    parser.add_argument("names", nargs="*", metavar="SHAPE", help=", ".join(shapes))
    parser.add_argument("--variants", action="store_true", help="keep the usual networks")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--checkpoints", type=Path, default=ROOT / "build/training")
    parser.add_argument("--weights", type=Path, default=ROOT / "src/trickhall/bots/weights")
    args = parser.parse_args()
    if unknown := set(args.names) - set(shapes):
        parser.error(f"there is no shape {unknown.pop()!r}")

    # The matrices are too small for a second thread to earn its keep.
    threadpool_limits(1)
    args.checkpoints.mkdir(parents=True, exist_ok=True)
    for name, (course, drawn) in networks.items():
        shape, _, variant = name.partition("-")
        if shape in (args.names or shapes):
            if variant:
                _make_variant(args, shape, variant, drawn)
            elif not args.variants:
                _make_usual(args, shape, course, drawn)


def _make_usual(args: argparse.Namespace, shape: str, course: Course, drawn: list[Rules]) -> None:
    trained = train(drawn[0].game, course, args.seed, args.checkpoints).trimmed_network()
    shipped = _ship(args.weights / f"{shape}.npz", trained)
    _record(args.weights / "errors.json", shape, measure_errors(drawn, shipped, args.seed))


def _make_variant(args: argparse.Namespace, shape: str, variant: str, drawn: list[Rules]) -> None:
    usual, name = _load(args.weights / f"{shape}.npz"), f"{shape}-{variant}"
    deals = EXPERTS[drawn[0].game].VARIANT_DEALS[variant]
    trained = train_variant(usual, drawn, deals, args.seed).trimmed_network()
    shipped = _ship(args.weights / f"{name}.npz", trained).on_top_of(usual)
    errors = measure_errors(drawn, shipped, args.seed, VARIANT_EFFORT)
    _record(args.weights / "errors.json", name, errors)
    met = {f"{option.name}={value}" for rules in drawn for option, value in rules.unusual()}
    _record(args.weights / "taught.json", name, sorted(met))


def _ship(path: Path, network: Network) -> Network:
    """Gives it back as play will have it, rounded."""
    with path.open("wb") as file:
        network.save(file)
    return _load(path)


def _load(path: Path) -> Network:
    with path.open("rb") as file:
        return Network.load(file)


def _record(path: Path, name: str, value: Any) -> None:
    values = (json.loads(path.read_bytes()) if path.exists() else {}) | {name: value}
    lines = [f'  "{each}": {json.dumps(values[each])}' for each in sorted(values)]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


main()
