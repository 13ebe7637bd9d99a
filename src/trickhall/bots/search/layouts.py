"""Deals the unseen cards in the ways that best explain what the other seats have done.

A layout's weight is the product of one likelihood for each seat. Weighing whole layouts would
leave nearly all the weight on a few, so the seats are settled one at a time: the layouts are drawn
again by one seat's likelihood, that hand is kept, and the rest are dealt afresh around it.
"""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import numpy as np

from trickhall.games import slate as at
from trickhall.games.world import HAND, MOST_MOVES, SIZE
from trickhall.rules import Cards, SeatView

from ..appraisal import SLATES
from ..network import PREFERENCE, Network
from ..shapes import network_name
from .batch import BATCH, Decisions, Ints, Reals, rate_afresh, seed_compiled_code
from .compiling import compiled
from .games import hand_as_dealt, hand_at, legal_moves, resample

CANDIDATES = 5
"""How many layouts are weighed for each one that is kept."""
_RULED_OUT = 1e-9
_HAND_BITS = 32


class Trust(NamedTuple):
    """How far the others are taken to play like the network."""

    temperature: float
    """What its preferences are divided by."""
    whim: float
    """The share of moves that are put down to chance."""


IN_PEOPLE = Trust(5.0, 0.1)
"""About what best predicts players who are not the network. No move rules a hand out unless the
rules do, and no one surprise outweighs the other moves."""


class Layouts(NamedTuple):
    worlds: Ints
    families: Ints
    """Those with the same number were drawn from one candidate, and so are not independent."""


class Inference:
    """With no `trust`, every layout that the rules allow is as likely as any other."""

    def __init__(
        self, view: SeatView, network: Network, made: Decisions, trust: Trust | None
    ) -> None:
        self._network, self._made, self._trust = network, made, trust
        steps = list(SLATES[view.rules.game].steps(view))
        self._worlds = np.zeros((len(steps), SIZE), np.int64)
        self._worlds[:, : at.SIZE] = [slate for slate, _ in steps]
        self._worlds[:, at.IN_VARIANT] = "-" in network_name(view.rules)
        self._moves = np.array([move for _, move in steps])
        self._now = self._worlds[-1]
        self._now[HAND + view.seat] = view.hand
        movers = self._worlds[:-1, at.TURN]
        seats = set(movers.tolist()) - {view.seat} if trust else set()
        self._steps = {seat: np.flatnonzero(movers == seat) for seat in sorted(seats)}
        self._known: dict[int, float] = {}

    def layouts(self, count: int, chance: Random) -> Layouts:
        seed_compiled_code(chance.getrandbits(32))
        families = np.arange(count * CANDIDATES if self._steps else count)
        worlds, settled = np.tile(self._now, (len(families), 1)), 0
        _deal_around(worlds, settled, self._now)
        # The seat that has told least goes last, where the others' hands leave it the least choice.
        seats = sorted(self._steps, key=lambda seat: -len(self._steps[seat]))
        for seat in seats:
            weights = np.cumsum(self._likelihoods(worlds, self._steps[seat]))
            wanted = count if seat == seats[-1] else len(worlds)
            marks = (np.arange(wanted) + chance.random()) * (weights[-1] / wanted)
            drawn = np.searchsorted(weights[:-1], marks)
            worlds, families, settled = worlds[drawn], families[drawn], settled | 1 << seat
            _deal_around(worlds, settled, self._now)
        return Layouts(worlds, families)

    def around(self, known: Mapping[int, Cards], count: int, chance: Random) -> Ints:
        """Layouts in which some seats hold given hands, and the rest is all chance."""
        seed_compiled_code(chance.getrandbits(32))
        worlds = np.tile(self._now, (count, 1))
        for seat, hand in known.items():
            worlds[:, HAND + seat] = hand
        _deal_around(worlds, sum(1 << seat for seat in known), self._now)
        return worlds

    def _likelihoods(self, worlds: Ints, steps: Ints) -> Reals:
        """Of one seat's steps. Late in a deal the same hands recur, and are rated only once."""
        cases = np.empty((len(worlds), len(steps)), np.int64)
        _list_cases(worlds, self._worlds, steps, cases)
        keys = cases.ravel().tolist()
        new = np.array(sorted(set(keys).difference(self._known)), np.int64)
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            self._known.update(zip(batch.tolist(), self._chances(batch).tolist(), strict=True))
        chances = np.fromiter(map(self._known.__getitem__, keys), np.float64, len(keys))
        likelihoods: Reals = chances.reshape(cases.shape).prod(axis=1)
        return likelihoods

    def _chances(self, cases: Ints) -> Reals:
        steps, chances = cases >> _HAND_BITS, np.ones(len(cases))
        worlds, moves = self._worlds[steps], self._moves[steps]
        _give_hands(worlds, cases & (1 << _HAND_BITS) - 1, moves, chances)
        rate_afresh(worlds, self._network, self._made)
        assert self._trust is not None
        _read_chances(self._made, moves, chances, *self._trust)
        return chances


@compiled
def _deal_around(worlds: Ints, settled: int, now: Ints) -> None:
    """Keeps the hands of the settled seats, by passing them off as shown while it deals."""
    for index in range(len(worlds)):
        world = worlds[index]
        for seat in range(4):
            if settled >> seat & 1:
                world[at.SHOWN + seat] |= world[HAND + seat]
        resample(world)
        for seat in range(4):
            world[at.SHOWN + seat] = now[at.SHOWN + seat]


@compiled
def _list_cases(worlds: Ints, earlier: Ints, steps: Ints, cases: Ints) -> None:
    """A case is a step, and the hand with which its seat took it."""
    for index in range(len(worlds)):
        world = worlds[index]
        as_dealt = hand_as_dealt(world, earlier[steps[0], at.TURN])
        for column in range(len(steps)):
            hand = hand_at(world, earlier[steps[column]], as_dealt)
            cases[index, column] = steps[column] << _HAND_BITS | hand


@compiled
def _give_hands(worlds: Ints, hands: Ints, moves: Ints, chances: Reals) -> None:
    """Ends the worlds in which the move was no choice, so that they are not rated."""
    legal = np.empty(MOST_MOVES, np.int64)
    for index in range(len(worlds)):
        world, count, is_legal = worlds[index], 0, hands[index] == 0
        if hands[index]:
            world[HAND + world[at.TURN]] = hands[index]
            count = legal_moves(world, legal)
        for place in range(count):
            is_legal |= legal[place] == moves[index]
        if not is_legal:
            chances[index] = _RULED_OUT
        if count < 2 or not is_legal:
            world[at.PHASE] = at.OVER


@compiled
def _read_chances(
    made: Decisions, moves: Ints, chances: Reals, temperature: float, whim: float
) -> None:
    for decision in range(made.count[0]):
        first, end = made.first_move[decision], made.first_move[decision + 1]
        index, own, total = made.world[decision], 0.0, 0.0
        for move in range(first, end):
            odds = np.exp(made.outputs[move, PREFERENCE] / temperature)
            total += odds
            if made.move[move] == moves[index]:
                own = odds
        chances[index] = (1 - whim) * own / total + whim / (end - first)
