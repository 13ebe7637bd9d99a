"""What can be said against a move in Trick Call, where all turns on the tricks still needed."""

from collections.abc import Sequence

from .. import features
from .. import slate as at
from ..cards import Card, Cards
from ..kernels import suit_mask
from ..mistakes import (
    Mistake,
    chance_to_stand,
    is_stronger,
    mistake_in_keeping,
    takes_the_lead,
    top_trumps,
)
from ..moves import Move, MoveKind
from ..slate import Slate
from .features import need_of

_LIKELIER = 0.1
"""By how much one card's chance of a trick must pass another's to be worth a word."""


def points_of(slate: Slate, card: Card) -> int:
    return 0


def is_blunder(slate: Slate, hand: Cards, move: Move, legal: Sequence[Move]) -> bool:
    """Whether it bids fewer tricks than the top trumps must take, when enough may be bid."""
    if move.kind is not MoveKind.BID:
        return False
    return move.value < top_trumps(slate, hand).bit_count() <= legal[-1].value


def mistake_in(slate: Slate, hand: Cards, played: Move, better: Move) -> Mistake | None:
    if played.kind is MoveKind.CARD:
        cards = slate, hand, played.value, better.value
        return _for_own_bid(*cards) or _for_rivals_bid(*cards) or mistake_in_keeping(*cards)
    if played.value > better.value:
        return Mistake.BID_TOO_HIGH
    is_under = played.value < top_trumps(slate, hand).bit_count()
    return Mistake.BID_UNDER_SURE_TRICKS if is_under else Mistake.BID_TOO_LOW


def _for_own_bid(slate: Slate, hand: Cards, played: Card, better: Card) -> Mistake | None:
    need, left = need_of(slate, slate[at.TURN]), hand.bit_count()
    leads, better_leads = takes_the_lead(slate, played), takes_the_lead(slate, better)
    if not leads and not better_leads:
        if need <= 0 and _outranks(slate, hand, better, played):
            return Mistake.KEPT_DANGEROUS_CARD
        is_thrown = need > 0 and _outranks(slate, hand, played, better)
        return Mistake.THREW_STRONGER_CARD if is_thrown else None
    edge = leads * chance_to_stand(slate, hand, played)
    edge -= better_leads * chance_to_stand(slate, hand, better)
    if need <= 0:
        if not better_leads:
            return Mistake.TOOK_UNWANTED_TRICK
        return Mistake.RISKED_UNWANTED_TRICK if edge > _LIKELIER else None
    if need >= left and not leads:
        return Mistake.NEEDED_EVERY_TRICK
    if edge < -_LIKELIER:
        return Mistake.PASSED_UP_TRICK
    if edge > _LIKELIER and need < left:
        is_enough = (top_trumps(slate, hand) & ~(1 << played)).bit_count() >= need
        return Mistake.TRUMPS_WERE_ENOUGH if is_enough else Mistake.TOOK_TRICK_EARLY
    return None


def _for_rivals_bid(slate: Slate, hand: Cards, played: Card, better: Card) -> Mistake | None:
    leads = takes_the_lead(slate, played)
    if not slate[at.TRICK] or leads == takes_the_lead(slate, better):
        return None
    if need_of(slate, slate[at.WINNING]) > 0:
        return None if leads else Mistake.LEFT_TRICK_TO_RIVAL
    return Mistake.RESCUED_RIVAL if leads else None


def _outranks(slate: Slate, hand: Cards, card: Card, other: Card) -> bool:
    """Across suits, a trump does; and a card that tops its suit outranks one that does not."""
    if card >> 3 == other >> 3:
        return is_stronger(slate, hand, card, other)
    if slate[at.TRUMP] in (card >> 3, other >> 3):
        return card >> 3 == slate[at.TRUMP]
    unseen = features.unseen_cards(slate, hand)
    is_top = unseen & suit_mask(card >> 3) and not unseen & features.cards_above(slate, card)
    return bool(is_top and unseen & features.cards_above(slate, other))
