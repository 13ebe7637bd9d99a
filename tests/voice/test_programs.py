"""`trickhall play`, `trickhall up --turn` and the example."""

import asyncio
import os
import signal
import sys
import wave
from contextlib import asynccontextmanager

import numpy as np
import psutil
import pytest

from harness.system import ROOT, eventually
from harness.voices import RATE, Voice
from tests.cli.conftest import Game, launch  # noqa: F401
from tests.cli.test_play import someone
from tests.voice.support import reading
from trickhall.client import Client


async def test_play_shows_and_sends_chat_before_and_during_a_match(system, guests, launch):  # noqa: F811
    (ann,) = await guests(1)
    name = (await ann.get_profiles([ann.player_id]))[ann.player_id].name
    game = await launch(system, "play", "--open", "--seats", 2, "--pace", 0, *someone())
    room = await ann.join_room((await game.expect(r"Table code: (\w+)"))[1])
    chat = ann.chat(room)

    # The service drops control characters, so only its database could hold one.
    await system.sql(
        "voice",
        """INSERT INTO messages (table_id, number, sender_id, sent_at, typed)
           VALUES ($1, next_number($1), $2, now(), $3)""",
        *(room.room_id, ann.player_id, "\x1b]0;title\x07[bold]Привіт\nYour turn."),
    )
    await game.expect(rf"^» {name}: �]0;title�?\[bold]Привіт�Your turn.$")
    async with reading(ann, room) as anns:
        for line in ("say hello 你好", "phrase 2", "say", "start"):
            game.type(line)
        await game.expect("The message is empty")
        await eventually(lambda: anns.texts[1:] == ["hello 你好", "Good luck!"])
        async with ann.play(await ann.wait_for_start(room.room_id)) as match:
            await anext(match)
            await match.leave()
        await chat.say("at the table")
        await game.expect(f"» {name}: at the table")

        game.type(f"report {name.upper()} was rude")
        await game.expect("is reported")
        game.type(f"mute {name}")
        await game.expect("is muted")
        await chat.say("unheard")
        game.type("say one more")
        await game.expect("» You: one more")
        for line in (f"block {name}", "quit"):
            game.type(line)
        assert await game.finish() == 0
    assert "is blocked" in game.transcript
    assert "unheard" not in game.transcript
    assert "\x1b" not in game.transcript
    query = "SELECT comment FROM reports WHERE player_id = $1"
    assert [row[0] for row in await system.sql("voice", query, ann.player_id)] == ["was rude"]


@asynccontextmanager
async def running(*words, **variables):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TRICKHALL_")}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, *map(str, words)),
        env=environment | variables,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    program = Game(process)
    try:
        yield program
    finally:
        if process.returncode is None:
            process.send_signal(signal.SIGINT)
        await program.finish()


@pytest.mark.long
async def test_the_example_is_heard_at_a_public_table_under_up_with_turn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("up")
    with wave.open(str(folder / "tone.wav"), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes((8000 * np.sin(2 * np.pi * 800 * np.arange(RATE) / RATE)).astype("<i2"))

    words = ("-m", "trickhall", "up", "--turn", "--port", 0)
    async with running(*words, TRICKHALL_DATA=str(folder / "data")) as up:
        address = (await up.expect(r"gRPC +(\S+)"))[1]
        await up.expect(r"TURN +turn:127\.0\.0\.1:")
        (coturn,) = (c for c in psutil.Process(up.process.pid).children() if "turn" in c.name())
        assert {socket.laddr.ip for socket in coturn.net_connections()} == {"127.0.0.1"}

        options = ("--public", "--play", folder / "tone.wav", "--address", address)
        async with (
            running(ROOT / "examples/table_talk.py", *options) as example,
            Client(address) as ann,
        ):
            await ann.sign_in_as_guest()
            room = await ann.join_room((await example.expect(r"Table code: (\w+)"))[1])
            async with ann.call(room, voice := Voice(400)):
                await eventually(lambda: voice.tones() == {room.host_id: 800})
                await example.expect(f"Hearing {ann.player_id}")
            await ann.chat(room).say("loud and clear")
            await example.expect("loud and clear")
        assert example.process.returncode == 0, example.transcript
    assert up.process.returncode == 0, up.transcript
    assert not coturn.is_running()
