"""Lists and profiles among a million players, a season's close, and a rebuild."""

import asyncio
import random

from harness.figures import percentile
from harness.guests import add_guests, guest_id
from harness.results import append, ended
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.api.ranking.v1.admin_pb2 import GetStatusRequest, RebuildRequest
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.client.connection import FixedToken
from trickhall.rules import Game, Rules
from trickhall.runtime.database import open_database
from trickhall.runtime.settings import DatabaseSettings
from trickhall.runtime.tokens import Role
from trickhall.services.ranking import final_places, periods
from trickhall.services.ranking.rows import take_turn
from trickhall.wire.ids import new_id

from .bench import milliseconds

RATED_PLAYERS = 1_000_000
ONE_CALLER_IN = 50
CALLS = 500
IN_A_SEASON = 100_000
RESULTS, THEIR_PLAYERS = 50_000, 10_000
SHAPES = [Rules(game, seats) for game in Game for seats in (2, 3, 4)]
LADDER = pb.Ladder(game="GAME_TRICK_CALL", seats=4)
COPIED = """ladder, listed, matches, wins, season, season_matches, season_wins, week, week_matches,
            week_wins, mu, sigma, from_newcomers, new_until, matches_played, people_played"""


async def measure(bench):
    async with bench.system() as system:
        processes = [
            system.add(name, rate_limit_factor=10) for name in ("table", "lobby", "ranking")
        ]
        await asyncio.gather(*(process.start() for process in processes))
        await measure_rebuild(bench, system)
        await measure_reads(bench, system)
        await measure_season(bench, system)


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
    """Copies of one real player, with ratings on a bell curve. Two in three have a rank."""
    numbered = guest_id("number")
    await asyncio.gather(
        system.sql(
            "ranking",
            f"""INSERT INTO standings_v2 (
                    player_id, rating, matches_needed, opponents_needed, {COPIED}
                )
                SELECT {numbered}, 1700 + 500 * (random() + random() + random() - 1.5),
                       number % 3 / 2, 0, {COPIED}
                FROM (SELECT * FROM standings_v2 WHERE ladder = 14 LIMIT 1) AS one,
                     generate_series(1, {RATED_PLAYERS}) AS number""",
        ),
        system.sql(
            "ranking",
            f"""INSERT INTO careers_v2
                SELECT {numbered}, CASE WHEN number % {ONE_CALLER_IN} = 0
                                   THEN (SELECT career FROM careers_v2 LIMIT 1) ELSE '{{}}' END
                FROM generate_series(1, {RATED_PLAYERS}) AS number""",
        ),
        add_guests(system, RATED_PLAYERS),
    )
    await asyncio.gather(
        system.sql("ranking", "VACUUM ANALYZE standings_v2, careers_v2, rating_counts_v2"),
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


async def measure_season(bench, system):
    """Some of the million turn out to have last played in the season before this."""
    season, chance = periods.season_before(periods.this_season()), random.Random(3)
    moved = "UPDATE standings_v2 SET season = $1 WHERE player_id <= $2"
    await system.sql("ranking", moved, season, f"{IN_A_SEASON:032x}")
    pool = await open_database("ranking", DatabaseSettings(database_url=system.database_url))
    async with pool.dedicated() as connection, connection.transaction():
        await take_turn(connection)
        took = await milliseconds(final_places.write(connection, season))
    await pool.close()
    bench.report(f"closing a season of {IN_A_SEASON:,} players", took / 1000, "s")

    connection, times = system.connect(), []
    request = pb.GetLeaderboardRequest(ladder=LADDER, season="last", view=pb.VIEW_AROUND_ME)
    someone = RankingServiceStub(connection.channel)
    for _ in range(CALLS):
        player_id = f"{chance.randint(1, IN_A_SEASON):032x}"
        connection.credentials = FixedToken(system.token(Role.PLAYER, player_id))
        times.append(await milliseconds(someone.GetLeaderboard(request)))
    assert (await someone.GetLeaderboard(request)).total_players == IN_A_SEASON
    bench.report("around-me page of its final list, median", percentile(times, 0.5), "ms")
    bench.report("around-me page of its final list, p99", percentile(times, 0.99), "ms", under=20)
