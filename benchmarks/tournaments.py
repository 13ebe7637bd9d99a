"""A round for 2,000 players, from when it is due until table has started its last match."""

import asyncio
from datetime import timedelta
from random import Random
from time import perf_counter
from uuid import UUID

import asyncpg

from benchmarks.bench import milliseconds
from harness.guests import add_guests, guest_id
from harness.system import eventually
from trickhall.api.lobby.v1.tournament_pb2 import TOURNAMENT_STATE_PAUSE, TournamentPlan
from trickhall.client import GAME_DEBERC, GAME_TRICK_CALL, Client, Rules
from trickhall.runtime.database import schema_of

PLAYERS = 2000
SHAPES = {
    "two seats": Rules(game=GAME_DEBERC, seats=2),
    "pairs": Rules(game=GAME_DEBERC, seats=4),
    "four seats": Rules(game=GAME_TRICK_CALL, seats=4),
}
ROUNDS = 15


async def measure(bench):
    async with bench.system() as system:
        await asyncio.gather(system.add("lobby").start(), system.add("table").start())
        await add_guests(system, PLAYERS)
        settings = {"search_path": schema_of("lobby")}
        async with (
            Client(system.address, routes=system.routes()) as organiser,
            asyncpg.create_pool(
                system.database_url, min_size=1, max_size=1, server_settings=settings
            ) as pool,
        ):
            await organiser.sign_in_as_guest()
            for shape, rules in SHAPES.items():
                await first_and_last_round(bench, pool, organiser, shape, rules)


async def first_and_last_round(bench, pool, organiser, shape, rules):
    async def sql(query, *arguments):
        return await pool.fetch(query, ours, *arguments)

    async def hurry():
        await sql("UPDATE tournaments SET next_at = now(), due_at = now() WHERE id = $1")

    async def seat(number):
        async def is_seated():
            await asyncio.sleep(0.05)
            ((seated,),) = await pool.fetch(
                "SELECT sum(cardinality(people)) FROM matches WHERE started"
            )
            return seated == PLAYERS

        began = perf_counter()
        await hurry()
        await eventually(is_seated, 60)
        name = f"round {number} for {PLAYERS:,} players, {shape}, paired and seated"
        bench.report(name, perf_counter() - began, "s", under=5)
        await hurry()
        await eventually(is_over, 60)

    async def is_over():
        await asyncio.sleep(0.2)
        playing = "SELECT FROM matches UNION ALL SELECT FROM tables_playing"
        return not await pool.fetch(playing)

    plan = TournamentPlan(rules=rules, rounds=ROUNDS, duplicate=True, pause=timedelta(minutes=30))
    tournament = await organiser.create_tournament(plan)
    ours = UUID((await tournament.get()).heading.tournament_id)
    await sql(
        f"""INSERT INTO entrants (tournament_id, number, player_id, ready_from)
            SELECT $1, n, {guest_id("n")}, 1 FROM generate_series(1, $2) n""",
        PLAYERS,
    )
    await seat(1)
    await make_up_rounds(pool, ours)
    await sql(
        """UPDATE tournaments SET round = $2, opened_round = $2, state = $3, version = version + 1,
               next_at = now() + interval '1 hour' WHERE id = $1""",
        *(ROUNDS - 1, TOURNAMENT_STATE_PAUSE),
    )
    took = await milliseconds(tournament.get())
    bench.report(f"its standings after {ROUNDS - 1} rounds, worked out afresh", took, "ms")
    await seat(ROUNDS)


async def make_up_rounds(pool, tournament_id):
    """All but the last, as if they had been played: drawn at random, with eight deals each."""
    chance = Random(1)
    query = "SELECT sides, seats FROM tournament_tables WHERE tournament_id = $1"
    first = await pool.fetch(query, tournament_id)
    size = len(first[0]["sides"])
    sides = [(side, seats[at::size]) for each, seats in first for at, side in enumerate(each)]
    for number in range(2, ROUNDS):
        chance.shuffle(sides)
        tables = [sides[start : start + size] for start in range(0, len(sides), size)]
        seats = [[s for row in zip(*(m for _, m in t), strict=True) for s in row] for t in tables]
        await pool.fetch(
            """WITH drawn AS (
                   INSERT INTO tournament_tables (
                       tournament_id, round, number, sides, match_id, seats)
                   SELECT $1, $2, n, sides::integer[], gen_random_uuid(), seats::integer[]
                   FROM unnest($3::text[], $4::text[]) WITH ORDINALITY t (sides, seats, n)
                   RETURNING match_id, sides)
               INSERT INTO tournament_results
               SELECT match_id, '{}', '{}', array(
                   SELECT array(SELECT (random() * 160 + deal * 0)::integer FROM unnest(sides))
                   FROM generate_series(1, 8) deal), false, false
               FROM drawn""",
            *(tournament_id, number),
            [as_array(side for side, _ in table) for table in tables],
            list(map(as_array, seats)),
        )


def as_array(numbers):
    return "{" + ",".join(map(str, numbers)) + "}"
