"""A contest's match can be stopped where it stands."""

from harness.tables import internal, start_table, until
from trickhall.api.game.v1 import match_pb2 as pb
from trickhall.api.table.v1.internal_pb2 import StopMatchRequest
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role

RULES = Rules(Game.TRICK_CALL, 3, most_cards=3)
IN_A_TOURNAMENT = {
    "mode": pb.MODE_CONTEST,
    "contest": pb.Contest(kind=pb.CONTEST_KIND_TOURNAMENT, id="club", round=1),
}


async def stopped(system, table, match, **how):
    for _ in range(2):
        await internal(system, Role.LOBBY).StopMatch(StopMatchRequest(match_id=table.id, **how))
    await until(match, lambda view: view.HasField("result"))
    return match.view.result


async def test_at_the_time_limit_the_finished_deals_decide_and_a_leaver_is_last(system):
    table = await start_table(system, RULES, 2, **IN_A_TOURNAMENT)
    await table.stream(1).leave()
    async with table.stream(0) as match:
        while True:
            await until(match, lambda view: view.turn.legal)
            if match.view.sheet:
                break
            version = await match.act(match.view.turn.legal[0])
            while (await anext(match)).version < version:
                pass
        result = await stopped(system, table, match)

    own, _, bots = match.view.totals
    assert (result.ending, result.reason) == (pb.ENDING_ABANDONED, pb.END_REASON_TIME_LIMIT)
    assert result.places == [1 + (bots > own), 3, 1 + (own > bots)]


async def test_one_person_has_a_clock_and_no_place_before_a_deal_is_finished(system):
    for how, reason in (
        ({}, pb.END_REASON_TIME_LIMIT),
        ({"cancelled": True}, pb.END_REASON_CANCELLED),
    ):
        table = await start_table(system, RULES, 1, **IN_A_TOURNAMENT)
        async with table.stream(0) as match:
            await until(match, lambda view: view.turn.legal)
            assert match.view.turn.deadline_in_ms > 0
            result = await stopped(system, table, match, **how)
        assert (result.reason, result.places) == (reason, [])


async def test_a_match_of_no_contest_goes_on(system):
    table = await start_table(system, RULES, 1)
    await internal(system, Role.LOBBY).StopMatch(StopMatchRequest(match_id=table.id))
    async with table.stream(0) as match:
        await until(match, lambda view: view.turn.legal)
        assert not match.view.HasField("result")
