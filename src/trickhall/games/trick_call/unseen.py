"""Deals Trick Call's unseen cards afresh. A bid rules out no hand, so only the voids bind."""

from collections.abc import MutableSequence
from random import Random

from .. import slate as at
from ..events import Event
from ..features import unseen_cards
from ..slate import Slate
from ..state import DealtCards, SeatView
from ..unseen import SEED_LIMIT, deal_unseen
from .slate import slate_of


def redeal(slate: Slate, hands: MutableSequence[int], seed: int) -> None:
    deal_unseen(slate, unseen_cards(slate, hands[slate[at.TURN]]), hands, _fits_bid, seed)


def _fits_bid(slate: Slate, seat: int, first_hand: int) -> bool:
    return True


def dealt_afresh(view: SeatView, true: DealtCards, chance: Random) -> DealtCards:
    slate, held = slate_of(view), [view.hand] * view.rules.seats
    redeal(slate, held, chance.randrange(1, SEED_LIMIT))
    return DealtCards(tuple(hand | slate[at.PLAYED + seat] for seat, hand in enumerate(held)))


def with_secret_moves(events: list[Event], view: SeatView, cards: DealtCards) -> list[Event]:
    return events
