"""A daily contest with 100,000 entrants: showing a place, scoring the field, and closing it."""

import random
import time
from uuid import UUID

import asyncpg

from benchmarks.bench import milliseconds
from harness.daily import pass_days
from harness.figures import percentile
from harness.guests import add_guests, guest_id
from harness.system import eventually
from trickhall.api.lobby.v1.daily_pb2 import GetDailyRequest, GetDailyWeekRequest
from trickhall.api.lobby.v1.daily_pb2_grpc import DailyServiceStub
from trickhall.client import GAME_TRICK_CALL
from trickhall.client.connection import FixedToken
from trickhall.rules import Game
from trickhall.rules.daily import Draw, pool_size
from trickhall.runtime.database import schema_of
from trickhall.runtime.tokens import Role

ENTRANTS = 100_000
CALLS = 500
MATCHES, DEALS = 2, 16
POINTS = (-4, -2, -2, 1, 1, 2, 2, 3, 4)


async def measure(bench):
    async with bench.system() as system:
        await system.start("lobby", "table")
        connection = system.connect()

        def anyone():
            token = system.token(Role.PLAYER, str(UUID(int=random.randint(1, ENTRANTS))))
            return DailyServiceStub(connection.channel_as(FixedToken(token)))

        async def place(daily, day=""):
            page = (await daily.GetDaily(GetDailyRequest(game=GAME_TRICK_CALL, day=day))).daily
            assert 0 < page.entry.place <= page.field == ENTRANTS
            assert (len(page.entry.deals), len(page.leaders)) == (DEALS, 50)

        async def is_scored():
            return not await system.sql("lobby", "SELECT FROM daily_days WHERE scored < changes")

        async def report(name, ask):
            times = [await milliseconds(ask(anyone())) for _ in range(CALLS)]
            bench.report(f"{name}, median", percentile(times, 0.5), "ms")
            bench.report(f"{name}, p99", percentile(times, 0.99), "ms", under=50)

        await fill(system, ENTRANTS)
        await system.sql("lobby", "UPDATE daily_days SET changes = 1 WHERE entrants > 0")
        await eventually(is_scored, 300)
        await report(f"a score and place so far among {ENTRANTS:,}", place)

        await system.sql(
            "lobby", "UPDATE daily_days SET changes = 2, rescore_at = now() WHERE entrants > 0"
        )
        times = []
        while len(times) % 20 or not await is_scored():
            times.append(await milliseconds(place(anyone())))
        name = "the same while the field is being scored again, p99"
        bench.report(name, percentile(times, 0.99), "ms", under=50)

        await pass_days(system, 2)
        began = time.monotonic()
        query = "SELECT day FROM daily_days WHERE revealed AND entrants > 0"
        ((day,),) = await eventually(lambda: system.sql("lobby", query), 300)
        bench.report("closing the day, with its week's list", time.monotonic() - began, "s")
        await report("a final place, with the field in each deal", lambda d: place(d, str(day)))
        week = GetDailyWeekRequest(game=GAME_TRICK_CALL, day=str(day))
        await report("a place in the week", lambda daily: daily.GetDailyWeek(week))


async def fill(system, entrants):
    """Each has finished, on the cards that the draw gives them, in the order in which they came."""
    chance, draw = random.Random(1), Draw(Game.TRICK_CALL, bytes(32))
    settings = {"search_path": schema_of("lobby")}
    database = await asyncpg.connect(system.database_url, server_settings=settings)
    day_id = await database.fetchval(
        """INSERT INTO daily_days (game, day, secret, entrants)
           VALUES ($1, (now() AT TIME ZONE 'UTC')::date, $2, $3) RETURNING id""",
        *(*draw, entrants),
    )
    await add_guests(system, entrants)
    await database.execute(
        f"""INSERT INTO daily_entries (day_id, number, player_id, ended, played)
            SELECT {day_id}, n, {guest_id("n")}, {MATCHES}, {DEALS}
            FROM generate_series(1, {entrants}) n;
            INSERT INTO daily_matches (day_id, number, match, match_id, deals, ended, completed)
            SELECT {day_id}, n, m, gen_random_uuid(), 8, true, 8
            FROM generate_series(1, {entrants}) n, generate_series(0, {MATCHES - 1}) m"""
    )

    def results():
        for variant in range(pool_size(entrants)):
            yield from ((day_id, d, variant, 0, chance.choice(POINTS), 1, 1) for d in range(DEALS))
        for number in range(1, entrants + 1):
            for deal, variant in enumerate(draw.variants(number, 0) + draw.variants(number, 1)):
                yield day_id, deal, variant, number, chance.choice(POINTS), 1, 1

    columns = ("day_id", "deal", "variant", "number", "points", "tricks", "bid")
    await database.copy_records_to_table("daily_results", records=results(), columns=columns)
    await database.execute("VACUUM ANALYZE")
    await database.close()
