"""Trick Call's house rules: the usual forms of Oh Hell."""

from dataclasses import dataclass

from ..options import Terms, house_rule, options_of


@dataclass(frozen=True)
class HouseRules:
    most_cards: int = house_rule(
        8,
        "Largest hand",
        "The most cards that a player is dealt.",
        {cards: f"up to {cards} cards" for cards in range(2, 9)},
    )
    deals: str = house_rule(
        "up",
        "Order of deals",
        "How the size of the hand changes from deal to deal.",
        {
            "up": "hands grow",
            "down": "hands shrink",
            "up_down": "hands grow then shrink",
            "down_up": "hands shrink then grow",
        },
    )
    trump: str = house_rule(
        "hearts",
        "Trump",
        "Always hearts, or spades, diamonds, clubs and hearts in turn.",
        {"hearts": "hearts are trump", "rotating": "rotating trump"},
    )
    hook: bool = house_rule(
        True,
        "The hook",
        "The dealer may not make the bids add up to the hand size.",
        {True: "bids may not add up", False: "bids may add up"},
    )
    scoring: str = house_rule(
        "trick_call",
        "Scoring",
        "Classic scoring gives an exact bid 10 more than the bid, and any other nothing.",
        {"trick_call": "a miss costs 2 a trick", "classic": "classic scoring"},
    )


TERMS = Terms(
    "Trick Call",
    options_of(HouseRules),
    presets={
        "Usual": {},
        "Quick": {"most_cards": 5},
        "Oh Hell": {"most_cards": 7, "deals": "down_up", "trump": "rotating", "scoring": "classic"},
        "Gentle": {"hook": False, "scoring": "classic"},
    },
    rated_seats=(4,),
    score_parts=("bid",),
)
