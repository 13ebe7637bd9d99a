"""Actor-critic learning from one batch of deals.

The critic values every move, from no more than the mover knows. Its Retrace returns take out the
noise of the seat's own later choices, and the policy gradient covers all the moves of a decision,
with the critic standing in for those not tried.
"""

import numpy as np

from trickhall.bots.network import POINTS, PREFERENCE, STAKES, Floats, Network
from trickhall.bots.search.batch import Decisions, Ints
from trickhall.bots.search.compiling import compiled
from trickhall.bots.search.games import deal, settle, win_chance
from trickhall.games import slate as at
from trickhall.games.world import points_lead

TRACE = 0.85
CRITIC_WEIGHT = 0.7
ROW_RATE = 3.0
"""How much faster than the rest the first layer learns, as each row is picked only now and then."""
FAINT = 0.04
"""A gradient that is small beside the luck in any one deal's."""


@compiled
def start_matches(worlds: Ints, tables: Ints) -> None:
    """Each world begins at one of the tables, which are worlds before their first deal."""
    for index in range(len(worlds)):
        world, table = worlds[index], tables[np.random.randint(0, len(tables))]
        for field in range(len(world)):
            world[field] = table[field]
        world[at.DEALER] = np.random.randint(0, world[at.SEATS])
        deal(world)


@compiled
def next_deals(worlds: Ints, tables: Ints, point_unit: float, win_worth: float) -> Floats:
    """Settles each world and deals again. Returns the rewards, by world, seat and output."""
    rewards = np.zeros((len(worlds), 4, 3), np.float32)
    for index in range(len(worlds)):
        world = worlds[index]
        seats, sides, earned = world[at.SEATS], world[at.SIDES], rewards[index]
        for seat in range(seats):
            earned[seat, STAKES] = -win_worth * win_chance(world, seat % sides, False)
        ended = settle(world)
        for seat in range(seats):
            earned[seat, STAKES] += win_worth * win_chance(world, seat % sides, ended)
            earned[seat, POINTS] = points_lead(world, seat % sides) / point_unit
        if ended:
            start_matches(worlds[index : index + 1], tables)
        else:
            deal(world)
    return rewards


@compiled
def output_gradients(made: Decisions, returns: Floats, entropy: float) -> Floats:
    """Works back from the rewards, which it overwrites with each seat's returns."""
    outputs, policy = made.outputs, made.policy
    gradients = np.zeros((made.first_move[made.count[0]], 3), np.float32)
    for decision in range(made.count[0] - 1, -1, -1):
        first, end = made.first_move[decision], made.first_move[decision + 1]
        chosen, likelihood = made.chosen[decision], made.likelihood[decision]
        carried = returns[made.world[decision], made.seat[decision]]
        surprise = 0.0
        for output in (POINTS, STAKES):
            error = carried[output] - outputs[chosen, output]
            surprise += error
            gradients[chosen, output] = -CRITIC_WEIGHT * error
            carried[output] = TRACE * min(1.0, policy[chosen] / likelihood) * error
            for move in range(first, end):
                carried[output] += policy[move] * outputs[move, output]
        mean = 0.0
        for move in range(first, end):
            worth = outputs[move, POINTS] + outputs[move, STAKES] - entropy * np.log(policy[move])
            gradients[move, PREFERENCE] = worth + (surprise / likelihood if move == chosen else 0)
            mean += policy[move] * gradients[move, PREFERENCE]
        for move in range(first, end):
            gradients[move, PREFERENCE] = policy[move] * (mean - gradients[move, PREFERENCE])
    return gradients


class Optimiser:
    """Backpropagation and Adam. It leaves the first `fixed_rows` of the first layer as they are."""

    def __init__(self, network: Network, fixed_rows: int = 0) -> None:
        self.network, self.fixed_rows = network, fixed_rows
        self.means = Network(*map(np.zeros_like, network))
        self.squares = Network(*map(np.zeros_like, network))
        self._row_gradients = np.zeros_like(network.rows)

    def trimmed_network(self) -> Network:
        """What it has trained, with zeros, which take no room in a file, for rows never picked."""
        picked = self.squares.rows.any(axis=1, keepdims=True)
        return self.network._replace(rows=(self.network.rows * picked)[self.fixed_rows :])

    def step(self, made: Decisions, at_outputs: Floats, rate: float) -> None:
        network, moves = self.network, _thin_out(made, at_outputs)
        first, second = made.first[: len(moves)], made.second[: len(moves)]
        at_outputs = at_outputs[moves]
        at_second = at_outputs @ network.heads.T
        at_second *= second > 0
        at_first = at_second @ network.dense.T
        _spread_to_rows(made, moves, at_first, self._row_gradients, self.fixed_rows)
        gradients = Network(
            self._row_gradients, first.T @ at_second, at_second.sum(axis=0), second.T @ at_outputs
        )
        for arrays in zip(network, gradients, self.means, self.squares, strict=True):
            pace, start = (ROW_RATE, self.fixed_rows) if arrays[0] is network.rows else (1.0, 0)
            _adam(*(np.atleast_2d(array)[start:] for array in arrays), rate * pace)


@compiled
def _thin_out(made: Decisions, at_outputs: Floats) -> Ints:
    """The moves worth learning from, whose layers it packs at the front of `made`.

    Most have a faint gradient. Keeping a few of those, scaled up, leaves the mean as it was.
    """
    moves, count = np.empty(len(at_outputs), np.int64), 0
    for move in range(len(at_outputs)):
        size = abs(at_outputs[move, PREFERENCE]) + abs(at_outputs[move, POINTS])
        if size < FAINT:
            if np.random.random() * FAINT >= size:
                continue
            for output in range(3):
                at_outputs[move, output] *= FAINT / size
        for layer in (made.first, made.second):
            source, target = layer[move], layer[count]
            for unit in range(len(source)):
                target[unit] = source[unit]
        moves[count], count = move, count + 1
    return moves[:count]


@compiled
def _spread_to_rows(
    made: Decisions, moves: Ints, at_first: Floats, gradients: Floats, fixed: int
) -> None:
    position, index = np.empty(gradients.shape[1], np.float32), 0
    for decision in range(made.count[0]):
        position[:] = 0
        while index < len(moves) and moves[index] < made.first_move[decision + 1]:
            gradient, first = at_first[index], made.first[index]
            for unit in range(len(position)):
                gradient[unit] *= np.float32(first[unit] > 0)
                position[unit] += gradient[unit]
            _add_to_rows(gradients, made.move_rows[moves[index]], gradient, fixed)
            index += 1
        _add_to_rows(gradients, made.position_rows[decision], position, fixed)


@compiled
def _add_to_rows(gradients: Floats, rows: Ints, gradient: Floats, fixed: int) -> None:
    for index in range(1, rows[0] + 1):
        row = rows[index]
        if row >= fixed:
            for unit in range(len(gradient)):
                gradients[row, unit] += gradient[unit]


@compiled
def _adam(weights: Floats, gradients: Floats, means: Floats, squares: Floats, rate: float) -> None:
    """Clears the gradients, and skips the rows that have none."""
    single = np.float32
    for row in range(len(weights)):
        size = single(0)
        for unit in range(weights.shape[1]):
            size += abs(gradients[row, unit])
        if size == 0:
            continue
        for unit in range(weights.shape[1]):
            gradient = gradients[row, unit]
            gradients[row, unit] = 0
            mean = means[row, unit] = single(0.9) * means[row, unit] + single(0.1) * gradient
            square = single(0.995) * squares[row, unit] + single(0.005) * gradient * gradient
            squares[row, unit] = square
            # The constant keeps the rows that are seldom picked from leaping on one deal's luck.
            weights[row, unit] -= single(rate) * mean / (np.sqrt(square) + single(0.02))
