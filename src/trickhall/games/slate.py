"""What the whole table knows of a deal, as one flat row of integers: a slate.

The networks see a position only through a slate and one hand. A seat's view is replayed into a
list, and self-play keeps the same row in an array, so whatever changes a slate keeps to what numba
can compile. Each game's own `slate` adds its fields.
"""

from collections.abc import MutableSequence
from functools import lru_cache
from typing import TypeAlias

from . import kernels
from .catalog import TERMS, Game, Rules
from .moves import Move, MoveKind
from .state import Deal, Phase, SeatView

Slate: TypeAlias = MutableSequence[int]

NONE = -1

ORDERS = (kernels.NATURAL_ORDER, kernels.ACE_TEN_ORDER, kernels.JACK_NINE_ORDER)

# The table. The two orders are places in ORDERS. IN_VARIANT is set for a network's variant.
GAME, SEATS, SIDES, DECK, PLAIN_ORDER, TRUMP_ORDER, IN_VARIANT = range(7)
# The match. TOTAL starts four fields, one for every side.
DEAL, DEALER, TOTAL = range(7, 10)
# The deal. GONE holds the cards known to be in no hand, and TRICK those of the open trick.
PHASE, TURN, HAND_SIZE, GONE, TRICKS_DONE, TRICK, TRICK_SIZE, TRUMP, LED, WINNING = range(14, 24)
# Four fields each, one for every seat. DENIED holds the cards that a seat has proved not to have,
# and SHOWN those it was seen to have.
WON, TAKEN, PLAYED, DENIED, SHOWN = range(24, 44, 4)
# The game's own fields, and then its house rules.
OWN, RULES = 44, 64
SIZE = RULES + max(len(terms.options) for terms in TERMS.values())

BIDDING, FIRST_ROUND = int(Phase.BIDDING), int(Phase.FIRST_ROUND)
SECOND_ROUND, SEVEN_OFFERED = int(Phase.SECOND_ROUND), int(Phase.SEVEN)
PLAY, OVER = int(Phase.PLAY), int(Phase.DEALING)

# A move is one integer: its kind, two flags, and its bid, suit or card.
VALUE, WITH_RUNS, WITH_BELLA, KIND = 31, 32, 64, 7 << 7
MAKE_BID, PASS, TAKE, NAME_TRUMP, SWAP, KEEP, CARD = (kind << 7 for kind in MoveKind)


def move_code(move: Move) -> int:
    return move.kind << 7 | move.bella * WITH_BELLA | move.runs * WITH_RUNS | move.value


def rule_field(name: str) -> int:
    """The field that holds a house rule, as `Rules.number` gives it."""
    games = ([option.name for option in terms.options] for terms in TERMS.values())
    return RULES + next(names.index(name) for names in games if name in names)


@lru_cache(maxsize=256)
def blank(
    rules: Rules, deck: int, plain_order: tuple[int, ...], trump_order: tuple[int, ...]
) -> tuple[int, ...]:
    slate = [0] * SIZE
    slate[GAME], slate[SEATS], slate[SIDES] = list(Game).index(rules.game), rules.seats, rules.sides
    slate[DECK] = deck
    slate[PLAIN_ORDER], slate[TRUMP_ORDER] = ORDERS.index(plain_order), ORDERS.index(trump_order)
    for option in rules.terms.options:
        slate[rule_field(option.name)] = rules.number(option.name)
    return tuple(slate)


def note_match(slate: Slate, view: SeatView) -> None:
    slate[DEAL], slate[DEALER] = view.deal.number, view.deal.dealer
    for side, total in enumerate(view.totals[: view.rules.sides]):
        slate[TOTAL + side] = total


def cards_played(deal: Deal) -> list[int]:
    return [*(card for trick in deal.tricks for card in trick.cards), *deal.trick]


def open_deal(slate: Slate, phase: int, hand_size: int, trump: int) -> None:
    for field in range(PHASE, OWN):
        slate[field] = 0
    slate[PHASE], slate[TURN], slate[HAND_SIZE] = phase, eldest(slate), hand_size
    slate[TRUMP], slate[LED], slate[WINNING] = trump, NONE, NONE


def eldest(slate: Slate) -> int:
    return (slate[DEALER] + 1) % slate[SEATS]


def pass_turn(slate: Slate) -> None:
    slate[TURN] = (slate[TURN] + 1) % slate[SEATS]


def rank_order(slate: Slate, suit: int) -> tuple[int, ...]:
    return ORDERS[slate[TRUMP_ORDER if suit == slate[TRUMP] else PLAIN_ORDER]]


def winning_card(slate: Slate, trick: int, led: int) -> int:
    suit = slate[TRUMP] if trick & kernels.suit_mask(slate[TRUMP]) else led
    return kernels.highest_card(trick, suit, rank_order(slate, suit))


def lay_card(slate: Slate, card: int) -> None:
    seat, played = slate[TURN], 1 << card
    if slate[LED] == NONE:
        slate[LED] = card >> 3
    elif slate[LED] != card >> 3:
        slate[DENIED + seat] |= kernels.suit_mask(slate[LED])
    slate[TRICK] |= played
    slate[GONE] |= played
    slate[PLAYED + seat] |= played
    slate[TRICK_SIZE] += 1
    if winning_card(slate, slate[TRICK], slate[LED]) == card:
        slate[WINNING] = seat
    if slate[TRICK_SIZE] < slate[SEATS]:
        pass_turn(slate)
        return
    winner = slate[TURN] = slate[WINNING]
    slate[WON + winner] += 1
    slate[TAKEN + winner] |= slate[TRICK]
    slate[TRICK], slate[TRICK_SIZE], slate[LED], slate[WINNING] = 0, 0, NONE, NONE
    slate[TRICKS_DONE] += 1
    if slate[TRICKS_DONE] == slate[HAND_SIZE]:
        slate[PHASE] = OVER
