"""The bots under house rules. `python -m training.strength` measures them under each."""

import json
from dataclasses import replace

import pytest

from tests.rules.support import HOUSE_TABLES, after, deberc, table_id, trick_call
from trickhall.bots import Level, choose, plain_move
from trickhall.bots.appraisal import WEIGHTS, appraise
from trickhall.bots.arena import figures, level_player, plain_player, play_round
from trickhall.bots.shapes import EXPERTS, network_name
from trickhall.games.catalog import TERMS
from trickhall.rules import Game, Rules, seat_view

TAUGHT = json.loads((WEIGHTS / "taught.json").read_bytes())


@pytest.mark.parametrize("game", Game)
def test_no_choice_goes_to_a_network_that_was_not_trained_under_it(game):
    """If a new one fails here, run `python -m training --variants`."""
    tables = [Rules(game, seats) for seats in (2, 3, 4)]
    tables += [rules for rules in HOUSE_TABLES if rules.game is game]
    for option in TERMS[game].options:
        for rules in (replace(t, **{option.name: v}) for t in tables for v in option.choices):
            if EXPERTS[game].variant(rules):
                chosen = {f"{each.name}={value}" for each, value in rules.unusual()}
                assert chosen <= set(TAUGHT[network_name(rules)]), rules


@pytest.mark.parametrize(("scoring", "loss"), [("trick_call", 4), ("classic", 11)])
def test_a_sure_bid_is_valued_in_the_tables_own_points(scoring, loss):
    best, miss = appraise(seat_view(trick_call("AH", "7C", "8C", "9C", scoring=scoring), 0))
    assert str(best.move) == "bid 1"
    assert miss.loss == pytest.approx(loss, rel=0.35)


def test_a_strong_hand_is_worth_more_when_the_winner_takes_all():
    hands = "JH 9H AH 7H AS AC | 8C 9D QS", "7C 8D QD 7S 9S QC | KD TD JS"
    usual, taking_all = (
        appraise(seat_view(deberc(*hands, upcard="TH", winner_takes_all=all_), 0))[0]
        for all_ in (False, True)
    )
    assert taking_all.value > usual.value + 15


@pytest.mark.parametrize(("card", "bid"), [("AS", "bid 1"), ("AH", "bid 0")])
def test_the_bots_know_that_spades_are_the_first_rotating_trump(card, bid):
    start = trick_call("AC", card, "8C", "9C", trump="rotating")
    view = seat_view(after(start, "bid 0"), 1)
    assert str(plain_move(view)) == str(choose(view, Level.EXPERT, 0)) == bid


@pytest.mark.parametrize(
    ("rules", "rounds"),
    [
        (Rules("trick_call", 2, most_cards=6, deals="down", hook=False, scoring="classic"), 40),
        (Rules("deberc", 2, 301, seven_swap=False, winner_takes_all=True, ski_penalty=100), 60),
    ],
    ids=lambda each: table_id(each) if isinstance(each, Rules) else "",
)
def test_the_expert_beats_the_plain_bot(rules, rounds):
    expert = level_player(Level.EXPERT, 0)
    _, lead = figures([play_round(rules, expert, plain_player, 0, n) for n in range(rounds)])
    assert lead.mean > 2 * lead.error
