"""Random orders of joining, moving, timing out, leaving and returning, at every shape of table."""

import io
import json
import random

import pytest

from tests.matches.lives import Life, setup_of
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.api.table.v1.view_pb2 import View
from trickhall.cli.results import places_in
from trickhall.client.tracker import merge_view
from trickhall.matches.results import summary_of
from trickhall.matches.state import states_of
from trickhall.matches.views import update_for
from trickhall.rules import Game, Rules
from trickhall.rules.records.reading import read_entries
from trickhall.services.ranking.ledger import Ledger
from trickhall.services.ranking.plays import plays_of
from trickhall.services.replay.formats import events, parquet, records
from trickhall.services.replay.formats.output import open_output
from trickhall.services.replay.formats.transcript import match_of
from trickhall.services.replay.verification import first_difference
from trickhall.wire.words import result_in_words

SHAPES = [
    *(Rules(Game.TRICK_CALL, seats) for seats in (2, 3, 4)),
    *(Rules(Game.DEBERC, seats, target=0) for seats in (2, 3, 4)),
    Rules(Game.DEBERC, 4, target=0, partners=False),
]
every_shape = pytest.mark.parametrize("rules", SHAPES, ids=str)


def random_life(rules, number, modes):
    chance = random.Random(f"{rules} {number}")
    people = chance.sample(range(rules.seats), chance.choice([2, rules.seats, rules.seats]))
    plans = []
    for seat in people:
        second = chance.choice([0, 0, 0, 0, 0, 3, 12, 25, 45])
        for deed in ["play", *chance.choices(["leave", "doze", "doze", "peek", "play"], k=5)]:
            plans.append((second, seat, deed))
            second += chance.choice([2, 8, 20, 50, 90])
    return Life(setup_of(rules, people, chance.choice(modes), number), plans, number)


def counted(life):
    plays = plays_of(1, summary_of(life.state))
    Ledger().count(plays)
    return {play.seat: play for play in plays}


@every_shape
def test_every_reader_gives_the_same_result(rules, tmp_path):
    modes = [pb.MODE_MATCHMADE, pb.MODE_MATCHMADE, pb.MODE_PRIVATE]
    lives = [random_life(rules, number, modes) for number in range(20)]
    matches = [match_of(life.log) for life in lives]
    with open_output(tmp_path, "parquet", {}, overwrite=False) as output:
        output.write(matches, "")
    as_events = events.read_matches(read_entries(io.BytesIO(events.encode(matches)[0])))
    as_records = map(json.loads, records.encode(matches)[0].splitlines())

    for life, match, (_, reread), record, row in zip(
        lives, matches, as_events, as_records, parquet.read_records(tmp_path), strict=True
    ):
        official, seen, before = result_in_words(life.result), View(), None
        for state in states_of(match.log.commits):
            merge_view(seen, update_for(before, state, None))
            before = state
        assert seen == update_for(None, life.state, None).view
        for holder in (seen.result, summary_of(life.state), match.summary, reread.summary):
            assert result_in_words(holder) == official
        for written in (record, row):
            assert {key: written[key] for key in official} == official
            assert written["totals"] == list(life.state.game.totals)
            assert first_difference(written, match.log) is None
        assert record["stood_in"] == row["stood_in"]
        places = places_in(official, rules.seats) or [0] * rules.seats
        for seat, play in counted(life).items():
            assert play.place == places[seat]
            assert play.left == (life.fates[seat] != "finished")
    assert len({life.result.reason for life in lives}) >= 3


@every_shape
def test_leaving_never_gains_and_staying_never_costs_more(rules):
    compared = 0
    for number in range(30):
        life = random_life(rules, number, [pb.MODE_MATCHMADE])
        chance = random.Random(number)
        me = chance.choice(life.plans)[1]
        plans = [(0, me, "play"), *(plan for plan in life.plans if plan[1] != me)]
        stayed = Life(life.setup, plans, number)
        left = Life(life.setup, [*plans, (chance.randrange(stayed.now), me, "leave")], number)

        assert stayed.fates[me] == "finished"
        staying, leaving = counted(stayed)[me], counted(left)[me]
        assert leaving.rating_change <= staying.rating_change
        assert leaving.experience_gained <= staying.experience_gained
        if stayed.result.places and left.result.places:
            assert left.result.places[me] >= stayed.result.places[me]
            compared += 1
    assert compared >= 10
