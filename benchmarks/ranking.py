"""Lists and profiles among a million players, a rebuild, and how well ratings find skill."""

import asyncio
import random
from bisect import bisect_left, bisect_right
from statistics import correlation

from harness.results import append, ended
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.api.ranking.v1.admin_pb2 import GetStatusRequest, RebuildRequest
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.client.connection import FixedToken
from trickhall.rules import Game, Rules
from trickhall.rules.state import places_by
from trickhall.runtime.tokens import Role
from trickhall.services.ranking.plays import plays_of
from trickhall.services.ranking.skill import Skill, rate, skill_after
from trickhall.wire.ids import new_id

from .bench import milliseconds, percentile

RATED_PLAYERS = 1_000_000
ONE_CALLER_IN = 50
CALLS = 500
RESULTS, THEIR_PLAYERS = 50_000, 10_000
SHAPES = [Rules(game, seats) for game in Game for seats in (2, 3, 4)]
TRICK_CALL = Rules(Game.TRICK_CALL, 4)
LADDER = pb.Ladder(game="GAME_TRICK_CALL", seats=4)


async def measure(bench):
    async with bench.system() as system:
        processes = [
            system.add(name, rate_limit_factor=10) for name in ("table", "lobby", "ranking")
        ]
        await asyncio.gather(*(process.start() for process in processes))
        await measure_rebuild(bench, system)
        await measure_reads(bench, system)
    for name, rules in (
        ("Trick Call, 4 seats", TRICK_CALL),
        ("Deberc, 2 seats", Rules(Game.DEBERC, 2)),
        ("Deberc, 2 against 2", Rules(Game.DEBERC, 4)),
    ):
        for luck in (1, 2):
            label = f"{name}, luck {luck}x skill: order after 30 matches"
            bench.report(label, recovered_order(rules, luck), "Spearman's rho")


async def measure_rebuild(bench, system):
    """Every result is rated and has a person in each seat, which is the most work."""
    chance = random.Random(1)
    players = [str(new_id()) for _ in range(THEIR_PLAYERS)]
    shapes = chance.choices(SHAPES, k=RESULTS)
    last = await append(
        system,
        [ended(r, chance.sample(players, r.seats), seed=chance.randrange(8)) for r in shapes],
    )
    admin = RankingAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await admin.Rebuild(RebuildRequest(), timeout=None)
    # The timed one has the first one's figures to replace, as a real one would.
    took = await milliseconds(admin.Rebuild(RebuildRequest(), timeout=None))
    assert (await admin.GetStatus(GetStatusRequest())).results_sequence == last
    name = f"rebuild of {RESULTS:,} results among {THEIR_PLAYERS:,} players"
    bench.report(name, RESULTS / took * 1000, "results/s", at_least=5000)


async def seed_a_million(system):
    """Copies of one real player, with ratings on a bell curve. Those who call have careers."""
    numbered = "lpad(to_hex(number), 32, '0')::uuid"
    await asyncio.gather(
        system.sql(
            "ranking",
            f"""INSERT INTO standings
                SELECT {numbered}, ladder, listed, mu, sigma,
                       1700 + 500 * (random() + random() + random() - 1.5), matches, wins,
                       season, season_matches, season_wins, week, week_matches, week_wins
                FROM (SELECT * FROM standings WHERE ladder = 14 LIMIT 1) AS one,
                     generate_series(1, {RATED_PLAYERS}) AS number""",
        ),
        system.sql(
            "ranking",
            f"""INSERT INTO careers
                SELECT {numbered}, CASE WHEN number % {ONE_CALLER_IN} = 0
                                   THEN (SELECT career FROM careers LIMIT 1) ELSE '{{}}' END
                FROM generate_series(1, {RATED_PLAYERS}) AS number""",
        ),
        system.sql(
            "lobby",
            f"""INSERT INTO players (id, name, name_key, avatar)
                SELECT {numbered}, 'Player ' || number, 1000000 + number, 1 + number % 100
                FROM generate_series(1, {RATED_PLAYERS}) AS number""",
        ),
    )
    await asyncio.gather(
        system.sql("ranking", "VACUUM ANALYZE standings, careers, rating_counts"),
        system.sql("lobby", "VACUUM ANALYZE players"),
    )
    await system.sql("ranking", "CHECKPOINT")


async def measure_reads(bench, system):
    """Pages of 25, with the lobby's names, one call at a time."""
    await seed_a_million(system)
    chance = random.Random(2)
    anyone = RankingServiceStub(system.connect().channel)
    connection = system.connect()
    someone = RankingServiceStub(connection.channel)

    def page(stub, view):
        period = chance.choice([pb.PERIOD_ALL_TIME, pb.PERIOD_SEASON, pb.PERIOD_WEEK])
        return stub.GetLeaderboard(
            pb.GetLeaderboardRequest(ladder=LADDER, period=period, view=view)
        )

    top = await page(anyone, pb.VIEW_TOP)
    assert top.total_players >= RATED_PLAYERS
    assert any(entry.display_name for entry in top.entries)
    for name, call in {
        "top page": lambda: page(anyone, pb.VIEW_TOP),
        "around-me page": lambda: page(someone, pb.VIEW_AROUND_ME),
        "profile": lambda: someone.GetCareer(pb.GetCareerRequest()),
    }.items():
        times = []
        for _ in range(CALLS):
            player_id = f"{chance.randrange(ONE_CALLER_IN, RATED_PLAYERS, ONE_CALLER_IN):032x}"
            connection.credentials = FixedToken(system.token(Role.PLAYER, player_id))
            times.append(await milliseconds(call()))
        name = f"{name} among {RATED_PLAYERS:,} players"
        bench.report(f"{name}, median", percentile(times, 0.5), "ms")
        bench.report(f"{name}, p99", percentile(times, 0.99), "ms", under=20)


def recovered_order(rules, luck, players=1200, matches_each=30):
    """Rank correlation of rating with true skill. A performance is skill plus normal luck."""
    chance = random.Random(3)
    true_skill = {str(player): chance.gauss(0, 1) for player in range(players)}
    skills = dict.fromkeys(true_skill, Skill())
    for _ in range(matches_each):
        order = chance.sample(list(true_skill), players)
        for first in range(0, players, rules.seats):
            table = order[first : first + rules.seats]
            shown = [true_skill[player] + chance.gauss(0, luck) for player in table]
            of_side = places_by([sum(shown[side :: rules.sides]) for side in range(rules.sides)])
            places = [of_side[seat % rules.sides] for seat in range(rules.seats)]
            plays = plays_of(1, ended(rules, table, places).ended)
            for play in plays:
                play.mu_before, play.sigma_before = skills[play.player_id]
            rate(plays)
            skills.update((play.player_id, skill_after(play)) for play in plays)
    return correlation(ranks(true_skill.values()), ranks([s.rating for s in skills.values()]))


def ranks(values):
    """Equal values share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]
