"""Trains one table shape's network."""

import pickle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trickhall.bots import ledger as at
from trickhall.bots.features import ROW_COUNT
from trickhall.bots.network import Network
from trickhall.bots.shapes import POINT_UNITS, shape_name
from trickhall.rules import Game, Rules

from . import world
from .learning import Optimiser, next_deals, output_gradients, start_matches
from .self_play import Decisions, Ints, play_out, seed_compiled_code

FIRST_WIDTH, SECOND_WIDTH = 160, 48
BATCH_DEALS = 128
BATCHES_PER_CHECKPOINT = 2000
LEARNING_RATE = 1.0e-3
FIRST_ENTROPY, LAST_ENTROPY = 0.12, 0.015
EXPLORATION = 0.02
"""How often a move is drawn at random, so that the critic learns what bad moves cost too."""
WIN_WORTH = 6.0
"""What winning the match is worth, in the units of `POINT_UNITS`."""


class Course(NamedTuple):
    """What to train, for how many deals, and which course's network to start from."""

    rules: Rules
    deals: int
    parent: "Course | None" = None

    @property
    def name(self) -> str:
        own = f"{shape_name(self.rules)}-{self.deals}"
        return f"{self.parent.name}+{own}" if self.parent else own


class Progress(NamedTuple):
    batches: int
    optimiser: Optimiser
    worlds: Ints


def new_worlds(rules: Rules, count: int) -> Ints:
    worlds = np.zeros((count, world.SIZE), np.int64)
    worlds[:, at.IS_DEBERC] = rules.game is Game.DEBERC
    worlds[:, at.SEATS], worlds[:, at.SIDES] = rules.seats, rules.sides
    start_matches(worlds)
    return worlds


def new_network(seed: int) -> Network:
    random = np.random.default_rng(seed)

    def normal(spread: float, *shape: int) -> np.ndarray:
        return random.normal(0, spread, shape).astype(np.float32)

    return Network(
        rows=normal(0.03, ROW_COUNT, FIRST_WIDTH),
        dense=normal((2 / FIRST_WIDTH) ** 0.5, FIRST_WIDTH, SECOND_WIDTH),
        dense_bias=np.zeros(SECOND_WIDTH, np.float32),
        heads=normal(0.03, SECOND_WIDTH, 3),
    )


def train(course: Course, seed: int, folder: Path) -> Optimiser:
    """Goes on from any checkpoint in the folder, with the result of an unbroken run."""
    rules, total = course.rules, course.deals // BATCH_DEALS
    checkpoint = folder / f"seed{seed}+{course.name}.pickle"
    done, optimiser, worlds = (
        pickle.loads(checkpoint.read_bytes())
        if checkpoint.exists()
        else _begin(course, seed, folder)
    )
    network = optimiser.network
    made = Decisions.for_deals(BATCH_DEALS, network)
    # A network that starts from another's has explored already.
    first_entropy = FIRST_ENTROPY if course.parent is None else 0.5 * FIRST_ENTROPY
    while done < total:
        seed_compiled_code(hash((seed, done + 1)) % 2**32)
        for batch in range(done, done := min(done + BATCHES_PER_CHECKPOINT, total)):
            play_out(worlds, network, made, 1.0, EXPLORATION)
            rewards = next_deals(worlds, POINT_UNITS[rules.game], WIN_WORTH)
            entropy = first_entropy * (LAST_ENTROPY / first_entropy) ** (batch / total)
            rate = LEARNING_RATE * min((batch + 1) / 50, 1 - batch / total)
            optimiser.step(made, output_gradients(made, rewards, entropy), rate)
        unfinished = checkpoint.with_suffix(".part")
        unfinished.write_bytes(pickle.dumps(Progress(done, optimiser, worlds)))
        unfinished.replace(checkpoint)
        print(f"{shape_name(rules)}: {done * BATCH_DEALS:,} of {course.deals:,} deals", flush=True)
    return optimiser


def _begin(course: Course, seed: int, folder: Path) -> Progress:
    network = train(course.parent, seed, folder).network if course.parent else new_network(seed)
    seed_compiled_code(seed)
    return Progress(0, Optimiser(network), new_worlds(course.rules, BATCH_DEALS))
