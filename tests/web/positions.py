"""Positions to sit down at, in seat 0."""

import random

from harness.positions import deberc, trick_call
from trickhall.rules import Match
from trickhall.rules.records import record_of


def duel(*moves, **options):
    hands, draws = ["7S 8S AS 7H JH 8D", "9S 9H 7C 8C 9C TC"], ["9D TD JD", "KC QC AC"]
    return deberc(hands, "QH", draws, list(moves), **options)


def before_last_trick(rules, wanted):
    """A random match, cut before the last trick of its first deal whose line is `wanted`."""
    for seed in range(1000):
        chance, match = random.Random(seed), Match(rules, seed.to_bytes(32))
        while match.turn is not None and not any(map(wanted, match.state.sheet[-1:])):
            match.play(chance.choice(match.legal))
        if match.turn is not None:
            record = record_of(rules, match.events)
            del record["deals"][-1], record["deals"][-1]["moves"][-rules.seats :]
            return record, match.state.sheet[-1]
    raise AssertionError("no such deal came up")


SEVEN_TRUMPS = deberc(
    ["8S 9S TS JS QS KS", "7H 8H 7C 8C 7D 8D"], "7S", ["AS AH AD", "9H 9C 9D"], []
)
LAST_TO_PLAY = trick_call(
    ["AH", "9S", "JS", "QS"], 0, "bid 0", "bid 0", "bid 0", "bid 0", "9S", "JS", "QS"
)
CALL_ON_THE_LEFT = deberc(
    ["7S 8S AS 7H 8H 8D", "KD QD 9C TC JC QC", "9S TS 9H TH 7C 8C"],
    "JD",
    ["JH QH AH", "AC KS QS", "JS KH KC"],
    ["take", "8D", "KD runs bella", "7C"],
)
