"""The guided first match: a trump, following suit, leading an ace, and throwing one away.

Whatever the bots do, seat 0 makes each bid that the browser's `trick-call-guide.js` advises.
"""

_DEALS = [
    ["8H", "9D", "KC", "AC"],
    ["7S 8D", "9S JC", "TS QC", "KS QS"],
    ["AC 7D 8S", "9C AD 9S", "TC 9D AS", "8C TD TS"],
    ["AH KH QH AS", "AC KC 7D 8D", "AD KD 7C 8C", "QC JC QD JD"],
]

RECORD = {
    "game": "trick_call",
    "seats": 4,
    "dealer": 1,
    "rules": {"most_cards": len(_DEALS)},
    "deals": [{"hands": [hand.split() for hand in hands], "moves": []} for hands in _DEALS],
}
