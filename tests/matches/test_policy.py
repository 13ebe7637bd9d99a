"""The rules for leaving, not coming and stalling, one story each."""

import pytest

from tests.matches.lives import GRACE, TO_JOIN, Life, setup_of
from trickhall.api.game.v1 import facts_pb2
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.rules import Game, Rules
from trickhall.wire.events import SeatVacated

PAIR, TRIO = Rules(Game.TRICK_CALL, 2), Rules(Game.TRICK_CALL, 3)
PARTNERS = Rules(Game.DEBERC, 4, 1001)


def story(rules, *plans, people=None, mode=pb.MODE_MATCHMADE, seed=0):
    """Everyone is there from the start, unless their first deed is to doze."""
    people = range(rules.seats) if people is None else people
    come = [(0, seat, "play") for seat in people if (0, seat, "doze") not in plans]
    return Life(setup_of(rules, people, mode), [*come, *plans], seed)


def won_at_the_table_by(seat, rules, *plans, **options):
    lives = (story(rules, *plans, seed=seed, **options) for seed in range(50))
    return next(
        life
        for life in lives
        if life.result.table_places[:].count(1) == 1 == life.result.table_places[seat]
    )


def absences_of(life, seat):
    events = [event for state in life.states for event in state.last.events]
    return [e.absence for e in events if isinstance(e, SeatVacated) and e.seat == seat]


def timeouts(life):
    return sum(state.last.actor == pb.ACTOR_TIMEOUT for state in life.states)


@pytest.mark.parametrize("mode", [pb.MODE_MATCHMADE, pb.MODE_PRIVATE])
@pytest.mark.parametrize("deed", ["leave", "doze"])
def test_someone_who_goes_is_last_although_their_bot_outscores_the_rest(mode, deed):
    life = won_at_the_table_by(1, PAIR, (5, 1, deed), mode=mode)

    assert (life.result.places, life.result.table_places) == ([1, 2], [2, 1])
    assert life.fates == ["finished", "left"]
    left = life.result.outcomes[1]
    assert (left.deal, left.move, left.own_moves, left.moves) == (
        1,
        1 if deed == "leave" else 2,
        3,
        44,
    )


def test_whoever_stayed_may_take_the_win_at_once_and_is_no_leaver():
    life = story(PAIR, (5, 1, "leave"), (6, 0, "leave"))

    assert (life.now, life.result.reason) == (7, pb.END_REASON_FORFEIT)
    assert (life.result.places, life.fates) == ([1, 2], ["finished", "left"])


def test_leaving_is_for_good_in_a_rated_match_alone():
    rated, private = (
        story(PAIR, (5, 1, "leave"), (6, 1, "play"), mode=mode)
        for mode in (pb.MODE_MATCHMADE, pb.MODE_PRIVATE)
    )

    assert (rated.fates, private.fates) == (["finished", "left"], ["finished", "finished"])


def test_leaving_while_the_opponent_may_still_return_wins_only_if_they_do_not():
    gone_at = 80
    plans = (5, 1, "doze"), (gone_at, 0, "leave")

    never_back, back = story(PAIR, *plans), story(PAIR, *plans, (gone_at + 5, 1, "play"))

    assert (never_back.result.places, never_back.fates) == ([1, 2], ["finished", "left"])
    assert (back.result.places, back.fates) == ([2, 1], ["left", "finished"])


def test_the_first_to_leave_is_last_and_the_one_who_stays_is_ahead_of_the_bots():
    plans = (5, 2, "leave"), (9, 0, "leave")
    life = won_at_the_table_by(3, Rules(Game.TRICK_CALL), *plans, people=[0, 1, 2])

    assert life.result.places == [3, 1, 4, 2]


def test_a_partner_who_stays_gets_the_real_result():
    for seed in range(4):
        life = story(PARTNERS, (5, 0, "leave"), seed=seed)

        assert life.result.places == [2, *life.result.table_places[1:]]
        assert life.fates == ["left", "finished", "finished", "finished"]


def test_a_match_is_called_off_when_someone_does_not_come():
    life = story(TRIO, (0, 2, "doze"))

    assert (life.now - 1, life.result.reason) == (TO_JOIN, pb.END_REASON_NOT_JOINED)
    assert (life.result.ending, life.result.places) == (pb.ENDING_ABORTED, [])
    assert life.fates == ["finished", "finished", "never_came"]
    assert story(TRIO, (0, 2, "doze"), (TO_JOIN - 1, 2, "play")).fates == ["finished"] * 3


def test_staying_away_past_the_grace_is_for_good():
    life = story(PARTNERS, (5, 1, "doze"))
    lost_at = next(s.last.at_ms - life.state.started_at_ms for s in life.states if s.absent) // 1000

    in_time, too_late = (
        story(PARTNERS, (5, 1, "doze"), (lost_at + wait, 1, "play")) for wait in (GRACE, GRACE + 1)
    )

    assert (in_time.fates[1], too_late.fates[1]) == ("finished", "left")
    assert absences_of(too_late, 1) == [facts_pb2.ABSENCE_TIMED_OUT, facts_pb2.ABSENCE_STAYED_AWAY]


@pytest.mark.parametrize("mode", [pb.MODE_MATCHMADE, pb.MODE_PUBLIC])
def test_taking_the_seat_back_and_never_moving_costs_the_others_five_turns(mode):
    life = story(PAIR, *((second, 1, "peek") for second in range(900)), mode=mode)

    assert timeouts(life) == 5
    assert absences_of(life, 1) == [facts_pb2.ABSENCE_TIMED_OUT] * 3 + [facts_pb2.ABSENCE_STALLED]
    assert (life.fates, life.result.places) == (["finished", "stalled"], [1, 2])


def test_coming_back_for_the_end_of_a_bots_match_does_not_win_it():
    plans = (0, 1, "doze"), (1, 1, "peek")
    played = won_at_the_table_by(1, PAIR, *plans, mode=pb.MODE_PUBLIC)

    life = story(PAIR, *plans, (played.now - 1, 1, "peek"), mode=pb.MODE_PUBLIC, seed=played.seed)

    assert not life.state.absent
    assert (life.fates, life.result.places) == (["finished", "stalled"], [1, 2])


def test_a_bad_connection_keeps_its_seat_however_often_it_drops():
    drops = [
        (start + after, 1, deed)
        for start in range(30, 3000, 130)
        for after, deed in ((0, "doze"), (60, "peek"), (90, "peek"), (120, "play"))
    ]
    life = story(PARTNERS, *drops, seed=1)

    assert len(absences_of(life, 1)) > 6
    assert set(absences_of(life, 1)) == {facts_pb2.ABSENCE_TIMED_OUT}


@pytest.mark.parametrize("rules", [PAIR, PARTNERS])
def test_when_all_fall_silent_together_nobody_is_to_blame(rules):
    silence = [(10, seat, "doze") for seat in range(rules.seats)]

    life = story(rules, *silence)
    back = story(rules, *silence, *((life.now - 2, seat, "play") for seat in range(rules.seats)))

    assert (life.result.reason, life.result.places) == (pb.END_REASON_EVERYONE_LEFT, [])
    assert life.fates == back.fates == ["finished"] * rules.seats
    assert back.result.reason == pb.END_REASON_PLAYED_OUT


def test_someone_who_left_loses_even_if_the_rest_then_fall_silent():
    life = story(TRIO, (5, 2, "leave"), (10, 0, "doze"), (10, 1, "doze"))

    assert (life.result.places, life.fates) == ([1, 1, 3], ["finished", "finished", "left"])
