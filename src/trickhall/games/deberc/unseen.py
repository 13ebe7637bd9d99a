"""Deals Deberc's unseen cards afresh, in keeping with the upcard, the seven and the calls."""

from collections.abc import MutableSequence
from random import Random

from .. import slate as at
from ..cards import Cards, cards_in, mask_of, suit_of
from ..events import Event
from ..features import unseen_cards
from ..slate import Slate
from ..state import DealtCards, Phase, SeatView
from ..unseen import SEED_LIMIT, deal_unseen
from . import kernels
from . import slate as own
from .events import SevenKept, TrumpChosen
from .slate import heard_call
from .state import exchanged, seven_holder, swapped, upcard_of, upcard_taker


def redeal(slate: Slate, hands: MutableSequence[int], seed: int) -> int:
    """Returns the cards left. Of the hands it reads only the mover's."""
    unseen = unseen_cards(slate, hands[slate[at.TURN]])
    if slate[at.TRUMP] == at.NONE:
        unseen &= ~(1 << slate[own.UPCARD])
    return deal_unseen(slate, unseen, hands, _fits_call, seed)


def _fits_call(slate: Slate, seat: int, first_hand: int) -> bool:
    if not slate[own.CALL + seat]:
        return True
    if seat == slate[own.RUNNER] and kernels.run_points(first_hand) != slate[own.RUN_POINTS]:
        return False
    has_run = kernels.first_run(first_hand) != 0
    return has_run and heard_call(first_hand, slate[at.TRUMP]) == slate[own.CALL + seat]


def dealt_afresh(view: SeatView, true: DealtCards, chance: Random) -> DealtCards:
    rules, deal, slate = view.rules, view.deal, own.slate_of(view)
    held = [view.hand] * rules.seats
    redeal(slate, held, chance.randrange(1, SEED_LIMIT))
    hands = tuple(hand | slate[at.PLAYED + seat] for seat, hand in enumerate(held))
    if deal.declarer is None:
        return DealtCards(hands, deal.upcard)
    if deal.swapper is not None:
        hands = swapped(hands, deal)
    taker = upcard_taker(rules, deal.dealer, deal.declarer)

    def draw_of(seat: int) -> Cards:
        if seat == view.seat:
            return true.draws[seat]
        upcard = 1 << upcard_of(deal) if seat == taker else 0
        count = kernels.draw_size(rules.seats) - upcard.bit_count()
        return upcard | mask_of(chance.sample(cards_in(hands[seat] & ~upcard), count))

    draws = tuple(map(draw_of, range(rules.seats)))
    firsts = tuple(hand ^ draw for hand, draw in zip(hands, draws, strict=True))
    as_dealt = draws if taker is None else exchanged(draws, deal.dealer, taker)
    return DealtCards(firsts, deal.upcard, as_dealt, deal.bottom)


def with_secret_moves(events: list[Event], view: SeatView, cards: DealtCards) -> list[Event]:
    """If play began with no swap, whoever now holds the seven must have kept it."""
    rules, deal = view.rules, view.deal
    was_offered = rules.seven_swap and suit_of(upcard_of(deal)) == deal.trump
    if not was_offered or deal.phase is not Phase.PLAY or deal.swapper is not None:
        return events
    assert deal.declarer is not None
    taker = upcard_taker(rules, deal.dealer, deal.declarer)
    draws = cards.draws if taker is None else exchanged(cards.draws, deal.dealer, taker)
    hands = [first | draw for first, draw in zip(cards.hands, draws, strict=True)]
    if (holder := seven_holder(hands, deal)) is None:
        return events
    after = 1 + next(i for i, event in enumerate(events) if isinstance(event, TrumpChosen))
    return [*events[:after], SevenKept(holder), *events[after:]]
