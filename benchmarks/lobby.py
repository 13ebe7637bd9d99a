"""Profiles among a million players, the matching pass, and what starting a table costs."""

import asyncio
import random
import statistics
from contextlib import AsyncExitStack
from uuid import UUID

import asyncpg
import psutil

from benchmarks.bench import milliseconds
from harness.figures import percentile
from harness.guests import add_guests, guest_id
from trickhall.client import GAME_DEBERC, Client, Rules
from trickhall.runtime.database import schema_of
from trickhall.services.lobby.queue.matchmaker import Matchmaker
from trickhall.wire.setup import checked_rules

PLAYERS = 1_000_000
BOOKINGS = 10_000
ROUNDS = 10
DEBERC = checked_rules(Rules(game=GAME_DEBERC))


async def measure(bench):
    async with bench.system() as system:
        lobby, table = system.add("lobby"), system.add("table")
        await asyncio.gather(lobby.start(), table.start())
        await starting_tables(bench, system, lobby)
        await add_guests(system, PLAYERS)
        await system.sql("lobby", "ANALYZE players")
        await profiles(bench, system)
        await lobby.stop()
        await matching(bench, system)
        await system.sql("lobby", "UPDATE players SET name = replace(name, 'Guest', 'Player')")
        name = f"a start with {PLAYERS:,} chosen names to compare, as in an upgrade"
        bench.report(name, await milliseconds(lobby.start()) / 1000, "s")


async def starting_tables(bench, system, lobby):
    def cpu_milliseconds():
        return sum(psutil.Process(lobby.pid).cpu_times()[:2]) * 1000

    async def new_room(host, *others):
        room = await host.open_room(DEBERC)
        for other in others:
            await other.join_room(room.code)
        waiting = (other.wait_for_start(room.room_id) for other in others)
        return await asyncio.gather(host.start_room(room.room_id), *waiting)

    async def leave(people, played):
        for person, assignment in zip(people, played, strict=True):
            await person.play(assignment).leave()

    async def rematch(people, played):
        return await asyncio.gather(*map(Client.rematch, people, played))

    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(Client(system.address, routes=system.routes()))
            for _ in range(40)
        ]
        await asyncio.gather(*(client.sign_in_as_guest() for client in clients))
        tables = [clients[first : first + 4] for first in range(0, len(clients), 4)]
        played = await asyncio.gather(*(new_room(*people) for people in tables))
        for name, start in (
            ("open, fill and start a room of four", lambda people, _: new_room(*people)),
            ("start a rematch of four", rematch),
        ):
            began = cpu_milliseconds()
            for _ in range(ROUNDS):
                await asyncio.gather(*map(leave, tables, played))
                played = await asyncio.gather(*map(start, tables, played))
            cost = (cpu_milliseconds() - began) / (ROUNDS * len(tables))
            bench.report(f"lobby CPU to see a match end, and {name}", cost, "ms")


async def profiles(bench, system):
    def anyone():
        return str(UUID(int=random.randint(1, PLAYERS)))

    async with Client(system.address) as client:
        assert not any(each.deleted for each in (await client.get_profiles([anyone()])).values())
        for count in (1, 50):
            times = [
                await milliseconds(client.get_profiles([anyone() for _ in range(count)]))
                for _ in range(500)
            ]
            name = f"{count} of {PLAYERS:,} names and avatars, p99"
            bench.report(name, percentile(times, 0.99), "ms", under=20)


async def matching(bench, system):
    """The lobby's own pass, called here so that the queue can be full each time."""
    settings = {"search_path": schema_of("lobby"), "jit": "off"}
    async with asyncpg.create_pool(
        system.database_url, min_size=1, max_size=1, server_settings=settings
    ) as pool:
        matchmaker = Matchmaker(pool, matches=None, bots_after=20)
        for case, spacing, seats_any in (
            ("seating 50 tables", 0.1, True),
            ("seating none", 10_000, False),
        ):
            times = []
            for _ in range(7):
                await pool.execute("TRUNCATE tickets, timed_seats")
                await pool.execute(
                    f"""INSERT INTO tickets (player_id, rules, rating, accepts_bots, queued_at)
                        SELECT {guest_id("n")}, $1, 1000 + n * $3::float, false,
                            now() - random() * interval '30 seconds'
                        FROM generate_series(1, $2) n""",
                    *(DEBERC.SerializeToString(), BOOKINGS, spacing),
                )
                times.append(await milliseconds(matchmaker.seat()))
                assert bool(await pool.fetchval("SELECT count(match_id) FROM tickets")) == seats_any
            name = f"a matching pass over {BOOKINGS:,} bookings, {case}, median"
            bench.report(name, statistics.median(times), "ms", under=100)
