"""What the pods of deploy/k8s need: a process for each service, with metrics on and 1% traced.

It prints the load and the measured tables of "Sizing" in docs/kubernetes.md, as they stand there.
"""

import asyncio
import random
import time
from pathlib import Path

import psutil

from harness.system import free_port
from trickhall.api.ai.v1.advice_pb2 import WatchReviewRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest
from trickhall.runtime.host import installed_services
from trickhall.runtime.tokens import Role

from .browsers import browsers
from .replay import disk_and_rebuild, reader
from .under_load import cpu_seconds, under_load

TABLES, SEATS, THINK_SECONDS = 300, 4, 3
SOLO_PLAYERS, ROOMS = 200, 25
MESSAGES, LIST_PAGES, REPLAYS, SIGN_INS, REVIEWS = 20, 20, 2, 2, 1
"""In each second."""
SOLO_MOVES = SOLO_PLAYERS * SEATS / (THINK_SECONDS + (SEATS - 1) * 0.8)
"""A second, with bots that take their usual 0.8 s and a server that takes no time."""
SECONDS = 10
AT_ONCE = 16
MIB = 2**20
PASSWORD = "long enough to pass"

LOADS = f"""\
| Load | What |
|---|---|
| Apps | {TABLES} tables of {SEATS} people on gRPC, each with a move every {THINK_SECONDS} seconds |
| Solo | {SOLO_PLAYERS} browsers on JSON sockets, each against three experts at their usual \
pace, and thinking for {THINK_SECONDS} seconds |
| Mixed | Solo, and {ROOMS * SEATS} more browsers that chat in rooms. Each second: {MESSAGES} \
messages, {LIST_PAGES} pages of lists, {REPLAYS} replays, {SIGN_INS} sign-ins with a password and \
{REVIEWS} review that is already stored. |"""


class Pods:
    def __init__(self, system):
        self.pids = {process.services[0]: process.pid for process in system.processes}

    def memory(self):
        return {name: psutil.Process(pid).memory_info().rss for name, pid in self.pids.items()}

    def peak_memory(self, name):
        status = Path(f"/proc/{self.pids[name]}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024

    async def cores_during(self, work, players):
        """Each service's, and the moves a second at the players' tables."""

        def reading():
            used = {name: cpu_seconds(pid) for name, pid in self.pids.items()}
            return time.monotonic(), used, sum(player.moves for player in players)

        began, before, moves_before = reading()
        await work
        ended, after, moves = reading()
        cores = {name: (after[name] - before[name]) / (ended - began) for name in self.pids}
        return cores, (moves - moves_before) / (ended - began)


async def measure(bench):
    async with bench.system() as system:
        await start_pods(system)
        pods = Pods(system)
        at_rest = pods.memory()
        # A rebuild is when replay takes the most memory.
        await disk_and_rebuild(bench, system)
        reviewed_id = await review_a_match(system)

        before = pods.memory()
        options = ("--game", "trick_call", "--tables", TABLES, "--think-ms", THINK_SECONDS * 1000)
        window = await under_load(system, *options, seconds=SECONDS)
        for_a_table = (window.memory_of[pods.pids["table"]] - before["table"]) / TABLES
        apps = {name: window.cpu_of[pid] / window.seconds for name, pid in pods.pids.items()}

        async with browsers(system) as browser:
            go = asyncio.Event()
            players = await few_at_once(lambda: play_solo(browser(), go), SOLO_PLAYERS)
            go.set()
            await asyncio.sleep(2 * THINK_SECONDS)
            solo, solo_pace = await pods.cores_during(asyncio.sleep(SECONDS), players)
            errands = await prepare_errands(system, browser, players, reviewed_id)
            mixed, mixed_pace = await pods.cores_during(run_errands(errands), players)
        peaks = {name: pods.peak_memory(name) for name in pods.pids}

    # A busy machine falls behind, which would flatter the figures for CPU.
    pace = window.moves / window.seconds
    bench.report("apps: moves a second", pace, at_least=int(0.95 * TABLES / THINK_SECONDS))
    bench.report("solo: moves a second", solo_pace, at_least=int(0.85 * SOLO_MOVES))
    bench.report("mixed: moves a second", mixed_pace, at_least=int(0.85 * SOLO_MOVES))
    postgres = window.cpu["PostgreSQL"] / window.seconds
    figures = {
        "Players on gRPC for each core of table": rounded(TABLES * SEATS / apps["table"]),
        "Players on gRPC for each core of PostgreSQL": rounded(TABLES * SEATS / postgres),
        **{
            f"Solo players in browsers for each core of {name}": rounded(SOLO_PLAYERS / solo[name])
            for name in ("table", "ai")
        },
        "Table's memory for each live table of four": f"{rounded(for_a_table / 1000)} KB",
    }
    print(f"\n{LOADS}")
    print_table(("What", "Figure"), figures.items())
    print_table(
        ("Service", "CPU: apps", "CPU: solo", "CPU: mixed", "Memory at rest", "Peak memory"),
        [
            (
                name,
                *(f"{load[name] * 1000:.0f}m" for load in (apps, solo, mixed)),
                *(f"{memory[name] / MIB:.0f} MiB" for memory in (at_rest, peaks)),
            )
            for name in pods.pids
        ],
    )


async def start_pods(system):
    for service in installed_services():
        # Table must not turn the load away for lag that the load generator causes.
        system.add(service, max_lag=60).variables = {
            "OTEL_METRICS_EXPORTER": "prometheus",
            "OTEL_EXPORTER_PROMETHEUS_PORT": str(free_port()),
            # Nothing listens there, so spans are made and encoded, and then dropped.
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{free_port()}",
            "OTEL_TRACES_SAMPLER": "parentbased_traceidratio",
            "OTEL_TRACES_SAMPLER_ARG": "0.01",
        }
    await asyncio.gather(*(process.start() for process in system.processes))


async def review_a_match(system):
    """A first review takes the search process seconds, which `bots` measures."""
    match, *_ = (await reader(system).ListMatches(ListMatchesRequest())).matches
    request = WatchReviewRequest(match_id=match.summary.setup.match_id)
    advice = AdviceServiceStub(system.connect(system.token(Role.ANALYST)).channel)
    async for _ in advice.WatchReview(request):
        pass
    return request.match_id


async def few_at_once(job, count):
    places = asyncio.Semaphore(AT_ONCE)

    async def in_turn():
        async with places:
            return await job()

    return await asyncio.gather(*(in_turn() for _ in range(count)))


async def play_solo(player, go):
    await player.sign_in()
    await player.play_solo(THINK_SECONDS, go)
    return player


async def prepare_errands(system, browser, players, reviewed_id):
    """What people do besides playing, each with how often a second."""

    async def fill_room():
        members = [await browser().sign_in() for _ in range(SEATS)]
        rules = {"game": "GAME_TRICK_CALL"}
        room = (await members[0].call("lobby.v1.RoomService/OpenRoom", rules=rules))["room"]
        for member in members[1:]:
            await member.call("lobby.v1.RoomService/JoinRoom", code=room["code"])
        for member in members:
            await member.listen("voice.v1.ChatService/WatchChat", tableId=room["roomId"])
        return room["roomId"], members

    rooms = await few_at_once(fill_room, ROOMS)
    await players[0].call("lobby.v1.AccountService/UpdateProfile", name="Regular")
    await players[0].call("lobby.v1.AccountService/SetPassword", password=PASSWORD)
    analyst = browser()
    analyst.token = system.token(Role.ANALYST)
    ended = (await analyst.call("replay.v1.ReplayService/ListMatches"))["matches"]

    def say():
        room_id, members = random.choice(rooms)
        message = {"requestId": str(random.random()), "tableId": room_id, "text": "well played"}
        return random.choice(members).call("voice.v1.ChatService/SendMessage", **message)

    def read_list():
        ladder = {"game": "GAME_TRICK_CALL"}
        return random.choice(players).call(
            "ranking.v1.RankingService/GetLeaderboard", ladder=ladder
        )

    def sign_in():
        return browser().call("lobby.v1.AccountService/SignIn", name="Regular", password=PASSWORD)

    def replay():
        match_id = random.choice(ended)["summary"]["setup"]["matchId"]
        return analyst.call("replay.v1.ReplayService/GetReplay", matchId=match_id)

    return (
        (MESSAGES, say),
        (LIST_PAGES, read_list),
        (SIGN_INS, sign_in),
        (REPLAYS, replay),
        (REVIEWS, lambda: analyst.call("ai.v1.AdviceService/Review", matchId=reviewed_id)),
    )


async def run_errands(errands):
    async def after(seconds, errand):
        await asyncio.sleep(seconds)
        await errand()

    await asyncio.gather(
        asyncio.sleep(SECONDS),
        *(after(n / rate, errand) for rate, errand in errands for n in range(rate * SECONDS)),
    )


def rounded(value):
    return f"{float(f'{value:.2g}'):,.0f}"


def print_table(head, rows):
    print(f"\n| {' | '.join(head)} |\n{'|---' * len(head)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")
