"""What can be said against a move in Deberc: who is sure of the trick, and the points in it."""

from collections.abc import Sequence

from .. import features
from .. import slate as at
from ..cards import Card, Cards
from ..kernels import suit_mask
from ..mistakes import (
    Mistake,
    are_alike,
    chance_to_stand,
    is_certain,
    is_stronger,
    mistake_in_keeping,
    takes_the_lead,
    top_trumps,
    tops_its_suit,
)
from ..moves import Move, MoveKind
from ..slate import Slate
from . import kernels
from . import slate as own


def points_of(slate: Slate, card: Card) -> int:
    return kernels.card_points(1 << card, slate[at.TRUMP])


def is_blunder(slate: Slate, hand: Cards, move: Move, legal: Sequence[Move]) -> bool:
    """Whether another card would save a top trump or points, and lose nothing."""
    if move.kind is not MoveKind.CARD or not slate[at.TRICK]:
        return False
    card = move.value
    if any(_withholds_points(slate, hand, move, other) for other in legal):
        return True
    no_better = {
        other
        for other in (each.value for each in legal)
        if features.cards_above(slate, other) >> card & 1 or _loses_last_trick(slate, hand, other)
    }
    # With more sides, it can pay to feed one rival in order to hold the declarer down.
    never_feeds = slate[at.SIDES] == 2 or slate[at.WINNING] == slate[own.DECLARER]
    return any(
        _wastes_top_trump(slate, hand, card, other)
        or (never_feeds and _gives_points_away(slate, hand, card, other))
        for other in no_better
    )


def mistake_in(slate: Slate, hand: Cards, played: Move, better: Move) -> Mistake | None:
    match played.kind:
        case MoveKind.PASS:
            return Mistake.PASSED_GOOD_HAND
        case MoveKind.TAKE | MoveKind.TRUMP:
            is_weak = better.kind is MoveKind.PASS
            return Mistake.DECLARED_TOO_WEAK if is_weak else Mistake.CHOSE_WORSE_SUIT
        case MoveKind.KEEP:
            return Mistake.KEPT_THE_SEVEN
        case MoveKind.SWAP:
            return None
    if better.runs and not played.runs:
        return Mistake.RUNS_NOT_CALLED
    could_call = kernels.bella_cards(hand, slate[at.TRUMP]) >> played.value & 1
    if could_call and not played.bella and (better.bella or better.value != played.value):
        return Mistake.BELLA_NOT_CALLED
    if played.value == better.value:
        return None
    tell = _mistake_in_following if slate[at.TRICK] else _mistake_in_leading
    cards = slate, hand, played.value, better.value
    return tell(*cards) or _risk(*cards) or mistake_in_keeping(*cards)


def _mistake_in_following(slate: Slate, hand: Cards, played: Card, better: Card) -> Mistake | None:
    more_points = points_of(slate, better) > points_of(slate, played)
    if _wastes_top_trump(slate, hand, played, better):
        return Mistake.WASTED_TOP_TRUMP
    if _gives_points_away(slate, hand, played, better):
        return Mistake.GAVE_POINTS_AWAY
    if more_points and _is_ours(slate, hand, played) and _is_ours(slate, hand, better):
        return Mistake.WITHHELD_POINTS
    if takes_the_lead(slate, better):
        if _is_ours(slate, hand, better) and not _is_ours(slate, hand, played):
            return Mistake.MISSED_SURE_TRICK
        is_ahead = takes_the_lead(slate, played) or _partner_is_winning(slate)
        return None if is_ahead else Mistake.LEFT_TRICK_TO_RIVAL
    if takes_the_lead(slate, played):
        return Mistake.OVERTOOK_PARTNER if _partner_is_winning(slate) else None
    return Mistake.THREW_STRONGER_CARD if is_stronger(slate, hand, played, better) else None


def _mistake_in_leading(slate: Slate, hand: Cards, played: Card, better: Card) -> Mistake | None:
    trump, unseen = slate[at.TRUMP], features.unseen_cards(slate, hand)
    steps = [step for step in range(1, slate[at.SEATS]) if step % slate[at.SIDES]]
    rivals = [features.seat_after(slate, step) for step in steps]
    trumpers = [seat for seat in rivals if not features.is_void(slate, unseen, seat, trump)]

    def may_be_trumped(card: Card) -> bool:
        return any(features.is_void(slate, unseen, seat, card >> 3) for seat in trumpers)

    if may_be_trumped(played) and not may_be_trumped(better):
        return Mistake.LED_INTO_VOID
    if trumpers and played >> 3 != trump and top_trumps(slate, hand) >> better & 1:
        return Mistake.LEFT_TRUMPS_OUT
    if tops_its_suit(slate, hand, better) and not tops_its_suit(slate, hand, played):
        return Mistake.KEPT_TOP_CARD
    is_spent = played >> 3 == trump != better >> 3 and not _is_ours(slate, hand, played)
    return Mistake.SPENT_TRUMP if is_spent else None


def _risk(slate: Slate, hand: Cards, played: Card, better: Card) -> Mistake | None:
    is_dear = points_of(slate, played) >= 10 > points_of(slate, better)
    is_open = takes_the_lead(slate, played) and not _is_ours(slate, hand, played)
    return Mistake.RISKED_POINTS if is_dear and is_open else None


def _partner_is_winning(slate: Slate) -> bool:
    return bool(slate[at.TRICK]) and (slate[at.WINNING] - slate[at.TURN]) % slate[at.SIDES] == 0


def _is_ours(slate: Slate, hand: Cards, card: Card) -> bool:
    """Whether the mover's side is sure of the trick after this card."""
    is_ahead = takes_the_lead(slate, card) or _partner_is_winning(slate)
    return is_ahead and is_certain(chance_to_stand(slate, hand, card))


def _is_lost(slate: Slate, hand: Cards, card: Card) -> bool:
    is_behind = not takes_the_lead(slate, card) and not _partner_is_winning(slate)
    return is_behind and is_certain(chance_to_stand(slate, hand, card, against_own_side=True))


def _wastes_top_trump(slate: Slate, hand: Cards, card: Card, other: Card) -> bool:
    if not top_trumps(slate, hand) >> card & 1 or not is_stronger(slate, hand, card, other):
        return False
    if takes_the_lead(slate, other):
        return _is_ours(slate, hand, other)
    return not takes_the_lead(slate, card)


def _withholds_points(slate: Slate, hand: Cards, move: Move, other: Move) -> bool:
    """The dearer of two cards belongs in a trick that is sure, if it is no better to keep."""
    is_spare = _loses_last_trick(slate, hand, other.value) and not any(
        takes_the_lead(slate, card) for card in (move.value, other.value)
    )
    return (
        (is_spare or are_alike(slate, hand, move, other))
        and points_of(slate, other.value) > points_of(slate, move.value)
        and not top_trumps(slate, hand) >> other.value & 1
        and _is_ours(slate, hand, move.value)
    )


def _gives_points_away(slate: Slate, hand: Cards, card: Card, other: Card) -> bool:
    is_dearer = points_of(slate, card) > points_of(slate, other)
    return is_dearer and _is_lost(slate, hand, card) and _is_lost(slate, hand, other)


def _loses_last_trick(slate: Slate, hand: Cards, card: Card) -> bool:
    """Whether, as the last of two cards, it could beat nothing that another seat might lead."""
    lower = suit_mask(card >> 3) & ~features.cards_above(slate, card)
    is_plain = card >> 3 != slate[at.TRUMP]
    return hand.bit_count() == 2 and is_plain and not lower & features.unseen_cards(slate, hand)
