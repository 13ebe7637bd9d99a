"""The commands, as an analyst runs them against a server."""

import asyncio
import json
import re
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

import duckdb
import pytest

from harness.commands import command_here
from harness.past_matches import NEW_YEAR_MS, past_match
from harness.system import eventually
from harness.tables import start_table
from tests.replay.support import SHORT, archived, replay_as
from trickhall.api.game.v1.match_pb2 import MODE_SOLO
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.login import LoginFile
from trickhall.client import Client
from trickhall.rules import Game, Match, Rules
from trickhall.services.replay.formats.progress import Progress
from trickhall.wire.ids import new_id

DOCS = Path(__file__).parents[2] / "docs"
DAY_MS = 86_400_000


@pytest.fixture
def system(archive_system):
    return archive_system


async def test_an_analyst_can_follow_the_manual(system, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    day, rules = NEW_YEAR_MS + 40 * DAY_MS, Rules(Game.TRICK_CALL)
    times = [day - 1, day, day + 5, day + DAY_MS - 1, day + DAY_MS]
    await archived(system, [past_match(rules, ended_ms=t, number=t % 3) for t in times])

    token = (await command_here(system, "admin", "token", "--role", "analyst")).stdout
    analyst = {"token": token, "data": tmp_path / "own", "address": system.address}
    words = [
        "--format",
        "parquet",
        "--out",
        "day",
        "--since",
        "2026-02-10",
        "--until",
        "2026-02-11",
    ]
    done = await command_here(system, "replay", "export", *words, **analyst)
    assert done.stderr == "Wrote 3 matches to day.\n"

    queries = re.findall(r"```sql\n(.*?)```", (DOCS / "analysis.md").read_text(), re.DOTALL)
    answers = [duckdb.sql(query).fetchall() for query in queries]
    assert [row[:2] for row in answers[0]] == [(position, 24) for position in range(4)]
    assert all(answers)

    denied = await command_here(system, "admin", "rebuild", "replay", **analyst)
    assert (denied.returncode, "may not" in denied.stderr) == (1, True)


async def test_a_live_match_is_listed_shown_and_verified_by_its_id(system):
    staged = Match(SHORT, bytes(32), dealer=1).state.dealt
    fair, chosen = (
        await start_table(system, SHORT),
        await start_table(system, SHORT, deals=[staged]),
    )
    (view, _), _ = await asyncio.gather(fair.play_out(), chosen.play_out())
    # A list does not wait for the archive to catch up.
    await replay_as(system).GetMatch(GetMatchRequest(match_id=fair.id))
    verified, forged, rigged, shown, listing = await asyncio.gather(
        system.command("replay", "verify", fair.id, "--commitment", view.table.seed_commitment),
        system.command("replay", "verify", fair.id, "--commitment", "ab" * 32),
        system.command("replay", "verify", chosen.id),
        system.command("replay", "show", fair.id.upper(), "--json"),
        system.command("replay", "list", "--player", fair.people[0].id, "--since", "1h"),
    )
    assert [done.returncode for done in (verified, forged, rigged)] == [0, 1, 1]
    assert "not the one that was committed" in forged.stdout
    assert "not dealt from its seed: an operator chose its first deal" in rigged.stdout
    assert json.loads(shown.stdout)["totals"] == view.totals
    assert [line.split()[0] for line in listing.stdout.splitlines()] == ["Match", fair.id]


async def test_a_killed_export_goes_on_with_no_gap_or_duplicate(system, tmp_path):
    player, out = str(new_id()), tmp_path / "all.jsonl"
    ids = await archived(system, [past_match(SHORT, [player]) for _ in range(200)])
    words = ["replay", "export", "--player", player, "--out", str(out)]
    # This one stalls in its second batch, so that it is sure to be caught part way.
    stalling = """if True:
        import sys, time
        from trickhall.cli.main import main
        from trickhall.services.replay.formats.output import Output
        write = Output.write
        def stall(self, *batch):
            write(self, *batch)
            time.sleep(600 * (self.progress.written > 100))
        Output.write = stall
        main(sys.argv[1:])"""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", stalling, *words, env=system.environment()
    )
    note = tmp_path / "all.jsonl.partial" / "progress.json"
    try:
        await eventually(lambda: note.exists() and Progress.from_json(note.read_bytes()).written)
        assert "another command is writing" in (await command_here(system, *words)).stderr
    finally:
        process.send_signal(signal.SIGKILL)
        await process.wait()
    assert not out.exists()

    await archived(system, [past_match(SHORT, [player])])
    done = await command_here(system, *words)
    assert re.fullmatch(r"Resuming after \d+ matches.\nWrote 200 matches .*\n", done.stderr)
    assert [json.loads(line)["id"] for line in out.read_text().splitlines()] == ids
    assert list(tmp_path.iterdir()) == [out]


async def test_a_player_reads_their_own_matches_with_their_saved_login(system, tmp_path):
    home = DataFolder(tmp_path / "home")
    home.path.mkdir()
    home.record_address(system.address)
    (home.path / "logins").mkdir()
    async with Client(system.address, LoginFile(home.path / "logins" / "@local.json")) as client:
        await client.sign_in_as_guest()
    solo = [past_match(SHORT, people, mode=MODE_SOLO) for people in ([client.player_id], [])]
    own, others = await archived(system, solo)
    listing, exported, denied = await asyncio.gather(
        system.command("replay", "list", "--mine", "--json", data=home.path),
        system.command("replay", "export", "--out", "-", data=home.path),
        system.command("replay", "show", others, data=home.path),
    )
    assert json.loads(listing.stdout)["id"] == json.loads(exported.stdout)["id"] == own
    assert "open only to its players" in denied.stderr


async def test_an_export_rides_out_the_death_of_its_server(system):
    ids = await archived(system, [past_match(Rules(Game.TRICK_CALL))])
    replica = await system.start("replay")
    # Far more than gRPC and the pipe can buffer, so the stream is still open at the kill.
    await system.sql(
        "replay",
        """INSERT INTO matches
           SELECT -n, n, gen_random_uuid(), mode, game, false, false,
                  ARRAY[lpad(to_hex(n), 32, '0')::uuid], summary, log
           FROM matches, generate_series(1, 1500) AS n WHERE match_id = $1""",
        ids[0],
    )
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "trickhall", "replay", "export", "--until", "1971-01-01"),
            *("--out", "-"),
            env=system.environment({"replay_address": replica.address}),
            stdout=asyncio.subprocess.PIPE,
        )
        first = await process.stdout.readline()
        await replica.kill()
        await replica.start()
        rest, _ = await process.communicate()
    finally:
        await replica.kill()
        system.processes.remove(replica)
        await system.sql("replay", "DELETE FROM matches WHERE sequence < 0")
    numbers = [UUID(json.loads(line)["players"][0]).int for line in (first + rest).splitlines()]
    assert (process.returncode, numbers) == (0, list(range(1, 1501)))


def test_the_note_of_an_export_that_the_first_release_began_is_read():
    note = (
        b'{"job":{"format":"records"},"began_at":"2027-01-02T15:04:05.678901Z",'
        b'"cursor":"abc","written":64,"unreadable":1,"sizes":[900]}'
    )
    began_at = datetime(2027, 1, 2, 15, 4, 5, 678_901, UTC)
    progress = Progress({"format": "records"}, began_at, "abc", 64, 1, [900])
    assert Progress.from_json(note) == Progress.from_json(progress.to_json().encode()) == progress
