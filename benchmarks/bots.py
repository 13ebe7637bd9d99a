"""The expert's decisions through the ai service, hints, and reviews."""

import asyncio
import json
import time

import nats
import psutil

from harness.figures import percentile
from harness.tables import new_guest, start_table, stored_commits
from trickhall.api.ai.v1.advice_pb2 import HintRequest, ReviewRequest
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
        ai, others = system.add("ai"), system.add("table", "lobby", "replay")
        await asyncio.gather(ai.start(), others.start())
        guest = await new_guest(system)
        bus = await nats.connect(system.nats.url)
        try:
            for name, rules in TABLES.items():
                table = await start_table(system, rules, [guest], mode=match_pb2.MODE_SOLO)
                await measure_hints(bench, name, table)
                await table.play_out()
                requests = await expert_requests(system, table.id)
                await measure_decisions(bench, name, bus, requests, psutil.Process(ai.pid))
                await measure_reviews(bench, name, system, table.id, bus, requests)
        finally:
            await bus.close()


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
    stub = AdviceServiceStub(table.people[0].connection.channel)
    times = [await milliseconds(stub.Hint(HintRequest(match_id=table.id))) for _ in range(50)]
    bench.report(f"{name}: a hint, median", percentile(times, 0.5), "ms")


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
    request, limit = ReviewRequest(match_id=match_id), 2000 if name == "Trick Call" else None
    bench.report(f"{name}: a review", await milliseconds(stub.Review(request)), "ms", under=limit)

    reviews, times = asyncio.gather(*(stub.Review(request) for _ in range(8))), []
    while not reviews.done():
        times.append(await ask(bus, requests, len(times)))
    await reviews
    bench.report(f"{name}: a decision during reviews, p99", percentile(times, 0.99), "ms", under=50)

    record = (await system.command("replay", "show", "--json", match_id)).stdout
    began = time.perf_counter()
    done = await system.command("review", "--json", "-", stdin=record)
    taken = (time.perf_counter() - began) * 1000
    assert json.loads(done.stdout)["decisions"], done.stderr
    bench.report(f"{name}: `trickhall review` of its record", taken, "ms", under=limit)
