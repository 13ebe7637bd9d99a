import random

import pytest

from tests.bots.support import last_to_play_on_a_trick
from tests.rules.support import (
    FIRST_TABLES,
    TABLES,
    after,
    random_play,
    rearranged,
    table_id,
    trick_call,
)
from trickhall.bots import plain_move
from trickhall.rules import Match, MoveKind, seat_to_move, seat_view

every_table = pytest.mark.parametrize("rules", TABLES, ids=table_id)


def advice(state):
    return str(plain_move(seat_view(state, seat_to_move(state))))


@every_table
def test_its_move_is_legal_calls_all_it_can_and_ignores_unseen_cards(rules):
    rng = random.Random(1)
    for match in random_play(rules):
        move = plain_move(match.view(match.turn))
        assert move in match.legal
        assert move.kind is not MoveKind.KEEP
        if move.kind is MoveKind.CARD:
            assert move == max(other for other in match.legal if other.value == move.value)
        assert advice(rearranged(match.state, match.turn, rng)) == str(move)


@pytest.mark.parametrize("rules", [r for r in FIRST_TABLES if r.target == 501], ids=table_id)
def test_it_wins_well_over_its_share_against_random_play(rules):
    rng, wins = random.Random(1), 0
    for seed in range(20):
        match = Match(rules, bytes([seed]))
        while (seat := match.turn) is not None:
            match.play(
                rng.choice(match.legal) if seat % rules.sides else plain_move(match.view(seat))
            )
        wins += 0 in match.state.winners
    assert wins >= 1.5 * 20 / rules.sides


@pytest.mark.parametrize(("bid", "card"), [(0, "JS"), (2, "AS")])
def test_it_plays_to_its_bid(bid, card):
    assert advice(after(trick_call("KS QC", "AS JS"), f"bid 1, bid {bid}, KS")) == card


def test_it_gives_points_to_its_partners_trick():
    assert advice(last_to_play_on_a_trick(partner_is_winning=False)) == "8C"
    assert advice(last_to_play_on_a_trick(partner_is_winning=True)) == "TC"
