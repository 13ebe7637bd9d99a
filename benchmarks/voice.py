"""Chat at 500 tables through two replicas, and the wait for a call's first sound."""

import asyncio
import gc
import random
import time
from contextlib import AsyncExitStack

import psutil

from harness.figures import percentile
from harness.system import eventually
from harness.voices import TONES, Voice, on_loopback
from trickhall.api.lobby.v1.account_pb2 import SignInAsGuestRequest
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.lobby.v1.room_pb2 import JoinRoomRequest, OpenRoomRequest
from trickhall.api.lobby.v1.room_pb2_grpc import RoomServiceStub
from trickhall.api.voice.v1.chat_pb2 import ChatMessage
from trickhall.cli.local.coturn import Coturn
from trickhall.client import GAME_TRICK_CALL, Call, Chat, Rules
from trickhall.runtime.tokens import Role

TABLES, SEATS = 500, 4
SECONDS_BETWEEN_MESSAGES = 5
"""At each table, on average."""
WARM_UP, SECONDS = 3, 20
JOINS = 10


async def measure(bench):
    async with bench.system() as system:
        coturn = Coturn(system.folder / "coturn")
        await coturn.start()
        try:
            system.add("lobby", "table")
            settings = {"turn_urls": coturn.url, "turn_secret": coturn.secret}
            replicas = [system.add("voice", **settings) for _ in range(2)]
            await asyncio.gather(*(process.start() for process in system.processes))
            with on_loopback():
                await first_sound(bench, system, replicas)
            await chatting(bench, system, replicas)
        finally:
            await coturn.stop()


async def seat_tables(system, replicas, count, public=False):
    """Each table's id, and a connection for each player: two seats on either replica."""
    lobby = system.connect(system.token(Role.OPERATOR))
    accounts, few_at_once = AccountServiceStub(lobby.channel), asyncio.Semaphore(8)

    async def seat_table():
        async with few_at_once:
            room, connections = None, []
            for seat in range(SEATS):
                login = (await accounts.SignInAsGuest(SignInAsGuestRequest())).login
                connections.append(system.connect(login.access_token, replicas[seat % 2].address))
                rooms = RoomServiceStub(lobby.channel_as(connections[-1].credentials))
                if room is None:
                    request = OpenRoomRequest(rules=Rules(game=GAME_TRICK_CALL), public=public)
                    room = (await rooms.OpenRoom(request)).room
                else:
                    await rooms.JoinRoom(JoinRoomRequest(code=room.code))
            return room.room_id, connections

    return await asyncio.gather(*(seat_table() for _ in range(count)))


async def first_sound(bench, system, replicas):
    ((table_id, connections),) = await seat_tables(system, replicas, 1, public=True)
    voices, waits = [Voice(hertz) for hertz in TONES], []
    async with AsyncExitStack() as stack:
        for connection, voice in zip(connections[:-1], voices, strict=False):
            await stack.enter_async_context(Call(connection, table_id, voice))
        await eventually(lambda: all(len(voice.tones()) == SEATS - 2 for voice in voices[:-1]))
        for _ in range(JOINS):
            waits.append(await join_fourth(connections[-1], table_id, voices[:-1]))
    name = "a fourth player joins, until all hear all through coturn"
    bench.report(f"{name}: p50", percentile(waits, 0.5), "ms")
    bench.report(f"{name}: max", max(waits), "ms", under=1000)


async def join_fourth(connection, table_id, others):
    for other in others:
        other.frame_counts.clear()
    voice, began = Voice(TONES[-1]), time.perf_counter()
    async with Call(connection, table_id, voice):
        await eventually(lambda: all(len(v.frame_counts) == SEATS - 1 for v in (voice, *others)))
        waited = (time.perf_counter() - began) * 1000
    await eventually(lambda: all(open_links(other) == SEATS - 2 for other in others))
    return waited


def open_links(voice):
    return sum(link.connection.connectionState != "closed" for link in voice.links)


async def chatting(bench, system, replicas):
    tables = [
        [Chat(connection, table_id) for connection in connections]
        for table_id, connections in await seat_tables(system, replicas, TABLES)
    ]
    chance, delays, sending, reading = random.Random(1), [], [], []

    async def read(chat, seat, is_open):
        async for item in chat.news():
            is_open.set()
            if isinstance(item, ChatMessage):
                sender, due = item.text.split()[:2]
                if int(sender) != seat:
                    delays.append((float(due), time.perf_counter() - float(due)))

    for chats in tables:
        opened = [asyncio.Event() for _ in chats]
        reading += map(asyncio.create_task, map(read, chats, range(SEATS), opened))
        await asyncio.gather(*(is_open.wait() for is_open in opened))
    # Two thousand players' own phones would not all stop for one garbage collection.
    gc.freeze()

    processes = [psutil.Process(replica.pid) for replica in replicas]
    cpu_before = sum(sum(process.cpu_times()[:2]) for process in processes)
    due = began = time.perf_counter()
    while (due := due + chance.expovariate(TABLES / SECONDS_BETWEEN_MESSAGES)) < (
        began + WARM_UP + SECONDS
    ):
        await asyncio.sleep(due - time.perf_counter())
        seat = chance.randrange(SEATS)
        # Timed from when it was due, so that a stall anywhere is counted.
        text = f"{seat} {min(due, time.perf_counter())} that was a fine trick, well played"
        sending.append(asyncio.create_task(chance.choice(tables)[seat].say(text)))
    await asyncio.gather(*sending)
    await eventually(lambda: len(delays) == len(sending) * (SEATS - 1))
    cpu = sum(sum(process.cpu_times()[:2]) for process in processes) - cpu_before
    for task in reading:
        task.cancel()
    await asyncio.wait(reading)
    gc.unfreeze()

    timed = [delay * 1000 for due, delay in delays if due > began + WARM_UP]
    name = (
        f"message to another seat, {TABLES} tables, {TABLES // SECONDS_BETWEEN_MESSAGES} a second"
    )
    bench.report(f"{name}: p50", percentile(timed, 0.5), "ms")
    bench.report(f"{name}: p99", percentile(timed, 0.99), "ms", under=20)
    bench.report("voice's CPU for a message", cpu / len(sending) * 1000, "ms")
