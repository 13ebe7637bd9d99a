"""The guided first match: the same deals for everyone, so it must earn nothing."""

import pytest

from harness.system import eventually
from trickhall.api.game.v1.match_pb2 import CONTEST_KIND_GUIDED, TableSettings
from trickhall.api.lobby.v1.play_pb2 import PlayGuidedRequest
from trickhall.api.ranking.v1.ranking_pb2 import GetMatchReportRequest
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.games.interface import modules_named
from trickhall.rules import Game, card_name
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import GAMES


@pytest.mark.parametrize("game", Game)
async def test_it_is_dealt_as_written_and_earns_nothing(guests, game):
    (me,) = await guests(1)
    settings = TableSettings(bot_pace={})
    request = PlayGuidedRequest(request_id="a", game=GAMES[game], settings=settings)
    seat = (await me.matches.PlayGuided(request)).assignment
    assert (await me.matches.PlayGuided(request)).assignment.match_id == seat.match_id

    async with me.play(seat) as match:
        await anext(match)
        first_hand = {card_name(card - 1) for card in match.view.hand.cards}
        assert first_hand == set(modules_named("guided")[game].RECORD["deals"][0]["hands"][0])
        assert match.view.table.setup.contest.kind == CONTEST_KIND_GUIDED
        while not match.view.HasField("result"):
            if legal := match.view.turn.legal:
                await match.act(legal[-1])
            await anext(match)

    ranking = RankingServiceStub(me.connection.channel)

    async def report():
        try:
            return await ranking.GetMatchReport(GetMatchReportRequest(match_id=seat.match_id))
        except Refusal:
            return None

    earned = (await eventually(report)).report
    assert not (earned.experience_gained or earned.achievements or earned.HasField("rating"))


async def test_it_needs_a_game(guests):
    (me,) = await guests(1)
    with pytest.raises(Refusal, match="game must be"):
        await me.matches.PlayGuided(PlayGuidedRequest())
