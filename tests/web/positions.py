"""Positions to sit down at, in seat 0."""


def deberc(hands, upcard, draws, moves, dealer=None, **rules):
    cards = {"hands": [h.split() for h in hands], "draws": [d.split() for d in draws]}
    deal = cards | {"upcard": upcard, "moves": moves}
    dealer = len(hands) - 1 if dealer is None else dealer
    return {
        "game": "deberc",
        "seats": len(hands),
        "dealer": dealer,
        "rules": rules,
        "deals": [deal],
    }


def duel(*moves, **options):
    hands, draws = ["7S 8S AS 7H JH 8D", "9S 9H 7C 8C 9C TC"], ["9D TD JD", "KC QC AC"]
    return deberc(hands, "QH", draws, list(moves), **options)


def trick_call(hands, dealer, *moves, **rules):
    deal = {"hands": [hand.split() for hand in hands], "moves": list(moves)}
    table = {"game": "trick_call", "seats": len(hands), "dealer": dealer}
    return table | {"rules": rules, "deals": [deal]}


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
