"""Tries the legal moves on the same layouts, round by round, until one stands out.

A round depends only on the view, the seed and the rounds before it. So a search that is stopped
early is exactly a search of a smaller size.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from trickhall.games.mistakes import are_alike
from trickhall.games.slate import move_code
from trickhall.games.world import MOST_MOVES
from trickhall.rules import Game, Match, Move, Rules, SeatView

from ..appraisal import MISTAKES, SLATES, appraise, network_for
from ..estimate import Estimate
from ..shapes import network_name, point_unit
from .batch import BATCH, Decisions, Reals
from .layouts import IN_PEOPLE, Inference, Trust
from .playouts import outcomes

ROUND = 48
"""The layouts of one round."""
WIN_WORTH = 3.0
"""What winning the match is worth, in the units of a network's output."""
DOUBT = 0.5
"""By how many standard errors a move must beat the expert's to be preferred."""
DROP_AT, DROP_STUDIED_AT = 2.0, 4.0
"""A move is tried no more once it is this many standard errors from being worth a change."""
TRIFLE, RARITY = 0.01, 0.5
"""In units: a gain not worth looking for, and what one more layout might show that none has."""

HOPELESS_AT = 3.0
"""The master does not try a move that the network puts this many of its errors below the best."""

_POINTS, _WORTH = range(2)
_BLAS = ThreadpoolController()


class Gap(NamedTuple):
    mean: float
    error: float


class Search:
    """It tries all the legal moves, or else the given `moves`, of which the expert's is first.

    `studied` is one whose loss matters even if it is not the best, as in a review.
    """

    def __init__(
        self,
        view: SeatView,
        seed: int,
        moves: Sequence[Move] = (),
        studied: Move | None = None,
        trust: Trust | None = IN_PEOPLE,
    ) -> None:
        self._view, self._unit = view, point_unit(view.rules)
        self._network = network_for(network_name(view.rules))
        self._made = Decisions.with_room(BATCH, BATCH * MOST_MOVES, self._network)
        self._inference = Inference(view, self._network, self._made, trust)
        slate, game = SLATES[view.rules.game].slate_of(view), MISTAKES[view.rules.game]
        self._chance = Random(f"{seed} {view.hand} {slate}")
        self._ranked = ranked = moves or [estimate.move for estimate in appraise(view)]
        # Cards that no other stands between are tried once, as the one that the expert prefers.
        self._tried_as = {
            move: next(
                other
                for other in ranked
                if other == move
                or (
                    are_alike(slate, view.hand, move, other)
                    and game.points_of(slate, move.value) == game.points_of(slate, other.value)
                )
            )
            for move in ranked
        }
        self._studied = studied and self._tried_as[studied]
        self._open = list(dict.fromkeys(self._tried_as.values()))
        self._blunders = {
            move for move in self._open[1:] if game.is_blunder(slate, view.hand, move, view.legal)
        }
        self._results = {move: np.empty((0, 2)) for move in self._open}
        self._families = np.empty(0, np.int64)
        self.best = ranked[0]
        self.rounds = 0

    @property
    def is_settled(self) -> bool:
        return len(self._open) == 1

    def run(self, size: int, has_time: Callable[[], bool] = lambda: True) -> "Search":
        """Up to `size` rounds, and at least one."""
        self.try_once()
        while self.rounds < size and not self.is_settled and has_time():
            self.try_once()
        return self

    def try_once(self, narrowing: bool = True) -> None:
        side, codes = self._view.seat % self._view.rules.sides, list(map(move_code, self._open))
        # The matrices are too small for a second thread to earn its keep.
        with _BLAS.limit(limits=1):
            worlds, families = self._inference.layouts(ROUND, self._chance)
            results = outcomes(worlds, codes, side, self._network, self._made)
        results[..., _WORTH] *= WIN_WORTH * self._unit
        results[..., _WORTH] += results[..., _POINTS]
        for move, result in zip(self._open, results, strict=True):
            self._results[move] = np.concatenate([self._results[move], result])
        families += 1 + self._families.max(initial=-1)
        self._families, self.rounds = np.concatenate([self._families, families]), self.rounds + 1
        sound = [move for move in self._open if move not in self._blunders]
        best = max(sound, key=self._merit)
        self.best = next((move for move in sound if self._dominates(move, best)), best)
        if narrowing:
            self._open = [move for move in self._open if move == self.best or self._is_open(move)]

    def estimates(self) -> list[Estimate]:
        """Every move, the best first and then by value."""
        value, estimates = float(self.points(self.best).mean()), []
        for move in self._ranked:
            gap = self.gain(self.best, move)
            # The best move may give up a few of the deal's points for the sake of the match.
            loss = max(gap.mean, 0.0)
            estimates.append(Estimate(move, value - loss, loss, gap.error))
        return sorted(estimates, key=lambda each: (each.move != self.best, each.loss))

    def points(self, move: Move) -> Reals:
        """The side's lead in each layout on which the move was tried."""
        return self._results[self._tried_as[move]][:, _POINTS]

    def gain(self, move: Move, over: Move) -> Gap:
        """In points."""
        return self._gap(self._tried_as[move], self._tried_as[over], _POINTS)

    def _merit(self, move: Move) -> float:
        """Against the expert's favourite among the moves still open."""
        gap = self._gap(move, self._open[0], _WORTH)
        return gap.mean - DOUBT * gap.error

    def _dominates(self, move: Move, other: Move) -> bool:
        """A gain that is too small to measure still counts, if no layout has shown a loss."""
        gains = self._results[move][:, _WORTH] - self._results[other][:, _WORTH]
        return bool(gains.min() >= 0 and gains.any())

    def _is_open(self, move: Move) -> bool:
        gap = self._gap(self.best, move, _WORTH)
        if move == self._studied:
            is_slight = gap.mean + DROP_AT * gap.error < DROP_STUDIED_AT * TRIFLE * self._unit
            return not is_slight and (self.rounds < 2 or gap.mean < DROP_STUDIED_AT * gap.error)
        return move not in self._blunders and DROP_AT * gap.error - gap.mean > TRIFLE * self._unit

    def _gap(self, move: Move, other: Move, column: int) -> Gap:
        """On the layouts that both were tried on. The error is taken over families of them."""
        if move == other:
            return Gap(0.0, 0.0)
        count = min(len(self._results[move]), len(self._results[other]))
        gaps = self._results[move][:count, column] - self._results[other][:count, column]
        mean, families = float(gaps.mean()), self._families[:count]
        misses, sizes = np.bincount(families, gaps - mean), np.bincount(families)
        independent = count**2 / float(sizes @ sizes)
        variance = float(misses @ misses) / count**2 * independent / max(independent - 1, 1)
        return Gap(mean, sqrt(variance + (RARITY * self._unit / independent) ** 2))


def master_move(
    view: SeatView, seed: int, size: int, has_time: Callable[[], bool] = lambda: True
) -> Move:
    """Of the ways to play a card, it tries the expert's alone."""
    hopeful: dict[tuple[int, ...], Move] = {}
    for move, _, loss, error in appraise(view):
        if loss <= HOPELESS_AT * error:
            hopeful.setdefault(move[:2], move)
    search = Search(view, seed, list(hopeful.values()))
    if not search.is_settled:
        search.run(size, has_time)
    return search.best


def warm_up() -> None:
    """Compiles all that a search needs, or loads it from numba's cache."""
    match = Match(Rules(next(iter(Game))), b"")
    match.play(match.legal[0])
    assert match.turn is not None
    Search(match.view(match.turn), 0).run(1)
