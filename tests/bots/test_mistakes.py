"""Slips that no level makes, and reasons that are true of the cards as they really lie."""

import random
from itertools import permutations

import pytest

from tests.bots.support import QUICK_LEVELS, last_to_play_on_a_trick
from tests.rules.support import after, deberc, random_play, table_id, trick_call
from trickhall.api.ai.v1.advice_pb2 import MistakeKind
from trickhall.bots import Level, choose
from trickhall.bots.appraisal import MISTAKES, SLATES
from trickhall.games.mistakes import Mistake
from trickhall.rules import Rules, decide, parse_move, seat_to_move, seat_view
from trickhall.rules.engine import next_moves


def view_of(state):
    return seat_view(state, seat_to_move(state))


def mistake_in(state, played, better):
    view = view_of(state)
    slate = SLATES[view.rules.game].slate_of(view)
    return MISTAKES[view.rules.game].mistake_in(slate, view.hand, played, better)


def test_every_kind_has_its_code():
    assert [f"MISTAKE_KIND_{kind.name}" for kind in Mistake] == MistakeKind.keys()[1:]


@pytest.mark.parametrize("level", Level)
def test_nobody_drops_the_trump_nine_under_a_partners_jack(level):
    others = [rank + suit for suit in "CSH" for rank in "789TJQKA"]
    others.remove("AH")
    for seed in range(3 if level is Level.MASTER else 100):
        cards = iter(random.Random(seed).sample(others, len(others)))
        hands = []
        for trumps in (["JD", "KD"], ["8D", "QD"], ["9D", "7D"], ["AD", "TD"]):
            first = [*trumps, *(next(cards) for _ in range(4))]
            draw = [next(cards) for _ in range(1 if len(hands) == 3 else 2)]
            hands.append(f"{' '.join(first)} | {' '.join(draw + ['AH'] * (len(draw) == 1))}")
        state = after(deberc(*hands, upcard="AH"), "pass, pass, pass, pass, trump D, JD, 8D")
        assert str(choose(view_of(state), level, seed)).startswith("7D")


@pytest.mark.parametrize("level", QUICK_LEVELS)
def test_nobody_feeds_a_ten_to_a_lost_trick(level):
    view = view_of(last_to_play_on_a_trick(partner_is_winning=False))
    assert {str(choose(view, level, seed))[:2] for seed in range(50)} == {"8C"}


@pytest.mark.parametrize(
    ("bid", "played", "better", "kind"),
    [
        (0, "AS", "7S", Mistake.TOOK_UNWANTED_TRICK),
        (0, "7S", "JS", Mistake.KEPT_DANGEROUS_CARD),
        (1, "JS", "7S", Mistake.THREW_STRONGER_CARD),
        (1, "7S", "AS", Mistake.PASSED_UP_TRICK),
        (3, "7S", "AS", Mistake.NEEDED_EVERY_TRICK),
        (1, "AS", "7S", Mistake.TOOK_TRICK_EARLY),
        (0, "JS", "7S", Mistake.SPENT_STRONGER_CARD),
        (0, "7S", "AS", Mistake.LEFT_TRICK_TO_RIVAL),
    ],
)
def test_a_reason_in_trick_call_follows_from_the_tricks_needed(bid, played, better, kind):
    start = trick_call("KS 7C 7D", "8S 8C 8D", "9S 9C 9D", "AS JS 7S")
    state = after(start, f"bid 3, bid 1, bid 0, bid {bid}, KS, 8S, 9S")
    assert mistake_in(state, parse_move(played), parse_move(better)) is kind


@pytest.mark.parametrize("rules", [Rules("deberc", n, 0) for n in (2, 3, 4)], ids=table_id)
def test_a_trick_that_a_reason_calls_sure_is_so_whatever_follows(rules):
    def winners(state, move):
        tricks, state = len(state.deal.tricks), decide(state, seat_to_move(state), move).state
        if len(state.deal.tricks) > tricks:
            return {state.deal.tricks[-1].winner % rules.sides}
        return set().union(*(winners(state, each) for each in next_moves(state)))

    met = set()
    for seed in range(12):
        for match in random_play(rules, seed):
            state = match.state
            for played, better in permutations(match.legal, 2) if state.deal.trick else ():
                kind, ours = mistake_in(state, played, better), {match.turn % rules.sides}
                met.add(kind)
                if kind in (Mistake.MISSED_SURE_TRICK, Mistake.WITHHELD_POINTS):
                    assert winners(state, better) == ours
                elif kind is Mistake.GAVE_POINTS_AWAY:
                    assert not ours & (winners(state, played) | winners(state, better))
    assert met >= {Mistake.MISSED_SURE_TRICK, Mistake.WITHHELD_POINTS, Mistake.GAVE_POINTS_AWAY}


@pytest.mark.parametrize("seats", [2, 4])
def test_a_blunder_with_two_cards_left_never_gains_and_may_be_in_another_suit(seats):
    def leads(state, move, side):
        """The least and the most that can follow."""
        state = decide(state, seat_to_move(state), move).state
        if state.sheet:
            return [state.totals[side] - state.totals[1 - side]] * 2
        later = [lead for each in next_moves(state) for lead in leads(state, each, side)]
        return min(later), max(later)

    rules, across_suits = Rules("deberc", seats, 0, forced_dealer=True), 0
    for seed in range(150):
        for match in random_play(rules, seed):
            view = match.view(match.turn)
            if view.hand.bit_count() != 2 or len(view.legal) != 2:
                continue
            slate = SLATES[rules.game].slate_of(view)
            for played, other in permutations(view.legal):
                if MISTAKES[rules.game].is_blunder(slate, view.hand, played, view.legal):
                    across_suits += played.value >> 3 != other.value >> 3
                    worse, better = (leads(match.state, m, view.seat % 2) for m in (played, other))
                    assert worse[0] <= better[0]
                    assert worse[1] <= better[1]
    assert across_suits
