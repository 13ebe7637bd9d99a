"""Whether the coach's mistakes are real, and how many the network alone would find.

A mistake is real if a long search on other layouts finds the advised move better by more than
twice its own error.
"""

from collections import Counter

from trickhall.bots.appraisal import appraise
from trickhall.bots.review import SURE_AT, judge
from trickhall.bots.search import Search
from trickhall.games.mistakes import Mistake
from trickhall.rules import Phase

from .figures import ratio
from .positions import some_choices

LONG_ROUNDS = 32


def measure(rules, cards, number):
    row = Counter()
    for choice in some_choices(rules, cards, 25):
        view, decision, estimates = choice.view, judge(choice), appraise(choice.view)
        rough = next(estimate for estimate in estimates if estimate.move == choice.move)
        advised = {"coach": decision.best.move} if decision.mistake else {}
        if rough.loss > SURE_AT * rough.error:
            advised["network"] = estimates[0].move
        is_card = view.deal.phase is Phase.PLAY
        row.update(cards=is_card, unexplained=decision.mistake is Mistake.PLAYS_OUT_WORSE)
        if advised:
            long = Search(view, 1, list(dict.fromkeys([*advised.values(), choice.move])))
            for _ in range(LONG_ROUNDS):
                long.try_once(narrowing=False)
        for who, move in advised.items():
            gain, error = long.gain(move, choice.move)
            row[who] += 1
            row[f"{who} better"] += gain > 0
            row[f"{who} real"] += (is_real := gain > SURE_AT * error)
            row[f"{who} real cards"] += is_real and is_card
    return row


def report(rules, rows):
    return {
        "matches": len(rows),
        "% of mistakes that are real": ratio(rows, "coach real", "coach", 100),
        "% in which the advice is better at all": ratio(rows, "coach better", "coach", 100),
        "% with no particular reason": ratio(rows, "unexplained", "coach", 100),
        "real mistakes in 100 cards": ratio(rows, "coach real cards", "cards", 100),
        "the same, by the network alone": ratio(rows, "network real cards", "cards", 100),
        "times as many": ratio(rows, "coach real cards", "network real cards"),
    }
