import asyncio
import json
import math
import random
import signal

import pytest

from harness.tables import read_log
from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON
from trickhall.cli.load.tally import Latencies, Tally
from trickhall.client import MatchStream


async def load(system, words):
    done = await system.command("load", *words.split(), "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.long
async def test_the_counts_agree_with_the_log_across_kill_9(own_system, launch):
    server = await own_system.start()
    words = "--game trick_call --seats 2 --tables 2 --matches 3 --think-ms 15 --json"
    run = await launch(own_system, "load", *words.split(), stderr=asyncio.subprocess.DEVNULL)
    await run.expect('"moves": [1-9]')
    await server.kill()
    await own_system.nats.stop()
    await own_system.nats.start()
    await server.start()
    assert await run.finish() == 0

    summary = json.loads(run.lines[-1])
    commits = [commit for entry in await read_log(own_system) for commit in entry.log.commits]
    assert (summary["matches"], summary["errors"], summary["lost"]) == (3, 0, 0)
    assert summary["moves"] == sum(commit.actor == ACTOR_PERSON for commit in commits) == 3 * 88
    assert 0 < summary["p50_ms"] <= summary["p99_ms"]

    before = len(await read_log(own_system))
    *readings, summary = await load(
        own_system, "--game deberc --tables 3 --seconds 2 --think-ms 20"
    )
    assert (summary["errors"], summary["lost"]) == (0, 0)
    assert readings[0]["tables"] == 3
    assert sum(count for _, count in readings[0]["latencies_ms"]) == readings[0]["moves"]
    # Each table's match was left, and so has ended.
    assert len(await read_log(own_system)) == before + 3 + summary["matches"]


async def test_ranked_players_meet_through_matchmaking_and_ctrl_c_gives_the_summary(system, launch):
    words = "--game deberc --seats 2 --ranked --seconds 100 --think-ms 20 --json"
    run = await launch(system, "load", *words.split(), stderr=asyncio.subprocess.DEVNULL)
    await run.expect('"moves": [1-9].*"tables": 1')
    run.process.send_signal(signal.SIGINT)
    assert await run.finish() == 0
    summary = json.loads(run.lines[-1])
    assert summary["moves"] > 0 and "tables" not in summary


async def test_no_server_is_an_error_and_not_a_wait(own_system):
    own_system.add()
    done = await own_system.command("load", "--game", "deberc", "--matches", 1)
    assert done.returncode == 1 and "no server answers at" in done.stderr


@pytest.mark.parametrize("seed", range(3))
def test_percentiles_are_right_to_a_percent(seed):
    chance, latencies = random.Random(seed), Latencies()
    samples = sorted(chance.lognormvariate(-5, 1) for _ in range(2000))
    for seconds in samples:
        latencies.add(seconds)
    for percent in (50, 99):
        exact = samples[math.ceil(len(samples) * percent / 100) - 1] * 1000
        assert latencies.percentile(percent) == pytest.approx(exact, rel=0.011)


async def test_a_match_counts_once_and_every_seats_lost_moves_count(system):
    tally, streams = Tally(), [MatchStream(system.connect(), "match") for _ in range(2)]
    for stream in streams:
        tally.sat_down(stream)
        stream._tracker.confirm(turn_id=4, version=5)
        stream._tracker.forget_after(4)
    tally.stood_up(streams[0], finished=True)
    assert [tally.reading()[key] for key in ("tables", "matches", "lost")] == [1, 0, 2]
    tally.stood_up(streams[1], finished=True)
    assert [tally.reading()[key] for key in ("tables", "matches", "lost")] == [0, 1, 2]
