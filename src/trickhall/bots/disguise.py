"""Writes a match's record for one seat, with the cards that it cannot see dealt afresh.

A record lists every hand, so a program that was given the true one could look at them.
"""

from random import Random
from typing import Any

from trickhall.rules import (
    Cards,
    DealtCards,
    Event,
    Game,
    Match,
    Phase,
    SeatView,
    cards_in,
    mask_of,
    seat_view,
)
from trickhall.rules.deberc import dealer_draws_upcard, draw_size
from trickhall.rules.events import DealStarted, SevenKept, TrumpChosen
from trickhall.rules.records import judge_record, record_of

from . import ledger as at
from .unseen import SEED_LIMIT, deal_unseen


def disguised_record(match: Match, chance: Random) -> dict[str, Any]:
    """The seat to move has its true view in it. The deals that are over are left as they were."""
    assert match.turn is not None
    view, events = match.view(match.turn), match.events
    start = max(index for index, event in enumerate(events) if isinstance(event, DealStarted))
    public: list[Event] = [
        event for event in events[start + 1 :] if not isinstance(event, SevenKept)
    ]
    trump = None if view.rules.game is Game.DEBERC else view.deal.trump
    while True:
        cards = _dealt_afresh(view, match.state.dealt, chance)
        opening = DealStarted(view.deal.number, view.deal.dealer, cards, trump)
        deal = [opening, *_with_kept_seven(public, view, cards)]
        record = record_of(view.rules, [*events[:start], *deal])
        # The engine has the last word on rare clashes, such as a hand that would be a deberc.
        judged = judge_record(record)
        if not judged.bad_move and seat_view(judged.state, view.seat) == view:
            return record


def _dealt_afresh(view: SeatView, own: DealtCards, chance: Random) -> DealtCards:
    """Of the true cards, it reads only the viewer's own draw."""
    rules, deal, ledger = view.rules, view.deal, at.ledger_of(view)
    hands = [view.hand] * rules.seats
    deal_unseen(ledger, hands, chance.randrange(1, SEED_LIMIT))
    hands = [hand | ledger[at.PLAYED + seat] for seat, hand in enumerate(hands)]
    if deal.declarer is None or deal.upcard is None:
        return DealtCards(tuple(hands), deal.upcard)
    if deal.swapper is not None:
        pair = at.seven_and_upcard(ledger)
        hands = [hand ^ pair if hand & pair else hand for hand in hands]

    def draw_of(seat: int) -> Cards:
        if seat == view.seat:
            return own.draws[seat]
        upcard = 1 << ledger[at.UPCARD] if dealer_draws_upcard(rules) and seat == deal.dealer else 0
        count = draw_size(rules) - upcard.bit_count()
        return upcard | mask_of(chance.sample(cards_in(hands[seat] & ~upcard), count))

    draws = tuple(map(draw_of, range(rules.seats)))
    firsts = tuple(hand ^ draw for hand, draw in zip(hands, draws, strict=True))
    return DealtCards(firsts, deal.upcard, draws, deal.bottom)


def _with_kept_seven(events: list[Event], view: SeatView, cards: DealtCards) -> list[Event]:
    """If play began with no swap, whoever now holds the seven must have kept it."""
    deal = view.deal
    if deal.upcard is None or deal.phase is not Phase.PLAY or deal.swapper is not None:
        return events
    if deal.upcard >> 3 != deal.trump:
        return events
    for seat, (first, draw) in enumerate(zip(cards.hands, cards.draws, strict=True)):
        hand = first | draw
        if hand >> (deal.upcard & ~7) & 1 and not hand >> deal.upcard & 1:
            after = 1 + next(i for i, event in enumerate(events) if isinstance(event, TrumpChosen))
            return [*events[:after], SevenKept(seat), *events[after:]]
    return events
