from hashlib import sha256

import pytest

from harness.tables import ordinary_deal, read_log, start_table
from trickhall.api.game.v1 import match_pb2
from trickhall.matches.state import states_of
from trickhall.matches.views import update_for
from trickhall.rules import Game, Rules

SHAPES = [Rules(game, seats) for game in Game for seats in (2, 3, 4)]


async def logged(system, table):
    (entry,) = [e for e in await read_log(system) if e.ended.setup.match_id == table.id]
    return entry


@pytest.mark.parametrize("rules", SHAPES, ids=lambda rules: f"{rules.game}-{rules.seats}")
async def test_views_kept_from_updates_end_equal_to_the_logs(system, rules):
    table = await start_table(system, rules)

    views = await table.play_out()

    entry = await logged(system, table)
    *_, final = states_of(entry.log.commits)
    assert views == [update_for(None, final, seat).view for seat in range(rules.seats)]
    assert entry.ended.ending == match_pb2.ENDING_FINISHED
    assert [score.total for score in entry.ended.sheet[-1].seats] == views[0].totals


@pytest.mark.parametrize("game", Game)
async def test_the_ai_service_plays_the_empty_seats(system, game):
    rules = Rules(game, target=0)
    table = await start_table(system, rules, people=1, deals=[ordinary_deal(rules)])

    (view,) = await table.play_out()

    actors = {commit.actor for commit in (await logged(system, table)).log.commits}
    assert actors - {match_pb2.ACTOR_UNSPECIFIED} == {match_pb2.ACTOR_PERSON, match_pb2.ACTOR_BOT}
    assert sha256(bytes.fromhex(view.result.seed)).hexdigest() == view.table.seed_commitment
