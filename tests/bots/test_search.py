"""The master's search. `python -m benchmarks.master` measures how well it plays."""

import random
from itertools import islice

import numpy as np
import pytest

from tests.rules.support import TABLES, after, random_play, rearranged, table_id, trick_call
from trickhall.bots import Level, choose
from trickhall.bots.appraisal import SLATES, network_for
from trickhall.bots.search import Search, master_move
from trickhall.bots.search.batch import BATCH, Decisions
from trickhall.bots.search.layouts import IN_PEOPLE, Inference
from trickhall.bots.shapes import network_name
from trickhall.games import slate as at
from trickhall.games.world import HAND, MOST_MOVES
from trickhall.rules import Match, Rules, parse_card, seat_to_move, seat_view


def view_of(state):
    return seat_view(state, seat_to_move(state))


def layouts(view, trust, count):
    network = network_for(network_name(view.rules))
    made = Decisions.with_room(BATCH, BATCH * MOST_MOVES, network)
    return Inference(view, network, made, trust).layouts(count, random.Random(0)).worlds


@pytest.mark.parametrize("rules", TABLES, ids=table_id)
def test_every_move_is_valued_from_the_view_alone_on_layouts_that_fit_it(rules):
    rng = random.Random(1)
    for match in islice(random_play(rules, moves=60), 2, None, 19):
        if (seat := match.turn) is None:
            continue
        view, slate = match.view(seat), SLATES[rules.game].slate_of(match.view(seat))
        estimates = Search(view, 3).run(1).estimates()
        assert (
            Search(view_of(rearranged(match.state, seat, rng)), 3).run(1).estimates() == estimates
        )
        assert sorted(each.move for each in estimates) == sorted(view.legal)
        assert [each.loss for each in estimates] == sorted(each.loss for each in estimates)
        for world in layouts(view, IN_PEOPLE, 8).tolist():
            hands = world[HAND : HAND + rules.seats]
            assert world[at.DEAL : at.SIZE] == slate[at.DEAL :]
            assert hands[seat] == view.hand
            assert list(map(int.bit_count, hands)) == list(map(int.bit_count, match.state.hands))
            assert sum(hands).bit_count() == sum(map(int.bit_count, hands))
            assert not any(hand & slate[at.DENIED + n] for n, hand in enumerate(hands))


@pytest.mark.parametrize("rules", TABLES, ids=table_id)
def test_the_steps_of_a_deal_are_its_public_moves_and_the_slates_before_them(rules):
    match, rng, made = Match(rules, b"steps"), random.Random(2), []
    while match.turn is not None and len(match.state.sheet) < 3:
        view = match.view(match.turn)
        made = [each for each in made if each[0][at.DEAL] == view.deal.number]
        *steps, (now, _) = SLATES[rules.game].steps(view)
        assert [step for step in steps if step[1] != at.KEEP] == made
        match.play(move := rng.choice(view.legal))
        if view.deal.turn is not None:
            made.append((now, at.move_code(move)))


def test_a_bid_shifts_the_unseen_cards_but_rules_none_out():
    view = view_of(after(trick_call("AH", "7C", "8C", "9C"), "bid 0, bid 1"))
    hearts = 0xFF << (parse_card("7H") & ~7)

    def trump_shares(trust):
        return np.mean(layouts(view, trust, 400)[:, HAND : HAND + 2] & hearts != 0, axis=0)

    assert trump_shares(None) == pytest.approx([0.26, 0.26], abs=0.08)
    bid_none, bid_one = trump_shares(IN_PEOPLE)
    assert 0 < bid_none < 0.15
    assert 0.6 < bid_one < 1


def test_the_error_is_that_of_the_position_and_shrinks_with_the_search():
    sure = Search(view_of(trick_call("AH", "7C", "8C", "9C")), 0).run(8)
    assert sure.rounds == 1
    view = view_of(trick_call("KS 9H", "7C 7D", "8C 8D", "9C 9D"))
    search = Search(view, 0)
    errors = []
    for _ in range(9):
        search.try_once(narrowing=False)
        errors.append(search.gain(*view.legal[:2]).error)
    assert errors[-1] < errors[0] / 2


def test_a_search_that_runs_out_of_time_is_a_smaller_one():
    for match in islice(random_play(Rules("trick_call"), moves=70), 50, None, 4):
        view, answers = match.view(match.turn), iter([True, False])
        assert master_move(view, 0, 8, answers.__next__) == choose(view, Level.MASTER, 0, size=2)
