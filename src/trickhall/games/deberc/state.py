"""Where Deberc's trump, upcard and seven stand in a deal."""

from collections.abc import Sequence

from ..cards import SEVEN, Card, Cards, Suit, card_of, suit_of
from ..catalog import Rules
from ..state import Deal, Outcome, ScoreLine


def trump_of(deal: Deal) -> Suit:
    assert deal.trump is not None
    return deal.trump


def upcard_of(deal: Deal) -> Card:
    assert deal.upcard is not None
    return deal.upcard


def follows_two_voids(sheet: Sequence[ScoreLine]) -> bool:
    """Whether the deal after these lines does."""
    return [line.outcome for line in sheet[-2:]] == [Outcome.VOID, Outcome.VOID]


def upcard_is_drawn(rules: Rules) -> bool:
    """Otherwise it stays out of play."""
    return rules.seats == 4


def upcard_taker(rules: Rules, dealer: int, declarer: int) -> int | None:
    """The seat that takes it up with its draw."""
    if not upcard_is_drawn(rules):
        return None
    return declarer if rules.upcard_to == "declarer" else dealer


def exchanged(draws: Sequence[Cards], one: int, other: int) -> tuple[Cards, ...]:
    changed = list(draws)
    changed[one], changed[other] = draws[other], draws[one]
    return tuple(changed)


def seven_holder(hands: Sequence[Cards], deal: Deal) -> int | None:
    """The seat that may swap the trump seven for the upcard, if there is one."""
    seven = card_of(trump_of(deal), SEVEN)
    for seat, hand in enumerate(hands):
        if hand >> seven & 1 and not hand >> upcard_of(deal) & 1:
            return seat
    return None


def swapped(hands: Sequence[Cards], deal: Deal) -> tuple[Cards, ...]:
    """The seven and the upcard change places, whether the upcard is in a hand or on the table."""
    upcard = upcard_of(deal)
    pair = 1 << upcard | 1 << card_of(suit_of(upcard), SEVEN)
    return tuple(hand ^ pair if hand & pair else hand for hand in hands)
