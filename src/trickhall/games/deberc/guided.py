"""The guided first match: one deal with the seven, a run, bella and the last trick in it.

If seat 0 plays as the browser's `deberc-guide.js` advises, the bot cannot change who takes what.
"""

RECORD = {
    "game": "deberc",
    "seats": 2,
    "dealer": 1,
    "rules": {"target": 0},
    "deals": [
        {
            "hands": [["JH", "9H", "QH", "7H", "AS", "7D"], ["AH", "KS", "AD", "8C", "9C", "AC"]],
            "upcard": "KH",
            "draws": [["TS", "8D", "7C"], ["TH", "8S", "TC"]],
            "bottom": "QD",
            "moves": [],
        }
    ],
}
