"""The positions that put the most on the felt. The viewer is in seat 0, and deals."""

from harness.positions import deberc, trick_call

_TRICKS_OF_THREE = """TH AH QH  TD KD 9D  QD JS 7D  7H KH 8H  AC 9C 7C
TC KC JC  8D AD 9S  9H QS 7S  8C JD JH"""
_TRICKS_OF_FOUR = """AH KH KS 9H  QH JH 8H 9C  7D KD QD TD  7H 8D TH 9D
8C JS JC 7C  AS QC QS 8S  7S KC 9S TS  JD TC AD AC"""
# First deals that end in a hanging bide, and so leave a pot.
_HANGING = {
    3: deberc(
        ["8D QS 8C AC KH TC", "7S TD AH JD 8H AD", "7C QH KD JH 7H 9H"],
        "AS",
        ["7D TH 9D", "9C KC QD", "9S JC JS"],
        ["take", "keep", *_TRICKS_OF_THREE.split()],
    ),
    4: deberc(
        ["8D 7C AH KC 7D AD", "KH AC 8H 9S QS TH", "KS JS 8S 9D QD 9C", "TC 7H 7S JC QH AS"],
        "9H",
        ["QC JH", "8C KD", "TS JD", "TD 9H"],
        ["take", *_TRICKS_OF_FOUR.split()],
    ),
}
# Everyone has a run, and seat 1 a bella too, once diamonds are trump.
_CALLS = {
    3: (
        ["7D 8S AS JH QH KH", "KD QD 9C TC JC QC", "9S TS JS 7H 8H 9D"],
        "JD",
        ["8D TD AH", "AC KS QS", "7C 8C KC"],
    ),
    4: (
        ["8S AS QH KH AH TD", "KD QD 9C TC JC QC", "9S TS JS 7H 8H 9D", "9H TH JH JD QS 7D"],
        "8D",
        ["KC 8D", "AC KS", "7C 8C", "7S AD"],
    ),
}
TAKEN = ("take", "keep")
CALLS = ("KD runs bella", "9D runs", "JD runs")


def with_a_pot(seats, *moves, **rules):
    """The second deal, after these moves."""
    second = deberc(*_CALLS[seats], list(moves))
    return _HANGING[seats] | {"rules": rules, "deals": _HANGING[seats]["deals"] + second["deals"]}


def before_the_last_card(seats, **rules):
    """Of the first deal."""
    [deal] = _HANGING[seats]["deals"]
    return _HANGING[seats] | {"rules": rules, "deals": [deal | {"moves": deal["moves"][:-1]}]}


EIGHT_CARDS = trick_call(
    [
        "7C TD QD KH AH 8S JS AS",
        "8C 9C 7D 8D 7H 8H 7S 9S",
        "TC JC 9D JD 9H TH TS QS",
        "QC KC AC KD AD JH QH KS",
    ],
    0,
    *("bid 1", "bid 2", "bid 3"),
    deals="down",
)
DUEL = deberc(["7S 8S AS 7H JH 8D", "9S 9H 7C 8C 9C TC"], "QH", ["9D TD JD", "KC QC AC"], [])
