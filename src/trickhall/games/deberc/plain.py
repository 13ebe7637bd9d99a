"""Deberc: declares on a strong trump holding, and plays each card for the points at stake."""

from functools import cache, lru_cache

from ..cards import SEVEN, Card, Cards, Suit, card_of, cards_in, mask_of, rank_of, suit_of
from ..counting import Count, seats_after
from ..kernels import WHOLE_DECK, suit_mask
from ..moves import PASS, SWAP, Move
from ..state import Phase, SeatView
from . import kernels
from .state import upcard_taker

# What a card adds to a declarer's hand, by rank from seven to ace.
_TRUMP_STRENGTH = (9, 9, 19, 12, 28, 9, 10, 14)
_PLAIN_STRENGTH = (0, 0, 0, 4, 0, 1, 2, 9)
_RUN_STRENGTH = 0.5
# The strength that is worth declaring on, by seats and sides.
_DECLARE_AT = {(2, 2): 46, (3, 3): 48, (4, 2): 56, (4, 4): 48}

# The points that a seat yet to play is expected to add to the trick.
_UNSEEN_POINTS = 4
# What a card is worth if kept: a share of its own points, and of the trick it may win.
_KEPT_WINNER = 1.0
_KEPT_LOSER = 0.3
_TRUMP_TRICK = 24
_PLAIN_TRICK = 3
_DRAWING_TRUMPS = 20


def choose(view: SeatView) -> Move:
    if view.deal.phase is Phase.SEVEN:
        return SWAP
    if view.deal.phase is Phase.PLAY:
        return _Play(view).best_move()
    return max(view.legal, key=lambda move: _declaring_margin(view, move))


def _declaring_margin(view: SeatView, move: Move) -> float:
    """By how much the hand is stronger than a declarer needs. Passing is worth nothing."""
    if move == PASS:
        return 0
    rules, upcard, hand = view.rules, view.deal.upcard, view.hand
    assert upcard is not None
    trump = suit_of(upcard) if view.deal.phase is Phase.FIRST_ROUND else move.value
    strength = 0.0
    seven = 1 << card_of(trump, SEVEN)
    taker = upcard_taker(rules, view.deal.dealer, declarer=view.seat)
    if taker == view.seat:
        hand |= 1 << upcard
    elif trump == suit_of(upcard) and hand & seven and rules.seven_swap:
        hand ^= seven | 1 << upcard
    elif taker is not None:
        ours = taker % rules.sides == view.seat % rules.sides
        strength += _strength(upcard, trump) * (0.7 if ours else -0.4)
    strength += sum(_strength(card, trump) for card in cards_in(hand))
    bella = kernels.BELLA if kernels.bella_cards(hand, trump) else 0
    strength += _RUN_STRENGTH * (kernels.run_points(hand) + bella)
    return strength - _DECLARE_AT[rules.seats, rules.sides]


def _strength(card: Card, trump: Suit) -> int:
    return (_TRUMP_STRENGTH if suit_of(card) == trump else _PLAIN_STRENGTH)[rank_of(card)]


class _Play:
    """The choice of one card."""

    def __init__(self, view: SeatView) -> None:
        assert view.deal.trump is not None
        self.view = view
        self.trump = view.deal.trump
        self.count = _count(view, self.trump)
        self.rivals = [seat for seat in range(view.rules.seats) if not self._is_ours(seat)]

    def best_move(self) -> Move:
        cards = sorted({move.value for move in self.view.legal})
        card = max(cards, key=lambda card: self._worth_now(card) - self._worth_kept(card))
        calls = (move for move in self.view.legal if move.value == card)
        return max(calls, key=lambda move: move.runs + move.bella)

    def _is_ours(self, seat: int) -> bool:
        return (seat - self.view.seat) % self.view.rules.sides == 0

    def _worth_now(self, card: Card) -> float:
        """The points of this trick, counted for us if we take it and against us if not."""
        deal = self.view.deal
        trick = (*deal.trick, card)
        led, later = suit_of(trick[0]), seats_after(self.view)
        best = kernels.deberc_winning_card(mask_of(trick), led, self.trump)
        beaters = _beaters(best, led, self.trump)
        ours = float(self._is_ours(deal.leader + trick.index(best)))
        for seat in later:
            beaten = self.count.chance_to_beat(seat, led, beaters)
            ours += beaten * ((1 - ours) * 0.7 if self._is_ours(seat) else -ours)
        stake = kernels.card_points(mask_of(trick), self.trump) + _UNSEEN_POINTS * len(later)
        worth = (2 * ours - 1) * stake
        if not deal.trick and led == self.trump and self._should_draw_trumps():
            worth += _DRAWING_TRUMPS
        return worth

    def _should_draw_trumps(self) -> bool:
        declarer, trumps = self.view.deal.declarer, suit_mask(self.trump)
        assert declarer is not None
        return self._is_ours(declarer) and any(
            self.count.may_hold[seat] & trumps for seat in self.rivals
        )

    def _worth_kept(self, card: Card) -> float:
        """What the card should bring in a later trick."""
        suit = suit_of(card)
        wins = 1.0
        for seat in self.rivals:
            wins *= 1 - self.count.chance_to_beat(seat, suit, _beaters(card, suit, self.trump))
        points = kernels.card_points(1 << card, self.trump)
        if suit == self.trump:
            wins = (1 + wins) / 2
            return wins * (points * _KEPT_WINNER + _TRUMP_TRICK)
        return wins * (points * _KEPT_WINNER + _PLAIN_TRICK) - (1 - wins) * points * _KEPT_LOSER


def _count(view: SeatView, trump: Suit) -> Count:
    deal = view.deal
    assert deal.upcard is not None
    # After a swap, the seven lies where the upcard was.
    turned = 1 << (deal.upcard if deal.swapper is None else card_of(trump, SEVEN))
    in_play = WHOLE_DECK if deal.bottom is None else WHOLE_DECK & ~(1 << deal.bottom)
    assert deal.declarer is not None
    taker = upcard_taker(view.rules, deal.dealer, deal.declarer)
    trumps, overtrump = suit_mask(trump), view.rules.always_overtrump
    count = Count(
        view,
        in_play & ~turned if taker is None else in_play,
        lambda card, before, led: _denied_by(card, before & trumps, led, trump, overtrump),
    )
    if taker is not None:
        count.place(turned, taker)
    if deal.swapper is not None:
        count.place(1 << deal.upcard, deal.swapper)
    if deal.shown_runs:
        count.place(sum(deal.shown_runs.runs), deal.shown_runs.seat)
    if deal.bella is not None:
        count.place(kernels.bella_cards(WHOLE_DECK, trump), deal.bella)
    return count


@cache
def _beaters(card: Card, led: Suit, trump: Suit) -> Cards:
    return mask_of(
        other
        for other in range(32)
        if kernels.deberc_winning_card(1 << card | 1 << other, led, trump) != card
    )


@lru_cache(maxsize=8192)
def _denied_by(card: Card, before: Cards, led: Suit, trump: Suit, always_overtrump: bool) -> Cards:
    """The cards that would have made this one illegal, had they been in the same hand."""
    played = 1 << card
    return mask_of(
        other
        for other in range(32)
        if not played
        & kernels.deberc_legal_cards(played | 1 << other, before, led, trump, always_overtrump)
    )
