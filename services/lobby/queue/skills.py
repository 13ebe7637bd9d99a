"""Players' strength, as ranking knows it. Matchmaking goes on without it when it must."""

import asyncio
import time
from typing import TYPE_CHECKING
from uuid import UUID

import structlog

from trickhall.api.game.v1.game_pb2 import Rules
from trickhall.api.ranking.v1.internal_pb2 import GetSkillsRequest
from trickhall.api.ranking.v1.ranking_pb2 import Ladder
from trickhall.wire.refusal import Refusal

if TYPE_CHECKING:
    from trickhall.api.ranking.v1.internal_pb2_grpc import RankingInternalServiceAsyncStub

NEWCOMER = 1500
PATIENCE = 1.5
REST_SECONDS = 3.0

log = structlog.get_logger()


class Skills:
    def __init__(self, ranking: "RankingInternalServiceAsyncStub | None") -> None:
        self._ranking = ranking
        self._away_until = 0.0

    async def estimate(self, player_id: UUID, rules: Rules) -> int:
        if self._ranking is None or time.monotonic() < self._away_until:
            return NEWCOMER
        ladder = Ladder(game=rules.game, seats=rules.seats)
        request = GetSkillsRequest(ladder=ladder, player_ids=[str(player_id)])
        try:
            async with asyncio.timeout(PATIENCE):
                return (await self._ranking.GetSkills(request)).skills[0].estimate
        except (Refusal, TimeoutError) as error:
            log.warning("matching without ratings for a while", cause=repr(error))
            self._away_until = time.monotonic() + REST_SECONDS
            return NEWCOMER
