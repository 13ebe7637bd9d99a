"""Trick Call: gives each card a chance of taking a trick, and steers their sum to the bid."""

from functools import cache

from ..cards import Card, Cards, Suit, cards_in, mask_of, rank_of, suit_of
from ..counting import Count, seats_after
from ..kernels import suit_mask
from ..moves import Move
from ..state import Phase, SeatView
from . import kernels
from .state import bid_of

# How often a seat that can beat a card does so, by whether it still needs tricks.
_EAGER = 0.95
_UNWILLING = 0.25
# The chance that a plain winner lasts until its suit is led, and that a low trump finds a ruff.
_PLAIN_LASTS = 0.7
_RUFF = 0.25
# How much of a card's chance its holder can add, or shed, by playing for it.
_STEERING = 0.3


def choose(view: SeatView) -> Move:
    count = Count(view, kernels.trick_call_deck(view.rules.seats), _denied_by)
    chances = {card: _later_chance(view, count, card) for card in cards_in(view.hand)}
    if view.deal.phase is Phase.BIDDING:
        return _bid(view, list(chances.values()))
    return _play(view, count, chances)


def _bid(view: SeatView, chances: list[float]) -> Move:
    odds = _trick_odds(chances)
    return max(view.legal, key=lambda move: _expected_score(view, move.value, 0, odds))


def _play(view: SeatView, count: Count, chances: dict[Card, float]) -> Move:
    seats = view.rules.seats
    won = view.deal.tricks_won(seats)
    bids = [bid_of(view.deal, seat, seats) or 0 for seat in range(seats)]
    rivals = {seat: _EAGER if won[seat] < bids[seat] else _UNWILLING for seat in seats_after(view)}
    bid, taken = bids[view.seat], won[view.seat]

    def worth(move: Move) -> tuple[float, int]:
        rest = [chance for card, chance in chances.items() if card != move.value]
        if_won, if_lost = (
            _expected_score(view, bid, tricks, _trick_odds(_steered(rest, bid - tricks)))
            for tricks in (taken + 1, taken)
        )
        now = _chance_now(view, count, rivals, move.value)
        return now * if_won + (1 - now) * if_lost, rank_of(move.value)

    return max(view.legal, key=worth)


def _chance_now(view: SeatView, count: Count, rivals: dict[int, float], card: Card) -> float:
    led, trump = suit_of((*view.deal.trick, card)[0]), _trump(view)
    if kernels.trick_call_winning_card(mask_of(view.deal.trick) | 1 << card, led, trump) != card:
        return 0
    chance = 1.0
    for seat, will in rivals.items():
        chance *= 1 - will * count.chance_to_beat(seat, led, _beaters(card, led, trump))
    return chance


def _later_chance(view: SeatView, count: Count, card: Card) -> float:
    """That a card takes a trick at some point in the deal."""
    suit, trump = suit_of(card), _trump(view)
    beaters = _beaters(card, suit, trump)
    chance = 1.0
    for seat in range(view.rules.seats):
        if seat != view.seat:
            chance *= 1 - _EAGER * count.chance_to_beat(seat, suit, beaters)
    if suit == trump:
        own_trumps = (view.hand & suit_mask(trump)).bit_count()
        return chance + (1 - chance) * (1 - (1 - _RUFF) ** own_trumps)
    if count.held == 1 and view.seat != view.deal.leader:
        # A last card wins only if its suit happens to be led.
        return chance / 4
    return chance * _PLAIN_LASTS


def _steered(chances: list[float], needed: int) -> list[float]:
    """The chances once their holder presses for the likeliest tricks and ducks the others."""
    return [
        chance + _STEERING * chance * (1 - chance) * (2 if place < needed else -2)
        for place, chance in enumerate(sorted(chances, reverse=True))
    ]


def _trick_odds(chances: list[float]) -> list[float]:
    """The probability of each number of tricks, from none up."""
    odds = [1.0]
    for chance in chances:
        odds = [
            same * (1 - chance) + fewer * chance
            for same, fewer in zip([*odds, 0], [0, *odds], strict=True)
        ]
    return odds


def _expected_score(view: SeatView, bid: int, taken: int, odds: list[float]) -> float:
    classic, score = view.rules.scoring == "classic", kernels.trick_call_score
    return sum(p * score(bid, taken + more, classic) for more, p in enumerate(odds))


def _trump(view: SeatView) -> Suit:
    assert view.deal.trump is not None
    return view.deal.trump


@cache
def _beaters(card: Card, led: Suit, trump: Suit) -> Cards:
    return mask_of(
        other
        for other in range(32)
        if kernels.trick_call_winning_card(1 << card | 1 << other, led, trump) != card
    )


def _denied_by(card: Card, before: Cards, led: Suit) -> Cards:
    return 0 if suit_of(card) == led else suit_mask(led)
