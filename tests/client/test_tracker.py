import random

import pytest

from trickhall.api.game.v1.game_pb2 import Move
from trickhall.api.game.v1.match_pb2 import MatchSetup, Occupant
from trickhall.api.table.v1.view_pb2 import TableEvent, Turn, Update, View
from trickhall.client.tracker import MatchTracker, merge_view
from trickhall.matches.state import apply_commit
from trickhall.matches.views import decode_seat_view, update_for
from trickhall.rules import Game, Rules, legal_moves, seat_to_move, seat_view
from trickhall.services.table.match import referee
from trickhall.wire.events import decode_commit, encode_commit
from trickhall.wire.values import encode_rules


def update(version, *, snapshot=False, restated=False, mine=False):
    turn = Turn(id=version, legal=[Move(bid=1)] if mine else [])
    events = [] if snapshot or restated else [TableEvent()]
    return Update(version=version, snapshot=snapshot, events=events, view=View(turn=turn))


def tracker_at(version, **options):
    tracker = MatchTracker()
    tracker.receive(update(version, snapshot=True, **options))
    tracker.take()
    return tracker


def test_an_update_that_comes_twice_is_given_once():
    tracker = tracker_at(5)

    assert all(tracker.receive(update(version)) for version in (6, 6, 5, 7))

    assert [taken.version for taken in iter(tracker.take, None)] == [6, 7]


def test_a_gap_asks_for_a_new_stream():
    tracker = tracker_at(5)

    assert not tracker.receive(update(7))
    assert tracker.received_version == 5


def test_a_turn_that_is_restated_after_being_answered_offers_no_moves():
    tracker = tracker_at(5, mine=True)
    tracker.receive(update(5, restated=True, mine=True))

    tracker.confirm(turn_id=5, version=6)

    assert not tracker.take().view.turn.legal


def test_confirmed_moves_that_the_server_no_longer_has_are_counted_as_lost():
    tracker = tracker_at(1)
    for version in (2, 6, 10):
        tracker.confirm(version - 1, version)

    tracker.receive(update(5, snapshot=True))

    assert tracker.lost_moves == 2


@pytest.mark.parametrize("game", Game)
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_merged_updates_always_equal_the_snapshot_and_the_rules_own_view(game, seats):
    chance = random.Random(f"{game} {seats}")
    setup = MatchSetup(rules=encode_rules(Rules(game, seats)), seats=[Occupant(bot=2)] * seats)
    decision = referee.open_match(setup, chance.randbytes(32))
    views = {seat: View() for seat in (None, *range(seats))}
    before = None
    while True:
        commit = referee.enact(before, decision, 0).last
        state = apply_commit(before, decode_commit(encode_commit(commit)))
        for seat, view in views.items():
            merge_view(view, update_for(before, state, seat))
            assert view == update_for(None, state, seat).view
            assert seat is None or decode_seat_view(view) == seat_view(state.game, seat)
        if state.ending:
            break
        before, mover = state, seat_to_move(state.game)
        if mover is None:
            decision = referee.close_secret_turn(state)
        else:
            decision = referee.make_move(
                state, mover, chance.choice(legal_moves(state.game, mover)), 1
            )
