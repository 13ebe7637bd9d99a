"""The expert's and the master's decisions through the ai service, hints, and reviews."""

import asyncio
import json
import time

import nats
import psutil

from harness.figures import percentile
from harness.system import eventually
from harness.tables import new_guest, start_table, stored_commits
from trickhall.api.ai.v1.advice_pb2 import HintRequest, ReviewRequest, WatchReviewRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.ai.v1.bot_pb2 import BotRequest
from trickhall.api.game.v1 import match_pb2
from trickhall.matches.state import states_of
from trickhall.matches.views import update_for
from trickhall.rules import Game, Rules, seat_to_move
from trickhall.runtime.bus import BOT_SUBJECT
from trickhall.runtime.tokens import Role

from .bench import milliseconds

DECISIONS = 2000
TABLES = {"Trick Call": Rules(Game.TRICK_CALL), "Deberc": Rules(Game.DEBERC)}
# The most that a solo table asks: its bots at the default pace, and a person who takes no time.
DECISIONS_A_TABLE_SECOND = 1 / 0.8


async def measure(bench):
    async with bench.system() as system:
        ai, others = (
            system.add("ai", search_on_demand=False),
            system.add("table", "lobby", "replay"),
        )
        await asyncio.gather(ai.start(), others.start())
        guest = await new_guest(system)
        bus = await nats.connect(system.nats.url)
        try:
            for name, rules in TABLES.items():
                table = await start_table(system, rules, [guest], mode=match_pb2.MODE_SOLO)
                await measure_hints(bench, name, table)
                requests = await expert_requests(system, table.id)
                await measure_decisions(bench, name, bus, requests, psutil.Process(ai.pid))
                await measure_master(bench, name, bus, requests)
                await measure_reviews(bench, name, system, table.id, bus, requests)
        finally:
            await bus.close()
    await measure_moves_beside_searches(bench)


async def expert_requests(system, match_id):
    """What table would ask at each decision of the match that is not forced."""
    requests = []
    for state in states_of(await stored_commits(system, match_id)):
        if (seat := seat_to_move(state.game)) is not None:
            view = update_for(None, state, seat).view
            if len(view.turn.legal) > 1:
                request = BotRequest(view=view, level=match_pb2.BOT_LEVEL_EXPERT)
                requests.append(request.SerializeToString())
    return requests


def ask(bus, requests, number):
    return milliseconds(bus.request(BOT_SUBJECT, requests[number % len(requests)], 10))


async def measure_hints(bench, name, table):
    """Plays the match out by them."""
    stub, times = AdviceServiceStub(table.people[0].connection.channel), []
    request = HintRequest(match_id=table.id)

    async def is_searched():
        await asyncio.sleep(0.2)
        return not (await stub.Hint(request)).rough

    async with table.stream(0) as match:
        async for _ in match:
            if match.view.turn.legal:
                if not times:
                    await eventually(is_searched, 120)
                times.append(await milliseconds(stub.Hint(request)))
                await match.act((await stub.Hint(request)).moves[0].move)
    bench.report(f"{name}: a hint, median", percentile(times, 0.5), "ms")


async def measure_master(bench, name, bus, requests):
    """Sixty tables ask at once, which is more than one process can search for in full."""
    search = BotRequest(search_for={"nanos": 800_000_000}).SerializeToString()
    masters = [request + search for request in requests]
    times = await asyncio.gather(*(ask(bus, masters, -number) for number in range(60)))
    bench.report(f"{name}: the slowest of 60 masters at once", max(times), "ms", under=850)


async def measure_decisions(bench, name, bus, requests, process):
    before = sum(process.cpu_times()[:2])
    times = [await ask(bus, requests, number) for number in range(DECISIONS)]
    seconds = (sum(process.cpu_times()[:2]) - before) / DECISIONS
    bench.report(f"{name}: ai's CPU for an expert decision", seconds * 1000, "ms", under=5)
    bench.report(f"{name}: there and back over NATS, p99", percentile(times, 0.99), "ms", under=50)
    tables = 1 / seconds / DECISIONS_A_TABLE_SECOND
    bench.report(f"{name}: solo tables that one core of ai keeps", tables, at_least=1000)


async def measure_reviews(bench, name, system, match_id, bus, requests):
    stub = AdviceServiceStub(system.connect(system.token(Role.ANALYST)).channel)
    limit, began, told = 10_000 if name == "Trick Call" else None, time.perf_counter(), []

    async def watch():
        async for news in stub.WatchReview(WatchReviewRequest(match_id=match_id)):
            if news.done:
                told.append((time.perf_counter() - began) * 1000)

    watching, times = asyncio.create_task(watch()), []
    while not watching.done():
        times.append(await ask(bus, requests, len(times)))
        await asyncio.sleep(0.01)
    await watching
    bench.report(f"{name}: a review's first result", told[0], "ms", under=1000)
    bench.report(f"{name}: a whole review", told[-1], "ms", under=limit)
    bench.report(f"{name}: a decision meanwhile, p99", percentile(times, 0.99), "ms", under=50)
    again = await milliseconds(stub.Review(ReviewRequest(match_id=match_id)))
    bench.report(f"{name}: the same review again", again, "ms")

    record = (await system.command("replay", "show", "--json", match_id)).stdout
    began = time.perf_counter()
    done = await system.command("review", "--json", "-", stdin=record)
    taken = (time.perf_counter() - began) * 1000
    assert json.loads(done.stdout)["decisions"], done.stderr
    bench.report(f"{name}: `trickhall review` of its record", taken, "ms", under=limit)


async def measure_moves_beside_searches(bench):
    """In one process, as under `up`."""

    async def moves_of(table, seat):
        async with table.stream(seat) as match:
            return [
                await milliseconds(match.act(match.view.turn.legal[0]))
                async for _ in match
                if match.view.turn.legal
            ]

    async def report(name):
        times = []
        for _ in range(4):
            table = await start_table(system, Rules(Game.TRICK_CALL))
            for seats in await asyncio.gather(*(moves_of(table, seat) for seat in range(4))):
                times += seats
        bench.report(f"A move {name}, median", percentile(times, 0.5), "ms")
        bench.report(f"A move {name}, p99", percentile(times, 0.99), "ms")

    async def keep_masters_busy():
        while True:
            table = await start_table(system, Rules(Game.DEBERC), 1, bot=match_pb2.BOT_LEVEL_MASTER)
            await table.play_out()

    async with bench.system() as system:
        await system.add("table", "lobby", "replay", "ai", search_on_demand=False).start()
        await report("with no search")
        masters = [asyncio.create_task(keep_masters_busy()) for _ in range(10)]
        await report("while 30 masters play flat out")
        for task in masters:
            task.cancel()
        await asyncio.wait(masters)
