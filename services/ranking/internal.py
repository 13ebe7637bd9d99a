"""`RankingInternalService`: skills for the lobby's matchmaking."""

from trickhall.api.ranking.v1 import internal_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request

from .ladders import decode_ladder
from .skill import FIRST_MU, FIRST_RATING, estimate_of
from .takeover import Takeover

MOST_PLAYERS = 1000


class InternalServicer:
    def __init__(self, pool: Pool, takeover: Takeover) -> None:
        self._pool = pool
        self._takeover = takeover

    @rpc(Role.LOBBY, Role.OPERATOR)
    async def get_skills(self, request: pb.GetSkillsRequest, _: Call) -> pb.GetSkillsResponse:
        if len(request.player_ids) > MOST_PLAYERS:
            raise bad_request(f"player_ids must list at most {MOST_PLAYERS} players")
        players = [parse_id(player_id, "player_ids") for player_id in request.player_ids]
        await self._takeover.wait()
        rows = await self._pool.fetch(
            """SELECT player_id, mu, rating, qualified FROM standings_v2
               WHERE player_id = ANY($1) AND ladder = $2""",
            players,
            decode_ladder(request.ladder),
        )
        known = {player: figures for player, *figures in rows}
        response = pb.GetSkillsResponse()
        for player in players:
            mu, rating, qualified = known.get(player, (FIRST_MU, FIRST_RATING, False))
            response.skills.add(
                player_id=str(player),
                estimate=estimate_of(mu),
                rating=rating,
                provisional=not qualified,
            )
        return response
