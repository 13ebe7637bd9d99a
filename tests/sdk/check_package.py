"""The packed SDK and stock Connect clients, far from the checkout. `make sdk-check` runs this."""

import asyncio
import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from harness.system import ROOT, empty_system
from harness.tables import stored_commits
from trickhall.api.game.v1.match_pb2 import ACTOR_PERSON, ENDING_FINISHED
from trickhall.matches.state import states_of

from .test_logic import NODE

TOKEN_SECONDS = 3


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdk") / "user"
    shutil.copytree(Path(__file__).with_name("user"), folder)

    def run(*command):
        subprocess.run(command, cwd=folder, check=True)

    run("npm", "pack", "--silent", ROOT / "services/web/static/sdk")
    quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    run("npm", "install", *quietly, *folder.glob("trickhall-*.tgz"))
    run("node_modules/.bin/tsc")
    plugin = {"local": "node_modules/.bin/protoc-gen-es", "out": "generated"}
    template = {"version": "v2", "plugins": [plugin | {"opt": "target=js,import_extension=js"}]}
    buf = Path(sys.executable).with_name("buf")
    run(buf, "generate", "--template", json.dumps(template), ROOT / "proto")
    return folder


@pytest.fixture(scope="module")
async def site(postgres, tmp_path_factory):
    async with empty_system(tmp_path_factory.mktemp("site"), postgres) as system:
        await system.start(access_token_seconds=TOKEN_SECONDS)
        yield system


@asynccontextmanager
async def node(project, *arguments):
    """It must end well, and by itself."""
    program = await asyncio.create_subprocess_exec(
        *NODE, *arguments, cwd=project, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    try:
        yield program
        assert await program.wait() == 0
    finally:
        with suppress(ProcessLookupError):
            program.kill()


async def test_it_finishes_both_games_through_a_killed_server_and_an_expired_token(project, site):
    (server,) = site.processes
    lines = []
    async with node(project, "player.js", site.url) as player:
        while len({line["matchId"] for line in lines if "version" in line}) < 2:
            lines.append(json.loads(await player.stdout.readline()))
        # Its moves then go into a socket that nobody reads, and must be sent again.
        server.send_signal(signal.SIGSTOP)
        player.stdin.close()
        await asyncio.sleep(TOKEN_SECONDS)
        await server.kill()
        await server.start()
        lines += map(json.loads, (await player.stdout.read()).splitlines())

    for match_id in {line["matchId"] for line in lines}:
        *told, last = [line for line in lines if line["matchId"] == match_id]
        states = list(states_of(await stored_commits(site, match_id)))
        made = [state.version for state in states if state.last.actor == ACTOR_PERSON]
        assert [line["version"] for line in told if "version" in line] == made
        assert [line["connected"] for line in told if "connected" in line] == [True, False, True]
        assert states[-1].ending == ENDING_FINISHED
        assert last["totals"] == list(states[-1].game.totals)
    assert await site.sql("lobby", "SELECT FROM sessions WHERE previous_token_hash IS NOT NULL")


async def test_two_people_use_the_rest_of_it(project, site):
    async with node(project, "company.js", site.url):
        pass


async def test_the_manuals_first_program_plays_a_match(project, system):
    manual = (ROOT / "docs/javascript.md").read_text()
    program = re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1]
    (project / "first.js").write_text(program.replace("http://127.0.0.1:7421", system.url))
    async with node(project, "first.js") as player:
        assert re.fullmatch(rb"\[ -?\d+(, -?\d+)+ \]\n", await player.stdout.read())


@pytest.mark.parametrize("way", ["connect json", "connect binary", "grpc-web binary"])
async def test_a_stock_client_calls_and_streams(project, system, way):
    async with node(project, "stock.js", system.url, *way.split()):
        pass
