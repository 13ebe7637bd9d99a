"""The kinds of mistake, and the facts about cards from which each game tells them."""

from enum import Enum

from . import features
from . import slate as at
from .cards import Card, Cards, cards_in
from .kernels import suit_mask
from .moves import Move, MoveKind
from .slate import Slate


class Mistake(Enum):
    """Why another move was better. Its name is stable, and its words are true whenever given."""

    PLAYS_OUT_WORSE = "it did worse when both were played out with the unseen cards dealt many ways"

    BID_UNDER_SURE_TRICKS = "the top trumps were sure to take more tricks than that"
    BID_TOO_HIGH = "the hand was better suited to a lower bid"
    BID_TOO_LOW = "the hand was better suited to a higher bid"
    TOOK_UNWANTED_TRICK = "no more tricks were wanted, and the other card was sure to lose this one"
    RISKED_UNWANTED_TRICK = "no more tricks were wanted, and the other card was less likely to win"
    KEPT_DANGEROUS_CARD = "no more tricks were wanted, and a stronger card could have gone safely"
    TRUMPS_WERE_ENOUGH = "the top trumps were already sure to take all the tricks still needed"
    NEEDED_EVERY_TRICK = "every trick left was needed, and this card could not win"
    PASSED_UP_TRICK = "a trick was still needed, and the other card was likelier to win this one"
    THREW_STRONGER_CARD = "neither card could win the trick, and the stronger was worth keeping"
    TOOK_TRICK_EARLY = "there were tricks to spare, and the other card was less likely to win"

    DECLARED_TOO_WEAK = "the hand was too weak to choose trump"
    PASSED_GOOD_HAND = "the hand was strong enough to choose trump"
    CHOSE_WORSE_SUIT = "another suit made a better trump"
    KEPT_THE_SEVEN = "the seven could have been swapped for a higher trump"
    RUNS_NOT_CALLED = "the hand's runs were not called, so they could not score"
    BELLA_NOT_CALLED = "bella was not called, so its 20 points were lost"
    WASTED_TOP_TRUMP = "no unseen trump could beat that one, and a lower one would have done here"
    OVERTOOK_PARTNER = "the partner was already winning the trick"
    GAVE_POINTS_AWAY = "the trick was lost, and the other card gave away fewer points"
    WITHHELD_POINTS = "the side was sure of the trick, and the other card put more points in it"
    MISSED_SURE_TRICK = "the other card was sure to win the trick"
    LED_INTO_VOID = "a rival was known to have none of that suit, and could trump it"
    LEFT_TRUMPS_OUT = "leading the top trump would have drawn any that the rivals held"
    RISKED_POINTS = "an unseen card could still beat it, and the other card risked fewer points"
    SPENT_TRUMP = "it led a trump that could be beaten, when a plain card could have been led"

    KEPT_LAST_OF_SUIT = (
        "the other card was the last of its suit, and playing it would have left a void"
    )
    SPENT_STRONGER_CARD = "a lower card of the suit would have kept the stronger one for later"
    RESCUED_RIVAL = "a rival who wanted no more tricks was winning this one, and was overtaken"
    LEFT_TRICK_TO_RIVAL = (
        "a rival was winning the trick, and the other card would have beaten theirs"
    )
    KEPT_TOP_CARD = "the other card was higher than any unseen in its suit, and could have been led"


OBVIOUS = frozenset(
    {
        Mistake.BID_UNDER_SURE_TRICKS,
        Mistake.TOOK_UNWANTED_TRICK,
        Mistake.KEPT_DANGEROUS_CARD,
        Mistake.TRUMPS_WERE_ENOUGH,
        Mistake.NEEDED_EVERY_TRICK,
        Mistake.THREW_STRONGER_CARD,
        Mistake.KEPT_THE_SEVEN,
        Mistake.RUNS_NOT_CALLED,
        Mistake.BELLA_NOT_CALLED,
        Mistake.WASTED_TOP_TRUMP,
        Mistake.OVERTOOK_PARTNER,
        Mistake.GAVE_POINTS_AWAY,
        Mistake.WITHHELD_POINTS,
        Mistake.MISSED_SURE_TRICK,
    }
)
"""What a beginner can see, as against what takes judgement."""


def takes_the_lead(slate: Slate, card: Card) -> bool:
    """Whether it would be winning the trick so far."""
    return best_card_with(slate, card) == card


def best_card_with(slate: Slate, card: Card) -> Card:
    return at.winning_card(slate, slate[at.TRICK] | 1 << card, features.led_with(slate, card))


def chance_to_stand(slate: Slate, hand: Cards, card: Card, against_own_side: bool = False) -> float:
    """That no rival yet to play can beat the trick as this card leaves it; or else no partner."""
    unseen, led = features.unseen_cards(slate, hand), features.led_with(slate, card)
    beaters, chance = features.beaters_of(slate, best_card_with(slate, card)), 1.0
    for step in range(1, features.yet_to_play(slate) + 1):
        if (step % slate[at.SIDES] == 0) == against_own_side:
            seat = features.seat_after(slate, step)
            chance *= 1 - features.chance_to_beat(slate, unseen, seat, led, beaters)
    return chance


def is_certain(chance: float) -> bool:
    return chance > 1 - 1e-9


def top_trumps(slate: Slate, hand: Cards) -> Cards:
    """Those that no unseen card beats."""
    trumps = cards_in(hand & suit_mask(slate[at.TRUMP]))
    return sum(1 << card for card in trumps if tops_its_suit(slate, hand, card))


def is_stronger(slate: Slate, hand: Cards, card: Card, other: Card) -> bool:
    """Whether it beats an unseen card of their suit that the other does not."""
    between = features.cards_above(slate, other) & ~features.cards_above(slate, card)
    return card >> 3 == other >> 3 and bool(between & features.unseen_cards(slate, hand))


def tops_its_suit(slate: Slate, hand: Cards, card: Card) -> bool:
    return not features.cards_above(slate, card) & features.unseen_cards(slate, hand)


def mistake_in_keeping(slate: Slate, hand: Cards, played: Card, better: Card) -> Mistake | None:
    """What the two cards leave in the hand, for when the trick itself does not tell them apart."""
    if is_stronger(slate, hand, played, better):
        return Mistake.SPENT_STRONGER_CARD
    is_last = [hand & suit_mask(card >> 3) == 1 << card for card in (played, better)]
    is_plain = better >> 3 != slate[at.TRUMP]
    return Mistake.KEPT_LAST_OF_SUIT if is_plain and is_last == [False, True] else None


def are_alike(slate: Slate, hand: Cards, move: Move, other: Move) -> bool:
    """Whether two cards, with the same calls, beat and lose to just the same cards."""
    is_same_suit = move.kind is MoveKind.CARD and move.value >> 3 == other.value >> 3
    if not is_same_suit or move[2:] != other[2:]:
        return False
    between = features.cards_above(slate, move.value) ^ features.cards_above(slate, other.value)
    return not between & (features.unseen_cards(slate, hand) | slate[at.TRICK])
