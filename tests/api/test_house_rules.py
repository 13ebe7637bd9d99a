"""Matches under house rules, from the lobby to ranking and the archive."""

import random
from datetime import timedelta

import pytest

from harness.system import eventually
from harness.tables import play_randomly
from tests.ranking.support import refusal_of
from trickhall.api.ai.v1.advice_pb2 import HintRequest, ReviewRequest
from trickhall.api.events.v1.events_pb2 import LogEntry
from trickhall.api.game.v1.match_pb2 import ACTOR_FALLBACK, TableSettings
from trickhall.api.ranking.v1 import ranking_pb2
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.client import Client
from trickhall.rules import Rules
from trickhall.services.replay.formats.records import record_for
from trickhall.services.replay.verification import first_difference
from trickhall.wire.values import encode_rules

QUICK = TableSettings(bot_pace=timedelta(), seven_window=timedelta(seconds=0.01))
TABLES = [
    Rules("trick_call", 3, most_cards=3, deals="down_up", trump="rotating", scoring="classic"),
    Rules("deberc", 4, 0, seven_swap=False, upcard_to="declarer", winner_takes_all=True),
]


@pytest.mark.parametrize("rules", TABLES, ids=lambda rules: rules.game)
async def test_every_service_follows_a_solo_matchs_house_rules(system, rules):
    async with Client(system.address) as client:
        await client.sign_in_as_guest()
        seat = await client.play_solo(encode_rules(rules), settings=QUICK)
        match_id = seat.match_id
        async with client.play(seat) as match:
            async for _ in match:
                if legal := match.view.turn.legal:
                    hint = await client.advice.Hint(HintRequest(match_id=match_id))
                    assert len(hint.moves) == len(legal)
                    await match.act(hint.moves[0].move)
                    break
            await play_randomly(match, random.Random(1))

        async def is_filed():
            archived = client.replay.GetMatch(GetMatchRequest(match_id=match_id))
            return not await refusal_of(archived)

        await eventually(is_filed)
        review = await client.advice.Review(ReviewRequest(match_id=match_id))
        request = GetMatchRequest(match_id=match_id, with_log=True)
        archived = (await client.replay.GetMatch(request)).match
        request = ranking_pb2.GetMatchReportRequest(match_id=match_id)
        report = (await client.ranking.GetMatchReport(request)).report

    record = record_for(archived)
    assert (record["rules"], review.rules) == (rules.stated(), encode_rules(rules))
    assert first_difference(record, archived.log) is None
    assert ACTOR_FALLBACK not in {commit.actor for commit in archived.log.commits}
    assert report.unrated == ranking_pb2.UNRATED_NOT_MATCHMADE
    assert report.experience_gained > 0

    query = "SELECT body FROM matches JOIN entries USING (sequence) WHERE match_id = $1"
    ((body,),) = await system.sql("table", query, match_id)
    assert LogEntry.FromString(body).ended.setup.staged_deals == 1
    assert archived.log.commits[0].events[0].match_opened.format == 2
