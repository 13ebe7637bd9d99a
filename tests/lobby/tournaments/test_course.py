"""Whole tournaments without a server: plans, time, entrants and draws."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from tests.lobby.support import one_deal, refused
from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.client import Rules, TableSettings
from trickhall.services.lobby.tournaments import course
from trickhall.services.lobby.tournaments.field import Entrant, Field
from trickhall.services.lobby.tournaments.plans import checked_plan
from trickhall.services.lobby.tournaments.scoring import Result
from trickhall.wire.ids import new_id

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


def made(seats=2, **plan):
    plan = checked_plan(pb.TournamentPlan(**{"rules": one_deal(seats)} | plan), NOON)
    return course.planned(new_id(), "CODE", new_id(), plan, bytes(32), NOON)


def look(tournament, now, playing=False):
    tournament.keep_time(now, tables_playing=playing)
    tournament.plan_next_look(now)
    return tournament.state


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"rounds": 16}, "rounds must be from 1 to 15"),
        ({"starts_at": NOON - 3 * MINUTE}, "in the past"),
        ({"starts_at": {"seconds": 2**62}}, "within 90 days"),
        ({"round_limit": MINUTE / 2}, "round_limit must be from"),
        ({"round_limit": {"seconds": 2**62}}, "round_limit must be from"),
        ({"round_limit": MINUTE, "settings": TableSettings(turn_clock=MINUTE)}, "twice"),
        ({"pause": -MINUTE}, "pause must be"),
        ({"duplicate": True, "settings": TableSettings(allow_spectators=True)}, "spectators"),
        ({"bot_level": 9}, "bot_level"),
        ({"rules": Rules()}, "game must be"),
    ],
)
def test_a_bad_plan_is_refused_with_the_cause(plan, cause):
    with refused("BAD_REQUEST") as caught:
        made(**plan)
    assert cause in str(caught.value)


def test_a_heading_gives_its_time_unrounded():
    tournament = made()
    tournament.cancel(moment := NOON + timedelta(microseconds=999))
    assert tournament.heading().next_at.ToDatetime(UTC) == moment


def test_a_name_is_tidied_and_bounded():
    assert made(name="\ufeff Friday \n night ").plan.name == "Friday night"
    for name in ("x" * 49, "red \x1b[31m"):
        with refused("NAME_INVALID"):
            made(name=name)


def test_it_goes_from_entries_through_its_rounds_to_the_end():
    start = NOON + 60 * MINUTE
    tournament = made(starts_at=start, rounds=2)
    assert (tournament.state, tournament.round_to_check_in_for(NOON)) == (course.OPEN, None)
    assert look(tournament, tournament.wake_at) == course.CHECK_IN
    assert tournament.wake_at == start and not tournament.wants_round(start - MINUTE)
    now = start
    for after in (course.PAUSE, course.FINISHED):
        assert tournament.wants_round(now)
        tournament.begin_round(now)
        ends_at = now + 30 * MINUTE
        while not tournament.wants_tables_stopped(now):
            now = tournament.wake_at
            assert look(tournament, now, playing=True) == course.PLAYING
        assert now == ends_at
        assert look(tournament, now) == after
        now = tournament.next_at
    with refused("TOURNAMENT_OVER"):
        tournament.cancel(now)


def test_an_outage_costs_neither_the_start_nor_a_rounds_time():
    tournament, back = made(), NOON + 90 * MINUTE
    look(tournament, back)
    assert not tournament.wants_round(back) and tournament.wants_round(back + MINUTE)
    tournament.begin_round(back + MINUTE)
    look(tournament, back + MINUTE, playing=True)
    look(tournament, later := back + 200 * MINUTE, playing=True)
    assert tournament.next_at - later == 30 * MINUTE - course.PULSE


def test_a_round_waits_a_while_for_two_sides():
    first, later = made(starts_at=NOON), made(starts_at=NOON)
    first.lack_sides(NOON + 4 * MINUTE, more_may_come=False)
    assert first.state == course.CHECK_IN
    first.lack_sides(NOON + 5 * MINUTE, more_may_come=True)
    assert first.state == course.CALLED_OFF
    later.begin_round(NOON)
    look(later, NOON)
    later.lack_sides(later.next_at, more_may_come=True)
    assert later.state == course.PAUSE
    later.lack_sides(later.next_at, more_may_come=False)
    assert later.state == course.FINISHED


@pytest.mark.parametrize("seed", range(30))
def test_whoever_comes_and_goes_the_ready_are_seated_once_and_partners_stay_together(seed):
    chance = Random(seed)
    tournament = made(chance.randint(2, 4), rounds=6, byes=seed % 2)
    ids = [new_id() for _ in range(chance.randint(6, 20))]
    entrants = {n: Entrant(n, each, ready_from=1) for n, each in enumerate(ids, 1)}
    if tournament.has_partners:
        entrants[2] = entrants[2]._replace(partner_id=ids[4])
        entrants[5] = entrants[5]._replace(partner_id=ids[1])
    blocks, tables, absent = {ids[0]: {ids[2]}, ids[2]: {ids[0]}}, [], set()
    for number in range(1, 7):
        field = Field(tournament, entrants.values(), tables)
        present = set(field.checked_in)
        assert present == {
            e.player_id for n, e in entrants.items() if not e.withdrawn and n not in absent
        }
        sides = field.sides_for(present, blocks)
        if len(sides) < 2:
            break
        tournament.begin_round(NOON)
        drawn = field.draw(sides, present, blocks)

        seated = [n for table in drawn for n in table.seats if n]
        resting = [
            e.number
            for t in drawn
            if not t.match_id
            for e in sides[t.sides[0]]
            if e.player_id in present
        ]
        assert sorted(seated + resting) == sorted(
            n for n, e in entrants.items() if e.player_id in present
        )
        for side, members in sides.items():
            assert all(each.side in (None, side) for each in members)
            entrants |= {each.number: each._replace(side=side) for each in members}
        for table in filter(lambda each: each.match_id, drawn):
            assert not {1, 3} <= set(table.seats)
            for seat, n in enumerate(table.seats):
                assert n is None or entrants[n].side == table.sides[seat % len(table.sides)]
        assert not tournament.has_partners or entrants[5].side == entrants[2].side == 2

        for table in drawn:
            left = [seat for seat, n in enumerate(table.seats) if n and chance.random() < 0.1]
            absent |= {table.seats[seat] for seat in left}
            result = Result(absent=left, changes=[[chance.randint(0, 9) for _ in table.sides]])
            tables = [*tables, table._replace(result=table.match_id and result)]
        going, returning = chance.choice(list(entrants)), chance.choice(list(entrants))
        entrants[going] = entrants[going]._replace(withdrawn=True)
        entrants[returning] = entrants[returning]._replace(withdrawn=False, ready_from=number + 1)
        absent.discard(returning)
        late = len(entrants) + 1
        entrants[late] = Entrant(late, new_id(), ready_from=number + 1)
    assert tournament.round


def test_a_trophy_needs_four_sides_that_played():
    def trophies(no_shows):
        tournament = made(rounds=1)
        tournament.begin_round(NOON)
        entrants = [Entrant(n, new_id(), 1, side=n) for n in range(1, 7)]
        field = Field(tournament, entrants, [])
        tables = [
            table._replace(result=Result(absent=[1] * (n < no_shows), changes=[[n + 1, 0]]))
            for n, table in enumerate(field.draw(field.sides, set(field.by_player), {}))
        ]
        look(tournament, NOON)
        return sorted(Field(tournament, entrants, tables).trophies.values())

    assert (trophies(2), trophies(3)) == ([1, 2, 3], [])
