"""Measures how often each way of scoring the daily contest puts the better player ahead.

Bots of known strength play the same cards against the expert. Days and weeks are then drawn from
their results, with each player's deals drawn apart, as the contest draws them.

    python -m benchmarks.daily_scoring [--keep FOLDER]
"""

import argparse
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from trickhall.bots import Level
from trickhall.bots.arena import Player, level_player, plain_player
from trickhall.rules import Game, Match, Move, Rules

Numbers = NDArray[np.float64]

#: The table, the matches in a day, how many seeds are played, and the limits that are tried.
TABLES = {
    Game.TRICK_CALL: (Rules(Game.TRICK_CALL, 4), 2, 300, (2, 4, 6, 10)),
    Game.DEBERC: (Rules(Game.DEBERC, 2, target=0), 8, 1500, (25, 50, 100, 200)),
}
TRIES = 4
DAYS = 70_000


def careful_player(seed: int) -> Player:
    """Halfway between the expert and the normal bot."""
    chance, players = Random(seed), [level_player(x, seed) for x in (Level.EXPERT, Level.NORMAL)]

    def move(match: Match) -> Move:
        return chance.choice(players)(match)

    return move


def players() -> Iterator[tuple[str, Player]]:
    yield "expert", level_player(Level.EXPERT, 0)
    # It shares nothing with the expert, so like a person it often differs without being wrong.
    yield "plain", plain_player
    for seed in range(TRIES):
        yield "careful", careful_player(seed)
        yield "normal", level_player(Level.NORMAL, seed)
        yield "easy", level_player(Level.EASY, seed)


def play(rules: Rules, seeds: int) -> Numbers:
    """Every seat's points, by player, seed and deal."""
    expert, results = level_player(Level.EXPERT, 0), []
    for _, player in players():
        results.append(sheets := [])
        for number in range(seeds):
            match = Match(rules, sha256(f"daily {number}".encode()).digest())
            while (seat := match.turn) is not None:
                match.play((expert if seat else player)(match))
            lines = [[score.change for score in line.seats] for line in match.state.sheet]
            sheets.append(lines if rules.game is Game.TRICK_CALL else lines[-1:])
    return np.array(results, dtype=float)


def methods(limits: tuple[int, ...]) -> dict[str, Callable[[Numbers, Numbers], Numbers]]:
    """Each scores a player's results, given the others' on the same cards, the expert's first."""
    found: dict[str, Callable[[Numbers, Numbers], Numbers]] = {
        "points alone": lambda own, _: own,
        "less the expert's": lambda own, others: own - others[0],
        "less the mean": lambda own, others: own - others.mean(0),
        "matchpoints": lambda own, others: np.sign(own - others).mean(0),
    }
    for most in limits:
        found[f"less the mean, up to {most}"] = lambda own, others, most=most: np.clip(
            own - others.mean(0), -most, most
        )
        found[f"less each, up to {most}"] = lambda own, others, most=most: np.clip(
            own - others, -most, most
        ).mean(0)
    return found


def days(scores: Numbers, matches: int, chance: np.random.Generator) -> Numbers:
    """From scores by try, seed and deal."""
    tries, seeds, deals = scores.shape
    shape = (DAYS, matches, deals)
    drawn = scores[
        chance.integers(tries, size=shape), chance.integers(seeds, size=shape), range(deals)
    ]
    return drawn.sum((1, 2))


def ahead(better: Numbers, worse: Numbers) -> float:
    return float(50 + 50 * np.sign(better - worse).mean())


def best_of_week(scores: Numbers, counted: int) -> Numbers:
    return np.sort(scores.reshape(-1, 7))[:, -counted:].sum(1)


def report(game: Game, sheets: Numbers) -> None:
    _, matches, _, limits = TABLES[game]
    names = np.array([name for name, _ in players()])
    own = sheets[..., 0]
    lead = own - sheets[..., 1:].mean(-1)
    strength = {name: lead[names == name].sum(-1).mean() for name in names[1:]}
    order = sorted(strength, key=strength.__getitem__, reverse=True)
    print(f"\n{game}: a match's mean lead is {lead[0].sum(-1).mean():.1f} for the expert,", end=" ")
    print(", ".join(f"{strength[name]:.1f} for {name}" for name in order))
    pairs = [*pairwise(name for name in order if name != "plain"), ("careful", "plain")]
    print("Percent ahead, the mean of", ", ".join(" over ".join(pair) for pair in pairs))
    print(f"{'':36}{'alone: day':>12}{'week':>6}{'field: day':>12}{'week':>6}{'best 5':>8}")
    for measure, results in (("own", own), ("lead", lead)):
        for title, method in methods(limits).items():
            figures = []
            for holders in (1, len(names)):
                scores = np.array([
                    method(each, np.delete(results, number, 0)[:holders])
                    for number, each in enumerate(results)
                ])  # fmt: skip
                chance = np.random.default_rng(0)
                drawn = {name: days(scores[names == name], matches, chance) for name in order}
                figures.append(np.mean([ahead(drawn[a], drawn[b]) for a, b in pairs]))
                for counted in (7,) if holders == 1 else (7, 5):
                    weeks = {name: best_of_week(drawn[name], counted) for name in order}
                    figures.append(np.mean([ahead(weeks[a], weeks[b]) for a, b in pairs]))
            row = "{:12.1f}{:6.1f}{:12.1f}{:6.1f}{:8.1f}".format(*figures)
            print(f"{measure + ', ' + title:36}{row}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the results for a next run")
    keep = parser.parse_args().keep
    for game, (rules, _, seeds, _) in TABLES.items():
        kept = keep and keep / f"{game}.npy"
        sheets = np.load(kept) if kept and kept.exists() else play(rules, seeds)
        if kept:
            np.save(kept, sheets)
        report(game, sheets)


if __name__ == "__main__":
    main()
