"""The commands that need no server, and how soon `up` is ready."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from trickhall.rules import Game, Match, Rules
from trickhall.rules.records import record_of

TRICKHALL = Path(sys.executable).with_name("trickhall")
MATCHES = 1000


async def measure(bench):
    bench.report("--help", max(_seconds("--help") for _ in range(5)), "s", under=0.3)
    with TemporaryDirectory(prefix="trickhall-bench-") as folder:
        for game in Game:
            records = Path(folder, f"{game}.jsonl")
            records.write_text("".join(_record(game, seed) + "\n" for seed in range(MATCHES)))
            for options in ([], ["--json"]):
                rate = MATCHES / _seconds("check", *options, records)
                least = 300 if game is Game.TRICK_CALL else None
                bench.report(" ".join(["check", *options, game]), rate, "matches/s", at_least=least)
            with _terminal() as terminal:
                rate = MATCHES / _seconds("check", records, output=terminal)
            bench.report(f"check {game}, to a terminal", rate, "matches/s", at_least=least)
        for name in ("up, the first time", "up, again"):
            bench.report(name, _seconds_until_ready(Path(folder, "data")), "s")


def _record(game, seed):
    match, chance = Match(Rules(game), seed.to_bytes(4)), random.Random(seed)
    while match.turn is not None:
        match.play(chance.choice(match.legal))
    return json.dumps(record_of(match.state.rules, match.events))


@contextmanager
def _terminal():
    """One whose output is read and dropped."""
    screen, terminal = os.openpty()
    with subprocess.Popen("cat", stdin=screen, stdout=subprocess.DEVNULL) as reader:
        try:
            yield terminal
        finally:
            reader.kill()
            os.close(screen)
            os.close(terminal)


def _seconds(*words, output=subprocess.DEVNULL):
    began = time.perf_counter()
    subprocess.run([TRICKHALL, *words], stdout=output, check=True)
    return time.perf_counter() - began


def _seconds_until_ready(data):
    began, environment = time.perf_counter(), os.environ | {"TRICKHALL_DATA": str(data)}
    command = [TRICKHALL, "up", "--port=0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as up:
        assert any("trickhall is ready" in line for line in up.stdout)
        seconds = time.perf_counter() - began
        up.send_signal(signal.SIGINT)
        up.communicate()
    return seconds
