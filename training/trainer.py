"""Trains one table shape's network, or a variant of it."""

import pickle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trickhall.bots.appraisal import FEATURES
from trickhall.bots.network import Network
from trickhall.bots.search.batch import Ints, seed_compiled_code
from trickhall.bots.shapes import network_name, point_unit
from trickhall.games.interface import Course
from trickhall.rules import Game, Rules

from .learning import Optimiser, next_deals, output_gradients
from .self_play import decisions_for, play_out
from .tables import blank_worlds, new_worlds, rules_for

FIRST_WIDTH, SECOND_WIDTH = 160, 48
BATCH_DEALS = 128
BATCHES_PER_CHECKPOINT = 2000
LEARNING_RATE, VARIANT_LEARNING_RATE = 1.0e-3, 0.6e-3
FIRST_ENTROPY, LAST_ENTROPY = 0.12, 0.015
EXPLORATION = 0.02
"""How often a move is drawn at random, so that the critic learns what bad moves cost too."""
WIN_WORTH = 6.0
"""What winning the match is worth, in the units of a network's output."""


class Progress(NamedTuple):
    batches: int
    optimiser: Optimiser
    worlds: Ints


def new_network(row_count: int, seed: int) -> Network:
    random = np.random.default_rng(seed)

    def normal(spread: float, *shape: int) -> np.ndarray:
        return random.normal(0, spread, shape).astype(np.float32)

    return Network(
        rows=normal(0.03, row_count, FIRST_WIDTH),
        dense=normal((2 / FIRST_WIDTH) ** 0.5, FIRST_WIDTH, SECOND_WIDTH),
        dense_bias=np.zeros(SECOND_WIDTH, np.float32),
        heads=normal(0.03, SECOND_WIDTH, 3),
    )


def train(game: Game, course: Course, seed: int, folder: Path) -> Optimiser:
    """Goes on from any checkpoint in the folder, with the result of an unbroken run."""
    if course.parent:
        # A network that starts from another's has explored already.
        network, entropy = train(game, course.parent, seed, folder).network, 0.5 * FIRST_ENTROPY
    else:
        network, entropy = new_network(FEATURES[game].USUAL_ROW_COUNT, seed), FIRST_ENTROPY
    drawn = rules_for(game, course.seats, course.sides)
    checkpoint = folder / f"seed{seed}+{game}+{_name(course)}.pickle"
    return _learn(Optimiser(network), drawn, course.deals, LEARNING_RATE, entropy, seed, checkpoint)


def train_variant(usual: Network, drawn: list[Rules], deals: int, seed: int) -> Optimiser:
    """It keeps the usual network's rows, and learns the added ones and the later layers."""
    fixed = len(usual.rows)
    added = np.zeros((FEATURES[drawn[0].game].ROW_COUNT - fixed, FIRST_WIDTH), np.float32)
    network = Network(added, *map(np.copy, usual[1:])).on_top_of(usual)
    optimiser = Optimiser(network, fixed)
    return _learn(optimiser, drawn, deals, VARIANT_LEARNING_RATE, 2 * LAST_ENTROPY, seed)


def _name(course: Course) -> str:
    own = f"{course.seats}-{course.sides}-{course.deals}"
    return f"{_name(course.parent)}+{own}" if course.parent else own


def _learn(
    optimiser: Optimiser,
    drawn: list[Rules],
    deals: int,
    first_rate: float,
    first_entropy: float,
    seed: int,
    checkpoint: Path | None = None,
) -> Optimiser:
    tables, unit, total = blank_worlds(drawn), point_unit(drawn[0]), deals // BATCH_DEALS
    seed_compiled_code(seed)
    done, worlds = 0, new_worlds(tables, BATCH_DEALS)
    if checkpoint and checkpoint.exists():
        done, optimiser, worlds = pickle.loads(checkpoint.read_bytes())
    made = decisions_for(BATCH_DEALS, optimiser.network)
    while done < total:
        seed_compiled_code(hash((seed, done + 1)) % 2**32)
        for batch in range(done, done := min(done + BATCHES_PER_CHECKPOINT, total)):
            play_out(worlds, optimiser.network, made, 1.0, EXPLORATION)
            rewards = next_deals(worlds, tables, unit, WIN_WORTH)
            entropy = first_entropy * (LAST_ENTROPY / first_entropy) ** (batch / total)
            rate = first_rate * min((batch + 1) / 50, 1 - batch / total)
            optimiser.step(made, output_gradients(made, rewards, entropy), rate)
        if checkpoint:
            unfinished = checkpoint.with_suffix(".part")
            unfinished.write_bytes(pickle.dumps(Progress(done, optimiser, worlds)))
            unfinished.replace(checkpoint)
        print(f"{network_name(drawn[0])}: {done * BATCH_DEALS:,} of {deals:,} deals", flush=True)
    return optimiser
