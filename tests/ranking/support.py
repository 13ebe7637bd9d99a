from itertools import combinations

from harness.past_matches import past_match
from harness.results import append, ended
from harness.system import eventually
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.api.ranking.v1.admin_pb2 import GetStatusRequest, RebuildRequest
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_rules

CALL_2, CALL_3, CALL_4 = (Rules(Game.TRICK_CALL, seats) for seats in (2, 3, 4))
DEBERC_2, DEBERC_3, DEBERC_4 = (Rules(Game.DEBERC, seats) for seats in (2, 3, 4))
CALL_2_LADDER = pb.Ladder(game="GAME_TRICK_CALL", seats=2)
TABLES = ("plays_v2", "careers_v2", "standings_v2", "rivalries", "rating_counts_v2")


def new_players(count):
    return [str(new_id()) for _ in range(count)]


def beats(winner, loser, rules=CALL_2, **options):
    return ended(rules, [winner, loser], [1, 2], **options)


def league(players, rounds=4, **options):
    """Everyone meets everyone, and the earlier in `players` wins. It ranks eight people."""
    pairs = sorted(combinations(range(len(players)), 2), key=lambda pair: pair[0] ^ pair[1])
    return [beats(players[a], players[b], **options) for a, b in pairs * rounds]


def with_moves(entry):
    """Replay wants a log beside the summary."""
    whole = past_match(decode_rules(entry.ended.setup.rules))
    entry.ended.setup.match_id = whole.ended.setup.match_id
    entry.ended.rules_version = whole.ended.rules_version
    whole.ended.CopyFrom(entry.ended)
    return whole


async def figures(fetch):
    """Every row that ranking has worked out."""
    query = "SELECT {0}::text FROM {0} ORDER BY 1"
    return {table: [row for (row,) in await fetch(query.format(table))] for table in TABLES}


async def refusal_of(call):
    try:
        await call
    except Refusal as refusal:
        return refusal.reason
    return None


class Ranking:
    """A running ranking service, as its callers see it."""

    def __init__(self, system):
        self.system = system
        self.admin = RankingAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)

    def stub(self, player=None):
        token = player and self.system.token(Role.PLAYER, player)
        return RankingServiceStub(self.system.connect(token).channel)

    async def count(self, *entries):
        last = await append(self.system, entries)
        # Nothing announces these entries, but asking for a report makes ranking look for them.
        unknown = pb.GetMatchReportRequest(match_id=str(new_id()))
        await refusal_of(self.stub(new_id()).GetMatchReport(unknown))

        async def counted():
            return (await self.admin.GetStatus(GetStatusRequest())).results_sequence >= last

        await eventually(counted)

    async def rebuild(self):
        return (await self.admin.Rebuild(RebuildRequest())).entries

    async def page(self, player=None, ladder=CALL_2_LADDER, **fields):
        request = pb.GetLeaderboardRequest(ladder=ladder, **fields)
        return await self.stub(player).GetLeaderboard(request)

    async def listed(self, player=None, **fields):
        return [entry.player_id for entry in (await self.page(player, **fields)).entries]

    async def career(self, player):
        return (await self.stub(player).GetCareer(pb.GetCareerRequest())).career

    async def report(self, player, entry):
        request = pb.GetMatchReportRequest(match_id=entry.ended.setup.match_id)
        return (await self.stub(player).GetMatchReport(request)).report

    async def figures(self):
        return await figures(lambda query: self.system.sql("ranking", query))
