"""Deberc's legal cards, trick winners, runs and scores, as functions that numba can compile."""

from collections.abc import Sequence

from ..cards import KING, QUEEN
from ..kernels import (
    ACE_TEN_ORDER,
    JACK_NINE_ORDER,
    NO_SUIT,
    SEVENS,
    count_cards,
    highest_card,
    suit_mask,
)

# Card points by rank, from seven to ace.
PLAIN_POINTS = (0, 0, 0, 10, 2, 3, 4, 11)
TRUMP_POINTS = (0, 0, 14, 10, 20, 3, 4, 11)

TIERCE, POLTINNIK, BELLA, LAST_TRICK = 20, 50, 20, 10
SKI_PENALTY, BIDE_PENALTY, FREE_BIDES = 50, 100, 2
MADE, BIDE, HANGING = range(3)
# The choices of `bide_penalty`, in their order.
FROM_THIRD, EVERY_THIRD, NO_PENALTY = range(3)

FIRST_CARDS = 6
TAKING_ALL_SCALE = 1.5
"""About how much further the totals scatter when the winner takes all."""

_RUN_STARTS = 0x3F3F3F3F  # No run starts at a king or an ace.


def draw_size(seats: int) -> int:
    return 2 if seats == 4 else 3


# Tricks


def deberc_legal_cards(hand: int, trick: int, led: int, trump: int, always_overtrump: bool) -> int:
    if led == NO_SUIT:
        return hand
    if led != trump and hand & suit_mask(led):
        return hand & suit_mask(led)
    trumps = hand & suit_mask(trump)
    if not trumps:
        return hand
    if led == trump or always_overtrump:
        higher = trumps & trumps_above(trick, trump)
        if higher:
            return higher
    return trumps


def trumps_above(trick: int, trump: int) -> int:
    """Every trump that beats all the trumps in the trick."""
    above = 0
    for rank in JACK_NINE_ORDER:
        bit = 1 << (trump * 8 + rank)
        if trick & bit:
            break
        above |= bit
    return above


def deberc_winning_card(trick: int, led: int, trump: int) -> int:
    if trick & suit_mask(trump):
        return highest_card(trick, trump, JACK_NINE_ORDER)
    return highest_card(trick, led, ACE_TEN_ORDER)


def card_points(cards: int, trump: int) -> int:
    points = 0
    for suit in range(4):
        holding = cards >> suit * 8 & 0xFF
        by_rank = TRUMP_POINTS if suit == trump else PLAIN_POINTS
        rank = 0
        while holding >> rank:
            points += (holding >> rank & 1) * by_rank[rank]
            rank += 1
    return points


# Runs and bella


def first_run(hand: int) -> int:
    """The cards of the hand's lowest run, at its full length; 0 if it has none."""
    starts = hand & hand >> 1 & hand >> 2 & _RUN_STARTS
    run = 0
    card = starts & -starts
    while card:
        run |= card
        card = card << 1 & hand & ~SEVENS
    return run


def run_value(run: int) -> int:
    return TIERCE if count_cards(run) == 3 else POLTINNIK


def run_top(run: int) -> int:
    card = 0
    while run >> card + 1:
        card += 1
    return card


def run_strength(run: int, trump: int) -> int:
    """Orders runs by kind, then top rank, then trump over plain. It is 0 for no run."""
    if not run:
        return 0
    top = run_top(run)
    return (run_value(run) * 8 + (top & 7)) * 2 + (1 if top >> 3 == trump else 0)


def best_run(hand: int, trump: int) -> int:
    best = 0
    run = first_run(hand)
    while run:
        if run_strength(run, trump) > run_strength(best, trump):
            best = run
        hand ^= run
        run = first_run(hand)
    return best


def run_points(hand: int) -> int:
    """What all the runs of a hand are worth together."""
    points = 0
    run = first_run(hand)
    while run:
        points += run_value(run)
        hand ^= run
        run = first_run(hand)
    return points


def deberc_run(hand: int, trump: int) -> int:
    """The seven or eight trumps in a row that win the match; 0 if the hand has none."""
    run = first_run(hand & suit_mask(trump))
    return run if count_cards(run) >= 7 else 0


def bella_cards(hand: int, trump: int) -> int:
    """The trump king and queen if the hand holds both, else 0."""
    pair = (1 << KING | 1 << QUEEN) << trump * 8
    return pair if hand & pair == pair else 0


# The result of a deal. `points` holds the deal points of each side.


def deal_points(taken: int, trump: int, last_trick: bool, runs: int, bella: bool) -> int:
    """A side's deal points, from the cards of its tricks. Runs need a trick; bella does not."""
    points = card_points(taken, trump)
    if last_trick:
        points += LAST_TRICK
    if taken:
        points += runs
    if bella:
        points += BELLA
    return points


def best_other(points: Sequence[int], side: int) -> int:
    best = 0
    for other in range(len(points)):
        if other != side:
            best = max(best, points[other])
    return best


def deal_outcome(points: Sequence[int], declarer: int) -> int:
    rival = best_other(points, declarer)
    if points[declarer] == rival:
        return HANGING
    return MADE if points[declarer] > rival else BIDE


def bide_share(points: Sequence[int], side: int, declarer: int, eldest: int) -> int:
    """What a side gets of a failed declarer's points. Odd points go to the earliest sides."""
    best = best_other(points, declarer)
    if points[side] != best:
        return 0
    sharers = earlier = 0
    for offset in range(len(points)):
        other = (eldest + offset) % len(points)
        if other == side:
            earlier = sharers
        if points[other] == best:
            sharers += 1
    return points[declarer] // sharers + (1 if earlier < points[declarer] % sharers else 0)


def pot_share(points: Sequence[int], side: int, pot: int) -> int:
    return pot if points[side] > best_other(points, side) else 0


def strikes(bides: int, bide_penalty: int) -> int:
    """How many of a side's bides count towards a penalty. At `FREE_BIDES`, the next one costs."""
    if bide_penalty == EVERY_THIRD:
        return bides % (FREE_BIDES + 1)
    return min(bides, FREE_BIDES) if bide_penalty == FROM_THIRD else 0


def deberc_score(
    points: Sequence[int],
    side: int,
    declarer: int,
    eldest: int,
    pot: int,
    bides: int,
    ski: bool,
    winner_takes_all: bool = False,
    ski_penalty: int = SKI_PENALTY,
    bide_penalty: int = FROM_THIRD,
) -> int:
    """A side's change of total. `declarer` and `eldest` are sides; `bides` is its count so far."""
    outcome = deal_outcome(points, declarer)
    score = points[side]
    if outcome == MADE and winner_takes_all:
        score = sum(points) if side == declarer else 0
    elif side == declarer and outcome != MADE:
        costs = outcome == BIDE and strikes(bides, bide_penalty) == FREE_BIDES
        score = -BIDE_PENALTY if costs else 0
    elif outcome == BIDE:
        score += bide_share(points, side, declarer, eldest)
    return score + pot_share(points, side, pot) - (ski_penalty if ski else 0)


def next_pot(points: Sequence[int], declarer: int, pot: int) -> int:
    left = pot
    for side in range(len(points)):
        left -= pot_share(points, side, pot)
    return left + (points[declarer] if deal_outcome(points, declarer) == HANGING else 0)


def deberc_is_over(totals: Sequence[int], target: int) -> bool:
    """Whether the sides' totals after a scored deal end the match."""
    if target == 0:
        return True
    leaders = 0
    highest = max(totals)
    for total in totals:
        if total == highest:
            leaders += 1
    return highest >= target and leaders == 1
