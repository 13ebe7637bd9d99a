"""Deberc's house rules: the conventions that its players argue about."""

from dataclasses import dataclass

from ..options import Terms, house_rule, options_of


@dataclass(frozen=True)
class HouseRules:
    target: int = house_rule(
        501,
        "Length",
        "The total that wins the match, or a single deal.",
        {301: "to 301", 501: "to 501", 1001: "to 1001", 0: "one deal"},
        also_rated=(1001, 0),
    )
    partners: bool = house_rule(
        True,
        "Partners",
        "Four players form two pairs.",
        {True: "two pairs", False: "no partners"},
        seats=(4,),
    )
    forced_dealer: bool = house_rule(
        False,
        "Forced dealer",
        "The dealer may never pass the second time.",
        {False: "dealer may pass", True: "forced dealer"},
    )
    always_overtrump: bool = house_rule(
        False,
        "Always overtrump",
        "Whoever trumps a plain lead must also beat the highest trump if able.",
        {False: "overtrump on a trump lead", True: "always overtrump"},
    )
    seven_swap: bool = house_rule(
        True,
        "The seven",
        "The trump seven may be swapped for the upcard.",
        {True: "the seven is swapped", False: "no swap of the seven"},
    )
    upcard_to: str = house_rule(
        "dealer",
        "The upcard",
        "Who gets the upcard when four play.",
        {"dealer": "upcard to the dealer", "declarer": "upcard to the declarer"},
        seats=(4,),
    )
    winner_takes_all: bool = house_rule(
        False,
        "Winner takes all",
        "A declarer who makes the most points scores everyone's.",
        {False: "each side keeps its points", True: "winner takes all"},
    )
    bide_penalty: str = house_rule(
        "from_third",
        "Bides",
        "Which of a side's bides cost it 100.",
        {
            "from_third": "bides cost 100 from the third",
            "every_third": "every third bide costs 100",
            "none": "no penalty for bides",
        },
    )
    ski_penalty: int = house_rule(
        50,
        "Skis",
        "What a side loses for taking no trick.",
        {0: "no penalty for a ski", 50: "a ski costs 50", 100: "a ski costs 100"},
    )


TERMS = Terms(
    "Deberc",
    options_of(HouseRules),
    presets={
        "Usual": {},
        "Quick": {"target": 301, "forced_dealer": True},
        "Strict": {"forced_dealer": True, "always_overtrump": True, "ski_penalty": 100},
        "Gentle": {"bide_penalty": "none", "ski_penalty": 0},
    },
    headline="target",
    opener_deals=True,
    score_parts=("points", "runs", "bella", "ski", "bides", "pot_won", "pot"),
    sides=lambda house_rules, seats: 2 if seats == 4 and house_rules.partners else seats,
)
