"""Trick Call's part of a slate: the bids and the house rules."""

from collections.abc import Iterator

from .. import slate as at
from ..catalog import Rules
from ..kernels import NATURAL_ORDER
from ..slate import Slate
from ..state import SeatView
from . import kernels

# Four fields, one for every seat.
BID = at.OWN
MOST_CARDS, ORDER, ROTATING = map(at.rule_field, ("most_cards", "deals", "trump"))
HOOK, CLASSIC = map(at.rule_field, ("hook", "scoring"))


def blank(rules: Rules) -> list[int]:
    return list(at.blank(rules, kernels.trick_call_deck(rules.seats), NATURAL_ORDER, NATURAL_ORDER))


def slate_of(view: SeatView) -> list[int]:
    *_, (slate, _) = _replay(view)
    return slate


def steps(view: SeatView) -> list[tuple[list[int], int]]:
    return [(slate.copy(), move) for slate, move in _replay(view)]


def _replay(view: SeatView) -> Iterator[tuple[list[int], int]]:
    slate = blank(view.rules)
    at.note_match(slate, view)
    open_deal(slate, view.deal.hand_size)
    for bid in view.deal.bids:
        yield slate, at.MAKE_BID | bid
        note_bid(slate, bid)
    for card in at.cards_played(view.deal):
        yield slate, at.CARD | card
        at.lay_card(slate, card)
    yield slate, at.NONE


def open_deal(slate: Slate, hand_size: int) -> None:
    trump = kernels.deal_trump(slate[ROTATING] != 0, slate[at.DEAL])
    at.open_deal(slate, at.BIDDING, hand_size, trump)
    for seat in range(4):
        slate[BID + seat] = at.NONE


def deals_left(slate: Slate) -> int:
    """Those not yet scored."""
    return kernels.deal_count(slate[MOST_CARDS], slate[ORDER]) - slate[at.DEAL]


def note_bid(slate: Slate, bid: int) -> None:
    slate[BID + slate[at.TURN]] = bid
    if slate[at.TURN] == slate[at.DEALER]:
        slate[at.PHASE] = at.PLAY
    at.pass_turn(slate)


def bid_total(slate: Slate) -> int:
    total = 0
    for seat in range(slate[at.SEATS]):
        total += max(slate[BID + seat], 0)
    return total
