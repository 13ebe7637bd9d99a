import asyncio
import random
import re
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import pytest

from harness.system import ROOT
from harness.tables import stored_commits
from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON, ENDING_FINISHED
from trickhall.matches.state import states_of
from trickhall.rules import parse_move
from trickhall.wire.refusal import rate_limited

EXAMPLE = ROOT / "examples" / "node"
MATCH = re.compile(r"(GAME_\w+) (\S+)\n((?:  .*\n)*)(.*)\nGained [1-9]\d* experience\n")


@pytest.fixture(scope="module", autouse=True)
def _packages():
    subprocess.run([sys.executable, ROOT / "scripts" / "install_node.py", EXAMPLE], check=True)


@asynccontextmanager
async def node_player(address):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    player = await asyncio.create_subprocess_exec("node", EXAMPLE / "player.js", address, **pipes)
    try:
        yield player
    finally:
        with suppress(ProcessLookupError):
            player.kill()
        await player.wait()


@asynccontextmanager
async def bad_network(address, chance):
    """Passes on a few thousand bytes of the server's answers, and then drops the connection."""

    async def copy(reader, writer, allowance):
        with suppress(OSError):
            while allowance and (data := await reader.read(min(allowance, 1 << 16))):
                writer.write(data)
                allowance -= len(data)
        writer.close()

    async def serve(from_player, to_player):
        from_server, to_server = await asyncio.open_connection(*address.split(":"))
        await asyncio.gather(
            copy(from_player, to_server, sys.maxsize),
            copy(from_server, to_player, chance.randint(1500, 4000)),
        )

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as proxy:
        yield f"127.0.0.1:{proxy.sockets[0].getsockname()[1]}"


async def check_against_the_log(system, output):
    """Both games are finished, and the player was told once of each move that the log has."""
    matches = MATCH.findall(output)
    assert [game for game, *_ in matches] == ["GAME_TRICK_CALL", "GAME_DEBERC"], output
    for _, match_id, moves, result in matches:
        states = list(states_of(await stored_commits(system, match_id)))
        stored = [
            state.last.events[0].move(state.game.dealt)
            for state in states
            if state.last.actor == ACTOR_PERSON
        ]
        assert sorted(map(parse_move, moves.splitlines())) == sorted(stored)
        game = states[-1].game
        totals = " ".join(map(str, game.totals))
        assert states[-1].ending == ENDING_FINISHED
        assert result == f"Place {game.places[0]} after {len(game.sheet)} deals, totals {totals}"


async def test_it_finishes_both_games_on_a_network_that_keeps_dropping(system):
    async with (
        bad_network(system.address, random.Random(0)) as address,
        node_player(address) as player,
    ):
        output, errors = map(bytes.decode, await player.communicate())

    assert player.returncode == 0, errors
    assert errors.count("Trying again") >= 3
    await check_against_the_log(system, output)


async def test_it_outlasts_a_killed_server_and_its_access_token(own_system):
    lifetime = 4
    server = await own_system.start(
        "lobby", "table", "ai", "ranking", access_token_seconds=lifetime
    )
    async with node_player(server.address) as player:
        first_move = await player.stdout.readuntil(b"\n  ")
        player.send_signal(signal.SIGSTOP)
        await server.kill()
        await asyncio.sleep(lifetime)
        player.send_signal(signal.SIGCONT)
        await server.start()
        output, errors = map(bytes.decode, await player.communicate())

    assert player.returncode == 0, errors
    assert "Trying again" in errors
    await check_against_the_log(own_system, first_move.decode() + output)
    assert await own_system.sql(
        "lobby", "SELECT FROM sessions WHERE previous_token_hash IS NOT NULL"
    )


def test_it_reads_a_refusal_and_waits_as_long_as_it_is_asked():
    refusal = rate_limited("too many calls", retry_after=0.25)
    script = f"""
        import {{ Metadata }} from "@grpc/grpc-js";
        import {{ Refusal, retrying }} from "./refusals.js";
        const metadata = new Metadata();
        metadata.set("grpc-status-details-bin", Buffer.from("{refusal.details().hex()}", "hex"));
        const refusal = Refusal.fromCall({{ code: 8, details: "too many calls", metadata }});
        const tries = [];
        await retrying(() => {{ if (tries.push(Date.now()) === 1) throw refusal; }});
        console.log(refusal.reason, refusal.retryAfterMs, tries[1] - tries[0] >= 245);
    """
    command = ["node", "--input-type=module", "--eval", script]
    output = subprocess.check_output(command, cwd=EXAMPLE, text=True)
    assert output.split() == ["RATE_LIMITED", "250", "true"]
